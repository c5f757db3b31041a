/* SPDX-License-Identifier: GPL-2.0 */
/* Hearing of an oops, a panic and a reboot. */
#ifndef _DBF_NOTIFY_H
#define _DBF_NOTIFY_H

#include <linux/types.h>

int dbf_notify_init(void);
void dbf_notify_exit(void);

/* Any context. Is told each of the kernel's messages, if they are mirrored. */
void dbf_notify_overhear(const char *text, size_t length);

#endif /* _DBF_NOTIFY_H */
