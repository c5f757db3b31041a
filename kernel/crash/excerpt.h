/* SPDX-License-Identifier: GPL-2.0 */
/* dump_on_oops: the newest entries on the console. */
#ifndef _DBF_EXCERPT_H
#define _DBF_EXCERPT_H

#define DBF_CONSOLE_BEGIN "begin of dump"
#define DBF_CONSOLE_END "end of dump"

int dbf_console_init(void);
void dbf_console_exit(void);

#endif /* _DBF_EXCERPT_H */
