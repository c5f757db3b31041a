/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Lets a driver written for s390dbf build unchanged. This directory must come
 * before the kernel's own on the include path, so add it to NOSTDINC_FLAGS.
 *
 * mips and powerpc have an unrelated header of this name. On powerpc, the kernel's
 * <asm/hw_breakpoint.h> asks for that one long before it could take dbf's, and so
 * this file has no guard: the driver's own #include comes later.
 */

#if !defined(CONFIG_HAVE_HW_BREAKPOINT) ||          \
	!defined(_PPC_BOOK3S_64_HW_BREAKPOINT_H) || \
	defined(_ASM_POWERPC_DEBUG_H)
#include <linux/dbf.h>
#endif

#if defined(CONFIG_MIPS) || defined(CONFIG_PPC)
#include_next <asm/debug.h>
#endif
