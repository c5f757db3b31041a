# SPDX-License-Identifier: GPL-2.0

obj-m := dbf.o

dbf-y := $(addprefix kernel/,console.o dev_dbg.o device.o kmsg.o linger.o \
	main.o preset.o register.o)
dbf-y += $(addprefix kernel/debugfs/,controls.o mark.o previous.o read.o \
	records.o stats.o view.o)
dbf-y += $(addprefix kernel/view/,abi_sized.o abi_unsized.o builtin.o \
	printer.o saved.o)
dbf-y += $(addprefix kernel/log/,early.o event.o incident.o list.o log.o \
	ratelimit.o snapshot.o stop.o storage.o)
dbf-y += $(addprefix kernel/message/,arena.o capture.o conversion.o \
	dictionary.o fields.o index.o render.o)
dbf-y += $(addprefix kernel/base/,alloc.o anchor.o chore.o clock.o page.o \
	quiesce.o region.o reserved.o ring.o root.o scratch.o writeback.o)

ccflags-y := -I$(src)/include -I$(src)/kernel -include $(src)/kernel/compat.h \
	-DDBF_OUT_OF_TREE '-Dpr_fmt(fmt)="dbf: " fmt'
