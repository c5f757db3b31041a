# SPDX-License-Identifier: GPL-2.0

obj-m := dbf.o

dbf-sources := $(wildcard $(src)/kernel/*.c $(src)/kernel/*/*.c)
dbf-y := $(filter-out kernel/record/%,$(sort $(dbf-sources:$(src)/%.c=%.o)))

ccflags-y := -I$(src)/include -I$(src)/kernel -include $(src)/kernel/compat.h \
	-DDBF_OUT_OF_TREE '-Dpr_fmt(fmt)="dbf: " fmt'
include $(src)/kernel/compat.mk
