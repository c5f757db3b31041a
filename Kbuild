# SPDX-License-Identifier: GPL-2.0

# The folders are the layers, here from the bottom up.
dbf-parts := \
	$(addprefix base/,root quiesce alloc page anchor ring scratch) \
	$(addprefix message/,index arena conversion dictionary capture render) \
	$(addprefix log/,storage log list stop event snapshot) \
	$(addprefix view/,builtin abi_sized abi_unsized printer dump) \
	$(addprefix debugfs/,read controls view records stats mark) \
	console preset register main

obj-m := dbf.o
dbf-y := $(dbf-parts:%=kernel/%.o)

ccflags-y := -I$(src)/include -I$(src)/kernel '-Dpr_fmt(fmt)="dbf: " fmt'
