/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's clock and the CPU's counter, for base/clock.h in user space. */
#ifndef _SHIM_LINUX_KTIME_H
#define _SHIM_LINUX_KTIME_H

#include <linux/atomic.h>
#include <linux/compiler.h>
#include <time.h>

#define DBF_LOCAL
#ifdef __x86_64__
#define DBF_HAVE_COUNTER 1
#define dbf_read_counter() __builtin_ia32_rdtsc()
#else
#define DBF_HAVE_COUNTER 0
#define dbf_read_counter() 0
#endif

/* The vDSO does what the kernel's clock does. */
static inline u64 ktime_get_mono_fast_ns(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

#endif
