# SPDX-License-Identifier: GPL-2.0
# What compat.h must know of the kernel, and the preprocessor cannot see. Vendors
# backport, so the version number does not tell. Each answer is a macro, 1 or 0.

# $(call dbf-probe,NAME,ERE,FILE)
dbf-probe = -DDBF_HAVE_$1=$(if $(shell grep -Elsw '$2' $3),1,0)
# $(call dbf-declared,NAME,ERE,HEADER)
dbf-declared = $(call dbf-probe,$1,$2,$(srctree)/$3)
# $(call dbf-exported,NAME,SYMBOL,ERE,SOURCE). In a kernel's tree, and in one that
# is only prepared, there is no list of exports yet, but there is the source.
dbf-exports := $(if $(KBUILD_EXTMOD),$(wildcard $(objtree)/Module.symvers))
dbf-exported = $(if $(dbf-exports),$(call dbf-probe,$1,$2,$(dbf-exports)), \
	$(call dbf-declared,$1,$3,$4))

dbf-compat-flags := \
	$(call dbf-declared,HRTIMER_SETUP,void hrtimer_setup,include/linux/hrtimer.h) \
	$(call dbf-declared,KMSG_DUMP_DETAIL,struct kmsg_dump_detail,include/linux/kmsg_dump.h) \
	$(call dbf-declared,KMSG_DUMP_ITER,struct kmsg_dump_iter,include/linux/kmsg_dump.h) \
	$(call dbf-declared,TOD_DELTA,tod_delta;,arch/s390/include/asm/vdso/*.h) \
	$(call dbf-declared,WQ_PERCPU,WQ_PERCPU\s*=,include/linux/workqueue.h) \
	$(call dbf-declared,ZONE_CMA_PAGES,long\s+cma_pages,include/linux/mmzone.h) \
	$(call dbf-exported,CONSOLE_TRACEPOINT,__tracepoint_console,EXPORT_TRACEPOINT_SYMBOL_GPL.console,kernel/printk/printk.c)

ccflags-y += $(dbf-compat-flags)
