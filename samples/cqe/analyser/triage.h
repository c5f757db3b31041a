/* SPDX-License-Identifier: GPL-2.0 */
/* From one queue pair's completions to its verdict. */
#ifndef CQE_TRIAGE_H
#define CQE_TRIAGE_H

#include <stddef.h>

#include "completion.h"

/* From the least telling to the most; load and bug rank alike. */
enum verdict {
	VERDICT_OK,
	VERDICT_EXPECTED,
	VERDICT_NOT_RAISED,
	VERDICT_CAUSE_MISSING,
	VERDICT_LOAD,
	VERDICT_BUG,
};

struct entry {
	int64_t time;
	char *text;
	bool is_completion;
	struct completion completion;
};

struct finding {
	enum verdict verdict;
	uint32_t status;
	size_t index; /* of the entry that decided, unless the verdict is ok */
	size_t flushes; /* from the last success before it to the next after */
	size_t completions;
	size_t later_errors; /* unexpected ones after it, flushes aside */
};

struct finding triage(const struct entry *entries, size_t count);

#endif
