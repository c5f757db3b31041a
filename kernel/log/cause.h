/* SPDX-License-Identifier: GPL-2.0 */
/* What stopped logging or ended the kernel, as the anchor tells it. */
#ifndef _DBF_CAUSE_H
#define _DBF_CAUSE_H

#include <uapi/dbf_format.h>

/* Any context. @ip may be 0, and @words empty. */
void dbf_cause_record(struct dbf_incident *incident,
		      enum dbf_stop_reason reason, unsigned long ip,
		      const char *words);
unsigned long dbf_cause_panic_caller(void);

#endif /* _DBF_CAUSE_H */
