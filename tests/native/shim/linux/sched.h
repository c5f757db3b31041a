/* SPDX-License-Identifier: GPL-2.0 */
/* What the ring needs of <linux/sched.h>, in user space. */
#ifndef _SHIM_LINUX_SCHED_H
#define _SHIM_LINUX_SCHED_H

#define cond_resched() ((void)0)
#define cpu_relax() ((void)0)
#define current (&(struct { int pid; }){ 0 })

#endif
