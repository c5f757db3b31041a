/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every difference between kernels, so that the rest need not know of any.
 * compat.mk defines what is tested here, from the kernel's headers and exports.
 */
#ifndef _DBF_COMPAT_H
#define _DBF_COMPAT_H

#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 10, 0)
#error "dbf needs Linux 5.10 or later"
#endif

#include <linux/glob.h>
#include <linux/hardirq.h>
#include <linux/hrtimer.h>
#include <linux/irq_work.h>
#include <linux/kernel.h>
#include <linux/kmsg_dump.h>
#include <linux/libnvdimm.h>
#include <linux/mm.h> /* kvfree(), before Linux 5.16 */
#include <linux/module.h>
#include <linux/parser.h>
#include <linux/sysctl.h>
#include <linux/timex.h>

#if defined(CONFIG_X86_32) || defined(CONFIG_PPC)
#include <asm/cacheflush.h>
#endif

/* Parts of <linux/kernel.h> that have become headers of their own. */
#if __has_include("linux/hex.h")
#include <linux/hex.h>
#endif
#if __has_include("linux/panic_notifier.h")
#include <linux/panic_notifier.h>
#endif
#if __has_include("linux/stdarg.h")
#include <linux/stdarg.h>
#endif

/* Linux 5.11 brought these, the first to all architectures but x86. */
#ifndef try_cmpxchg
#define try_cmpxchg(pointer, expected, new)           \
	({                                            \
		typeof(pointer) __at = (expected);    \
		typeof(*__at) __old = *__at;          \
		*__at = cmpxchg(pointer, __old, new); \
		*__at == __old;                       \
	})
#endif
#ifndef IRQ_WORK_INIT
#define IRQ_WORK_INIT(function) ((struct irq_work){ .func = (function) })
#endif
#ifndef in_hardirq
#define in_hardirq() in_irq()
#endif

#ifdef CONFIG_GENERIC_ATOMIC64
#error "dbf needs native 64-bit atomics: the generic ones take a lock"
#endif
#if defined(CONFIG_HAVE_NMI) && !defined(CONFIG_ARCH_HAVE_NMI_SAFE_CMPXCHG)
#error "dbf needs a cmpxchg that is safe in an NMI"
#endif

/* Where modules are position-independent, this spares a load from the GOT. */
#define DBF_LOCAL __attribute__((visibility("hidden")))

/* Without modules, what listens for them is never called, but has to compile. */
#ifndef CONFIG_MODULES
enum module_state {
	MODULE_STATE_LIVE,
	MODULE_STATE_COMING,
	MODULE_STATE_GOING,
};

struct module {
	char name[MODULE_NAME_LEN];
} __aligned(8);
#endif

/* Where a module's read-only data lies. Linux 6.4 brought module->mem[]. */
#if !defined(CONFIG_MODULES)
#define dbf_rodata_start(mod) 0UL
#define dbf_rodata_size(mod) 0UL
#elif defined(for_each_mod_mem_type)
#define dbf_rodata_start(mod) ((unsigned long)(mod)->mem[MOD_RODATA].base)
#define dbf_rodata_size(mod) ((mod)->mem[MOD_RODATA].size)
#else
#ifdef CONFIG_ARCH_WANTS_MODULES_DATA_IN_VMALLOC
#define dbf_layout(mod) (&(mod)->data_layout)
#else
#define dbf_layout(mod) (&(mod)->core_layout)
#endif
#define dbf_rodata_start(mod) \
	((unsigned long)dbf_layout(mod)->base + dbf_layout(mod)->text_size)
#define dbf_rodata_size(mod) \
	(dbf_layout(mod)->ro_size - dbf_layout(mod)->text_size)
#endif

/* Linux 6.17 brought the flag. Before it, this was the default. */
#if DBF_HAVE_WQ_PERCPU
#define DBF_WQ_PERCPU WQ_PERCPU
#else
#define DBF_WQ_PERCPU 0
#endif

/* Linux 6.13 brought the function, and 6.15 dropped the older way. */
#if DBF_HAVE_HRTIMER_SETUP
#define dbf_hrtimer_setup hrtimer_setup
#else
#define dbf_hrtimer_setup(timer, callback, clock, mode) \
	do {                                            \
		hrtimer_init(timer, clock, mode);       \
		(timer)->function = (callback);         \
	} while (0)
#endif

/* Linux 5.12 brought the member. Free pages of CMA are counted anyway. */
#if defined(CONFIG_CMA) && DBF_HAVE_ZONE_CMA_PAGES
#define dbf_zone_cma_pages(zone) ((zone)->cma_pages)
#else
#define dbf_zone_cma_pages(zone) 0
#endif

/* Whether another CPU is known to run user code or a guest, and no NMI on top. */
static inline bool dbf_cpu_is_in_user_mode(int cpu)
{
#if defined(CONFIG_NO_HZ_FULL) && defined(CT_STATE_MASK)
	int state = atomic_read(&per_cpu(context_tracking.state, cpu));

	/*
	 * Kernel and idle are 0 and 1. The next bit says that RCU is watching, and
	 * changes fully ordered, also in an NMI. Linux 6.12 renamed all three.
	 */
	return (state & CT_STATE_MASK) > 1 && !(state & (CT_STATE_MASK + 1));
#else
	return false;
#endif
}

/* The CPU's counter, and whether the vDSO would trust it to be a clocksource. */
#if defined(CONFIG_X86_64)
#define DBF_HAVE_COUNTER 1
#define dbf_read_counter() rdtsc()
#define dbf_is_counter(source) ((source)->vdso_clock_mode == VDSO_CLOCKMODE_TSC)
#elif defined(CONFIG_ARM64)
#include <asm/arch_timer.h>
#define DBF_HAVE_COUNTER 1
#define dbf_read_counter() __arch_counter_get_cntvct()
#define dbf_is_counter(source) \
	((source)->vdso_clock_mode != VDSO_CLOCKMODE_NONE)
#elif defined(CONFIG_S390)
#define DBF_HAVE_COUNTER 1
#if DBF_HAVE_TOD_DELTA /* from Linux 6.18, the clocksource starts at boot */
#define dbf_read_counter() (get_tod_clock_fast() - tod_clock_base.tod)
#else
#define dbf_read_counter() get_tod_clock_fast()
#endif
#define dbf_is_counter(source) ((source)->vdso_clock_mode == VDSO_CLOCKMODE_TOD)
#else
#define DBF_HAVE_COUNTER 0
#define dbf_is_counter(source) false
#endif

/*
 * Whether a module can listen at printk's tracepoint. Before Linux 6.3, a message
 * from an NMI would then make the kernel warn, and 6.4 brought the export.
 */
#if defined(CONFIG_TRACEPOINTS) && DBF_HAVE_CONSOLE_TRACEPOINT
#define DBF_HAVE_PRINTK_PROBE 1
#else
#define DBF_HAVE_PRINTK_PROBE 0
#endif

/*
 * Reads printk's first record from *@sequence on, as dmesg -r shows it, and moves
 * @sequence behind it. Before Linux 5.13 this takes printk's lock.
 */
static inline bool dbf_read_kmsg(u64 *sequence, char *text, size_t size,
				 size_t *length)
{
#if DBF_HAVE_KMSG_DUMP_ITER
	struct kmsg_dump_iter place = { .cur_seq = *sequence };
#else
	struct kmsg_dumper place = { .cur_seq = *sequence, .active = true };
#endif

	if (!kmsg_dump_get_line(&place, true, text, size, length))
		return false;
	*sequence = place.cur_seq;
	return true;
}

/* What a dumper of the kernel's messages is told: a structure since Linux 6.12. */
#if DBF_HAVE_KMSG_DUMP_DETAIL
#define dbf_kmsg_dump_detail struct kmsg_dump_detail *
#define dbf_kmsg_dump_reason(detail) ((detail)->reason)
#else
#define dbf_kmsg_dump_detail enum kmsg_dump_reason
#define dbf_kmsg_dump_reason(detail) (detail)
#endif

/* What a sysctl handler is given: const since Linux 6.11. */
typedef int dbf_const_handler(const struct ctl_table *, int, void *, size_t *,
			      loff_t *);
typedef typeof(*__builtin_choose_expr(
	__builtin_types_compatible_p(proc_handler, dbf_const_handler),
	(const struct ctl_table *)NULL,
	(struct ctl_table *)NULL)) dbf_ctl_table;

/* The table ends in an empty entry, which Linux 6.11 and later refuse. */
#ifdef register_sysctl
#define dbf_register_sysctl(path, table) \
	register_sysctl_sz(path, table, ARRAY_SIZE(table) - 1)
#else
#define dbf_register_sysctl(path, table) register_sysctl(path, table)
#endif

/* A kernel without glob_match() knows '*' and '?', but no brackets. */
static inline bool dbf_glob_match(const char *pattern, const char *name)
{
	if (IS_BUILTIN(CONFIG_GLOB))
		return glob_match(pattern, name);
	return match_wildcard(pattern, name);
}

/* Linux 6.11 brought reserve_mem=, and this declaration. */
int reserve_mem_find_by_name(const char *name, phys_addr_t *start,
			     phys_addr_t *size);

static inline bool dbf_find_reserve_mem(const char *name, phys_addr_t *start,
					phys_addr_t *size)
{
	typeof(&reserve_mem_find_by_name) find =
		symbol_get(reserve_mem_find_by_name);
	bool found = find && find(name, start, size);

	if (find)
		symbol_put(reserve_mem_find_by_name);
	return found;
}

/* From the caches to memory, where the kernel gives modules a way. */
static inline void dbf_write_back(void *start, size_t size)
{
#ifdef CONFIG_X86_32
	if (boot_cpu_has(X86_FEATURE_CLFLUSH))
		clflush_cache_range(start, size);
#elif defined(CONFIG_PPC)
	/* The instruction for persistent memory is one that QEMU may not know. */
	flush_dcache_range((unsigned long)start, (unsigned long)start + size);
#else
	arch_wb_cache_pmem(start, size);
	/* On x86, that only starts the writes. */
	wmb();
#endif
}

#endif /* _DBF_COMPAT_H */
