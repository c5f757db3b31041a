/* SPDX-License-Identifier: GPL-2.0 */
/* What the ring needs of <linux/string.h>, in user space. */
#ifndef _SHIM_LINUX_STRING_H
#define _SHIM_LINUX_STRING_H

#include <string.h>

#endif
