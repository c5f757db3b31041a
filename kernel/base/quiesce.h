/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _DBF_QUIESCE_H
#define _DBF_QUIESCE_H

#include <linux/cpu.h>

int dbf_quiesce_init(void);
void dbf_quiesce_exit(void);
void dbf_quiesce(void);
void dbf_quiesce_pinned(void);
void dbf_quiesce_call(void (*on_each_cpu)(void));

#endif /* _DBF_QUIESCE_H */
