/* SPDX-License-Identifier: GPL-2.0 */
/* A queue pair's verdict, as text or JSON. */
#ifndef CQE_REPORT_H
#define CQE_REPORT_H

#include "triage.h"

struct report {
	const char *log;
	int64_t lost; /* slots that the log lost, or DBF_UNKNOWN */
	uint32_t qp;
	const struct entry *entries; /* the queue pair's */
	struct finding finding;
	size_t context; /* how many entries to show before the cause */
};

void report_text(const struct report *report);
void report_json(const struct report *report);
void report_statuses(bool json);

/* @counts is indexed by verdict. */
void report_summary(const size_t *counts);

#endif
