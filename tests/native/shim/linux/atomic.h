/* SPDX-License-Identifier: GPL-2.0 */
/* What the ring needs of <linux/atomic.h>, in user space. */
#ifndef _SHIM_LINUX_ATOMIC_H
#define _SHIM_LINUX_ATOMIC_H

#include <linux/types.h>

typedef struct {
	s64 counter;
} atomic64_t;

#define atomic64_read(v) __atomic_load_n(&(v)->counter, __ATOMIC_RELAXED)
#define atomic64_set(v, i) __atomic_store_n(&(v)->counter, i, __ATOMIC_RELAXED)
#define atomic64_fetch_add_relaxed(i, v) \
	__atomic_fetch_add(&(v)->counter, i, __ATOMIC_RELAXED)

#define smp_rmb() __atomic_thread_fence(__ATOMIC_ACQUIRE)
#define smp_load_acquire(p) __atomic_load_n(p, __ATOMIC_ACQUIRE)
#define smp_store_release(p, value) __atomic_store_n(p, value, __ATOMIC_RELEASE)

/* The kernel's exchanges are full barriers, like these and unlike those of C11. */
#define cmpxchg(p, old, new) __sync_val_compare_and_swap(p, old, new)
#define try_cmpxchg(p, old, new)                      \
	({                                            \
		__typeof__(*(p)) __expected = *(old); \
                                                      \
		*(old) = cmpxchg(p, __expected, new); \
		*(old) == __expected;                 \
	})

#endif
