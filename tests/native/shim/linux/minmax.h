/* SPDX-License-Identifier: GPL-2.0 */
/* What the ring needs of <linux/minmax.h>, in user space. */
#ifndef _SHIM_LINUX_MINMAX_H
#define _SHIM_LINUX_MINMAX_H

#define SHIM_PICK(a, op, b)              \
	({                               \
		__typeof__(a) __a = (a); \
		__typeof__(b) __b = (b); \
                                         \
		__a op __b ? __a : __b;  \
	})

#define min(a, b) SHIM_PICK(a, <, b)
#define max(a, b) SHIM_PICK(a, >, b)
#define min_t(type, a, b) min((type)(a), (type)(b))

#endif
