/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An incident in one line: its time, its cause and its logs. */
#ifndef DBF_COLLECT_SUMMARY_H
#define DBF_COLLECT_SUMMARY_H

#include "dbf/cli.h"

struct summary {
	int64_t time;
	/* A time that tells it from all others, whichever source it is read from. */
	int64_t key;
	const char *cause;
	char *logs; /* their names, each with a newline behind it */
	bool has_messages; /* of the kernel */
};

/* Of an incident that the kernel has on record. */
struct summary summary_of_incident(const struct dbf_incident_info *incident);

/* As summary_attach() has left it in @source; or else of how that ended. */
struct summary summary_of_source(struct dbf_source *source);

/* The same of a file, without a word about damage. Fills @summary in any case. */
int summary_of_file(struct summary *summary, const char *path);

/* Have it saved with @source. */
void summary_attach(const struct summary *summary, struct dbf_source *source);

#endif /* DBF_COLLECT_SUMMARY_H */
