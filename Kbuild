# SPDX-License-Identifier: GPL-2.0

# The folders are the layers, here from the bottom up.
dbf-parts := \
	$(addprefix base/,root chore quiesce alloc page anchor clock ring scratch) \
	$(addprefix message/,index arena conversion dictionary capture render) \
	$(addprefix log/,storage log list stop event snapshot) \
	$(addprefix view/,builtin abi_sized abi_unsized printer) \
	$(addprefix debugfs/,read controls view records stats mark) \
	console preset register main

obj-m := dbf.o
dbf-y := $(dbf-parts:%=kernel/%.o)

ccflags-y := -I$(src)/include -I$(src)/kernel -include $(src)/kernel/compat.h \
	'-Dpr_fmt(fmt)="dbf: " fmt'
