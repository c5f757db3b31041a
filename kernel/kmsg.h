/* SPDX-License-Identifier: GPL-2.0 */
/* The mirror of the kernel's messages. */
#ifndef _DBF_KMSG_H
#define _DBF_KMSG_H

int dbf_kmsg_init(void);
void dbf_kmsg_exit(void);

#endif /* _DBF_KMSG_H */
