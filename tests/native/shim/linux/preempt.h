/* SPDX-License-Identifier: GPL-2.0 */
/* What the ring needs of <linux/preempt.h>, in user space. */
#ifndef _SHIM_LINUX_PREEMPT_H
#define _SHIM_LINUX_PREEMPT_H

/* A thread can lose its CPU anywhere, as a guest's CPU can. */
#define preempt_disable() ((void)0)
#define preempt_enable() ((void)0)
#define in_task() 1
#define in_nmi() 0
#define hardirq_count() 0

#endif
