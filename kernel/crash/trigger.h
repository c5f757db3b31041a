/* SPDX-License-Identifier: GPL-2.0 */
/* Which of the kernel's messages make an incident. */
#ifndef _DBF_TRIGGER_H
#define _DBF_TRIGGER_H

#include <linux/types.h>

/* For a writer. Is told each record of the kernel's own, with a NUL behind it. */
void dbf_trigger_hear(int level, const char *text);
bool dbf_trigger_is_oops(const char *text);

/* Any context. Whether an oops or panic has begun since the last crash ended. */
bool dbf_trigger_in_crash(void);
void dbf_trigger_end_crash(void);

#endif /* _DBF_TRIGGER_H */
