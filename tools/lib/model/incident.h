/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The incidents of a source, out of the log in which the module lists them. */
#ifndef DBF_INCIDENT_H
#define DBF_INCIDENT_H

#include "lib/model/source.h"

/*
 * The incident in an entry of such a @list, which joins those of the list's source
 * if it is new. NULL if the entry holds none.
 */
const struct dbf_incident_info *
dbf_incident_take(const struct dbf_log *list, const struct dbf_entry *entry);

/* Load the lists among the logs of @source, and take every incident in them. */
void dbf_incidents_load(struct dbf_source *source);

void dbf_incidents_free(struct dbf_source *source);

#endif /* DBF_INCIDENT_H */
