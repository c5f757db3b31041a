/* SPDX-License-Identifier: GPL-2.0 */
/* The mirror of the kernel's messages. */
#ifndef _DBF_MIRROR_H
#define _DBF_MIRROR_H

int dbf_mirror_init(void);
void dbf_mirror_exit(void);

/* These fetch what printk has stored: in a crash, or else in process context. */
void dbf_mirror_drain(void);
void dbf_mirror_catch_up(void);

#endif /* _DBF_MIRROR_H */
