/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Lets a driver written for s390dbf build unchanged. This directory must come
 * before the kernel's own on the include path, so add it to NOSTDINC_FLAGS.
 */
#ifndef _DBF_COMPAT_ASM_DEBUG_H
#define _DBF_COMPAT_ASM_DEBUG_H

/* These have an unrelated header of this name, which the kernel's own need. */
#if defined(CONFIG_MIPS) || defined(CONFIG_PPC)
#include_next <asm/debug.h>
#endif

/* By a relative path, so that this directory alone is enough. */
#include <linux/dbf.h>

#endif /* _DBF_COMPAT_ASM_DEBUG_H */
