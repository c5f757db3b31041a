// SPDX-License-Identifier: GPL-2.0
/*
 * From one queue pair's completions to its verdict.
 *
 * A queue pair's completions fall into outages: runs of errors with no success
 * between them. An outage's flushes are the consequence of its other errors,
 * in whatever order they were logged, as a flush on one completion queue can be
 * polled before its cause on another.
 *
 * Each outage and each success gives a finding. The most telling one wins, and
 * of equals the first.
 */
#include "triage.h"

#include "status.h"

static bool is_success(const struct entry *entry)
{
	return entry->is_completion &&
	       entry->completion.status == STATUS_SUCCESS;
}

static enum verdict verdict_of(const struct entry *entry)
{
	const struct completion *completion = &entry->completion;

	if (!entry->is_completion)
		return VERDICT_OK;
	if (completion->status == STATUS_SUCCESS)
		return completion->expected_error ? VERDICT_NOT_RAISED :
						    VERDICT_OK;
	if (completion->status == STATUS_FLUSH)
		return VERDICT_CAUSE_MISSING;
	if (completion->expected_error)
		return VERDICT_EXPECTED;
	if (completion->status == STATUS_RETRY_EXCEEDED ||
	    completion->status == STATUS_RNR_RETRY_EXCEEDED)
		return VERDICT_LOAD;
	return VERDICT_BUG;
}

static struct finding finding_at(const struct entry *entries, size_t index)
{
	return (struct finding){ .verdict = verdict_of(&entries[index]),
				 .status = entries[index].completion.status,
				 .index = index };
}

static void keep_better(struct finding *best, struct finding other)
{
	if (best->verdict < VERDICT_LOAD && other.verdict > best->verdict)
		*best = other;
}

/* Judges the entries from *@at up to the next success, and steps over them. */
static struct finding judge_outage(const struct entry *entries, size_t count,
				   size_t *at)
{
	struct finding cause = { VERDICT_OK }, first_flush = { VERDICT_OK };
	size_t flushes = 0;

	for (; *at < count && !is_success(&entries[*at]); ++*at) {
		struct finding finding = finding_at(entries, *at);

		if (finding.verdict != VERDICT_CAUSE_MISSING)
			keep_better(&cause, finding);
		else if (!flushes++)
			first_flush = finding;
	}
	if (cause.verdict == VERDICT_OK)
		cause = first_flush;
	cause.flushes = flushes;
	return cause;
}

struct finding triage(const struct entry *entries, size_t count)
{
	struct finding best = { VERDICT_OK };

	for (size_t at = 0; at < count;) {
		if (is_success(&entries[at]))
			keep_better(&best, finding_at(entries, at++));
		else
			keep_better(&best, judge_outage(entries, count, &at));
	}
	for (size_t i = 0; i < count; i++) {
		best.completions += entries[i].is_completion;
		best.later_errors += i > best.index &&
				     verdict_of(&entries[i]) >= VERDICT_LOAD;
	}
	return best;
}
