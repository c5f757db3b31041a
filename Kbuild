# SPDX-License-Identifier: GPL-2.0

obj-m := dbf.o

dbf-sources := $(wildcard $(src)/kernel/*.c $(src)/kernel/*/*.c)
dbf-y := $(filter-out kernel/record/%,$(sort $(dbf-sources:$(src)/%.c=%.o)))

# Elsewhere, the arguments of a diverted call are not where dbf looks for them.
dbf-can-record := $(and $(CONFIG_KPROBES),$(CONFIG_DYNAMIC_DEBUG), \
	$(CONFIG_X86_64)$(CONFIG_ARM64)$(CONFIG_S390))
obj-$(if $(CONFIG_MODULES),m) += dbf_record.o
dbf_record-y := $(addprefix kernel/record/, \
	$(if $(dbf-can-record),main.o probe.o target.o,absent.o))

ccflags-y := -I$(src)/include -I$(src)/kernel -include $(src)/kernel/compat.h \
	-DDBF_OUT_OF_TREE '-Dpr_fmt(fmt)="dbf: " fmt'
include $(src)/kernel/compat.mk
