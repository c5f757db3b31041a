// SPDX-License-Identifier: GPL-2.0
/* The calls of calls.h, made to dbf. */
#include <linux/dbf.h>

#include "calls.h"

MODULE_DESCRIPTION("What calls to dbf cost");
MODULE_LICENSE("GPL");
