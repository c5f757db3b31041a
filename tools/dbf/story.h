/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Putting into words what stopped logging, and what the module ran out of. */
#ifndef DBF_STORY_H
#define DBF_STORY_H

#include "dbf/cli.h"
#include "lib/model/source.h"

/* Whether the reason of a stop or an end is an oops or a panic. */
bool story_is_crash(const char *reason);

/* How the logs end, for the caller to free; NULL if logging just goes on. */
char *story_of_end(struct dbf_source *source);

/* Whether the crash that stopped logging is also the one that ended the kernel. */
bool story_end_is_stop(const struct dbf_info *info);

/* The last time at which the kernel is known to have run, or 0. Reads all logs. */
int64_t story_last_word(struct dbf_source *source);

/* The latest incident on record, or NULL. */
const struct dbf_incident_info *
story_last_incident(const struct dbf_source *source);

/* Say on standard error what each of the shortages in @bits means. */
void story_warn_shortages(unsigned int bits);

/* Say both of each part of a merged source that has no story as a whole. */
void story_warn_parts(const struct dbf_source *source);

/* A word for each bit of the shortages, and what it means; then NULLs. */
extern const struct story_shortage {
	const char *name, *meaning;
} story_shortages[];

#endif /* DBF_STORY_H */
