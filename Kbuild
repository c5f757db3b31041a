# SPDX-License-Identifier: GPL-2.0

dbf-parts := $(patsubst $(src)/kernel/%.c,%,$(sort $(filter-out %.mod.c, \
	$(wildcard $(src)/kernel/*.c $(src)/kernel/*/*.c))))

obj-m := dbf.o
dbf-y := $(dbf-parts:%=kernel/%.o)

ccflags-y := -I$(src)/include -I$(src)/kernel -include $(src)/kernel/compat.h \
	-DDBF_OUT_OF_TREE '-Dpr_fmt(fmt)="dbf: " fmt'
