/* SPDX-License-Identifier: GPL-2.0 */
/* Every difference between kernels, so that the rest need not know of any. */
#ifndef _DBF_COMPAT_H
#define _DBF_COMPAT_H

#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 10, 0)
#error "dbf needs Linux 5.10 or later"
#endif

#include <linux/glob.h>
#include <linux/irq_work.h>
#include <linux/kernel.h>
#include <linux/mm.h> /* kvfree(), before Linux 5.16 */
#include <linux/module.h>
#include <linux/parser.h>
#include <linux/sysctl.h>

/* Parts of <linux/kernel.h> that have become headers of their own. */
#if __has_include(<linux/hex.h>)
#include <linux/hex.h>
#endif
#if __has_include(<linux/panic_notifier.h>)
#include <linux/panic_notifier.h>
#endif
#if __has_include(<linux/stdarg.h>)
#include <linux/stdarg.h>
#endif

/* Linux 5.11 brought these two. */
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

/* For a variable that need not be zeroed first. Linux 6.1 has no such mark. */
#ifndef __uninitialized
#define __uninitialized
#endif

/* Where a module's read-only data lies. Linux 6.4 brought module->mem[]. */
static __always_inline bool dbf_in_rodata(const struct module *mod,
					  const void *address)
{
#ifdef for_each_mod_mem_type
	const struct module_memory *rodata = &mod->mem[MOD_RODATA];

	return (unsigned long)address - (unsigned long)rodata->base <
	       rodata->size;
#else
#ifdef CONFIG_ARCH_WANTS_MODULES_DATA_IN_VMALLOC
	const struct module_layout *layout = &mod->data_layout;
#else
	const struct module_layout *layout = &mod->core_layout;
#endif
	unsigned long offset =
		(unsigned long)address - (unsigned long)layout->base;

	return offset >= layout->text_size && offset < layout->ro_size;
#endif
}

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

#endif /* _DBF_COMPAT_H */
