// SPDX-License-Identifier: GPL-2.0
/* A printk() that no console shows. Interrupts stay on, since the mirror uses one. */

#include "cost.h"

LOOP(printk_ints, printk(KERN_DEBUG THREE_INTS, i, 2, 3))

static void measure(void)
{
	u64 start = ktime_get_ns();

	printk_ints();
	report("printk", div_u64(ktime_get_ns() - start, CALLS));
}

MODULE_DESCRIPTION("What a call to printk() costs");
MODULE_LICENSE("GPL");
