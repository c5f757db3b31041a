/* SPDX-License-Identifier: GPL-2.0 */
/* What dbf knows of the kernel only when it is built into it. */
#ifndef _DBF_VMLINUX_H
#define _DBF_VMLINUX_H

#include <asm/sections.h>

#define DBF_BUILT_IN (!__is_defined(MODULE))

/* The kernel's constants. Those for init code, which are freed, lie elsewhere. */
static __always_inline unsigned long dbf_kernel_rodata_start(void)
{
	return (unsigned long)__start_rodata;
}

/* Without __ro_after_init data, which most machines put right behind them. */
static __always_inline unsigned long dbf_kernel_rodata_size(void)
{
	unsigned long start = dbf_kernel_rodata_start();

	return min((unsigned long)__end_rodata - start,
		   (unsigned long)__start_ro_after_init - start);
}

#endif /* _DBF_VMLINUX_H */
