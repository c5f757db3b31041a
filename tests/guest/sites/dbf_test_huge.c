// SPDX-License-Identifier: GPL-2.0
/* A driver of 10,000 call sites. */
#define TEN(x, n)                                                       \
	x(n##0) x(n##1) x(n##2) x(n##3) x(n##4) x(n##5) x(n##6) x(n##7) \
		x(n##8) x(n##9)
/* clang-format off */
#define FOR_EACH_100(x) \
	TEN(x, 0) TEN(x, 1) TEN(x, 2) TEN(x, 3) TEN(x, 4) \
	TEN(x, 5) TEN(x, 6) TEN(x, 7) TEN(x, 8) TEN(x, 9)
/* clang-format on */
#include "sites.h"
