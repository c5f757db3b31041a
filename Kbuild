# SPDX-License-Identifier: GPL-2.0

obj-m := dbf.o

dbf-y := $(addprefix kernel/,dev_dbg.o device.o failure.o linger.o \
	main.o preset.o register.o)
dbf-y += $(addprefix kernel/crash/,excerpt.o incident.o mirror.o \
	notify.o own_log.o trigger.o)
dbf-y += $(addprefix kernel/debugfs/,controls.o mark.o previous.o read.o \
	records.o stats.o view.o)
dbf-y += $(addprefix kernel/view/,abi_sized.o abi_unsized.o builtin.o \
	printer.o saved.o)
dbf-y += $(addprefix kernel/log/,cause.o early.o event.o list.o log.o \
	ratelimit.o snapshot.o stop.o storage.o)
dbf-y += $(addprefix kernel/message/,arena.o capture.o dictionary.o \
	fields.o index.o names.o plan.o render.o secrecy.o)
dbf-y += $(addprefix kernel/base/,alloc.o anchor.o chore.o clock.o \
	cursor.o page.o quiesce.o region.o reserved.o ring.o root.o scratch.o \
	seal.o)
dbf-y += $(addprefix kernel/codec/,conversion.o crc.o fields.o message.o \
	output.o saved.o)

# Elsewhere, the arguments of a diverted call are not where dbf looks for them.
dbf-can-record := $(and $(CONFIG_KPROBES),$(CONFIG_DYNAMIC_DEBUG), \
	$(CONFIG_X86_64)$(CONFIG_ARM64)$(CONFIG_S390))
obj-$(if $(CONFIG_MODULES),m) += dbf_record.o
dbf_record-y := $(addprefix kernel/record/, \
	$(if $(dbf-can-record),main.o probe.o rdma.o target.o,absent.o))

ccflags-y := -I$(src)/include -I$(src)/kernel -include $(src)/kernel/compat.h \
	-DDBF_OUT_OF_TREE '-Dpr_fmt(fmt)="dbf: " fmt'
include $(src)/kernel/compat.mk
