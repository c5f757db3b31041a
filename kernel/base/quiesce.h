/* SPDX-License-Identifier: GPL-2.0 */
/* Waiting until every writer that is under way has finished. */
#ifndef _DBF_QUIESCE_H
#define _DBF_QUIESCE_H

int dbf_quiesce_init(void);
void dbf_quiesce_exit(void);

/*
 * These never return while a CPU is locked up, so no lock that a reader needs
 * may be held. The CPU hotplug lock may.
 */
void dbf_quiesce(void);
int dbf_quiesce_killable(void);

#endif /* _DBF_QUIESCE_H */
