/* SPDX-License-Identifier: GPL-2.0 */
/* Incidents: the failures whose history is kept until it has been saved. */
#ifndef _DBF_INCIDENT_H
#define _DBF_INCIDENT_H

#include "log/log.h"

/* When a failure makes an incident. Otherwise it is part of the latest. */
enum dbf_urgency {
	DBF_IF_LOGGED, /* after the hold-off, if a driver has logged since */
	DBF_AFTER_HOLDOFF,
	DBF_IF_SAVED, /* also within it, once the latest may have been read */
	DBF_URGENT, /* always */
};

int dbf_incident_init(void);
void dbf_incident_exit(void);
bool dbf_incident_is_running(void);

/* For writers. A number of 0 is no incident, and nothing to end. */
u32 dbf_incident_begin(enum dbf_urgency urgency);
void dbf_incident_end(u32 number, const char *kind, const char *cause);
void dbf_incident_at_exception(struct dbf_live_log *log,
			       const struct dbf_area *area);

u32 dbf_incident_latest(void);
u32 dbf_incident_first_unsaved(void);

static inline bool dbf_incident_is_unsaved(u32 number)
{
	return number >= dbf_incident_first_unsaved();
}

#endif /* _DBF_INCIDENT_H */
