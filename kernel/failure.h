/* SPDX-License-Identifier: GPL-2.0 */
/* dbf_device_failed(): all that is done when a driver reports a failure. */
#ifndef _DBF_FAILURE_H
#define _DBF_FAILURE_H

/* Makes the devcoredumps that are still to be made, before a log of theirs goes. */
void dbf_failure_flush(void);
void dbf_failure_exit(void);

#endif /* _DBF_FAILURE_H */
