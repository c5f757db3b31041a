/* SPDX-License-Identifier: GPL-2.0 */
/* dump_on_oops: the newest entries on the console. */
#ifndef _DBF_EXCERPT_H
#define _DBF_EXCERPT_H

#include <linux/types.h>

#define DBF_CONSOLE_BEGIN "begin of dump"
#define DBF_CONSOLE_END "end of dump"

/* Any context. For an oops or panic, after logging has stopped. */
void dbf_excerpt_print(bool is_panic);

#endif /* _DBF_EXCERPT_H */
