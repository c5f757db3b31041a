/* SPDX-License-Identifier: GPL-2.0 */
/* The kprobes that divert the targets' messages. */
#ifndef _DBF_RECORD_PROBE_H
#define _DBF_RECORD_PROBE_H

struct ib_device;

const struct device *dbf_rdma_device(const struct ib_device *ibdev);

/* Either does nothing if that is the state already. Not side by side. */
int dbf_probe_arm(void);
void dbf_probe_disarm(void);
void dbf_probe_exit(void);

#endif /* _DBF_RECORD_PROBE_H */
