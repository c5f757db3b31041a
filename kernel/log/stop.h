/* SPDX-License-Identifier: GPL-2.0 */
/* The switch for all logs. */
#ifndef _DBF_STOP_H
#define _DBF_STOP_H

#include <uapi/dbf_format.h>

/* The two sysctls. Not static keys, which an oops could not flip. */
extern int dbf_active DBF_LOCAL;
extern int dbf_stoppable;

int dbf_stop_init(void);
void dbf_stop_exit(void);

void dbf_stop_logging(enum dbf_stop_reason reason, unsigned long ip,
		      const char *words);
void dbf_stop_at_oops(unsigned long ip, const char *words);

#endif /* _DBF_STOP_H */
