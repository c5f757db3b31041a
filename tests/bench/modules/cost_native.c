// SPDX-License-Identifier: GPL-2.0
/* The calls of calls.h, made to an s390 kernel's own s390dbf. */
#include <linux/module.h>
#include <asm/debug.h>

#ifdef _LINUX_DBF_H
#error "this must be the kernel's own asm/debug.h"
#endif

#include "calls.h"

MODULE_DESCRIPTION("What calls to the built-in s390dbf cost");
MODULE_LICENSE("GPL");
