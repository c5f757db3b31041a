// SPDX-License-Identifier: GPL-2.0
/* A driver of 500 call sites. */
#define FOR_EACH_100(x) x(0) x(1) x(2) x(3) x(4)
#include "sites.h"
