/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _DBF_CONSOLE_H
#define _DBF_CONSOLE_H

void dbf_console_init(void);
void dbf_console_exit(void);

#endif /* _DBF_CONSOLE_H */
