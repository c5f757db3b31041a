// SPDX-License-Identifier: GPL-2.0
/* A module without debug messages. */
#include <linux/module.h>

MODULE_DESCRIPTION("Says nothing");
MODULE_LICENSE("GPL");
