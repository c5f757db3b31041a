/* SPDX-License-Identifier: GPL-2.0 */
/* The excerpt: the newest entries on the console, for dump_on_oops. */
#ifndef _DBF_EXCERPT_H
#define _DBF_EXCERPT_H

#include <linux/types.h>

/* Any context. For an oops or panic, after logging has stopped. */
void dbf_excerpt_print(bool is_panic);

#endif /* _DBF_EXCERPT_H */
