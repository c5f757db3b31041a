/* SPDX-License-Identifier: GPL-2.0 */
/* The switch for all logs. */
#ifndef _DBF_STOP_H
#define _DBF_STOP_H

/* The two sysctls. Not static keys, which an oops could not flip. */
extern int dbf_active DBF_LOCAL;
extern int dbf_stoppable;

/* Of the oops and panic notifiers: what should see logging stopped is lower. */
#define DBF_STOP_PRIORITY INT_MAX

int dbf_stop_init(void);
void dbf_stop_exit(void);

/* Any context. Is told each of the kernel's messages, if they are mirrored. */
void dbf_stop_overhear(const char *text);

#endif /* _DBF_STOP_H */
