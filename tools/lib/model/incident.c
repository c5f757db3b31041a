// SPDX-License-Identifier: GPL-2.0-or-later
/* The incidents of a source, out of the log in which the module lists them. */
#include "lib/model/source.h"

#include <stdlib.h>

#include "util/times.h"

/*
 * An entry's lines are "NUMBER KIND", the cause, and "AREA NAME" for each log that
 * was moved. The result is one block, with 0 as its number if it makes no sense.
 */
static struct dbf_incident_info *parse(const struct dbf_record *record)
{
	size_t lines = 1, size = strlen(record->data) + 1;
	struct dbf_incident_info *incident;
	char *text, *first;
	const char **logs;

	for (const char *at = record->data; *at; at++)
		lines += *at == '\n';
	incident = calloc(1, sizeof(*incident) + lines * sizeof(*logs) + size);
	if (!incident)
		return NULL;
	logs = (const char **)(incident + 1);
	text = memcpy(logs + lines, record->data, size);
	first = dbf_take_word(&text, "\n");
	if (!dbf_parse_count(dbf_take_word(&first, " "), INT64_MAX,
			     &incident->number))
		incident->number = 0;
	incident->time = record->time;
	incident->monotonic = record->monotonic;
	incident->printk_time = record->printk_time;
	incident->kind = first;
	incident->words = dbf_take_word(&text, "\n");
	incident->logs = logs;
	while (*text) {
		char *name = dbf_take_word(&text, "\n");

		dbf_take_word(&name, " ");
		if (*name)
			*logs++ = name;
	}
	return incident;
}

static bool is_later(const struct dbf_incident_info *a,
		     const struct dbf_incident_info *b)
{
	if (a->monotonic != b->monotonic)
		return a->monotonic > b->monotonic;
	return a->time != b->time ? a->time > b->time : a->number > b->number;
}

/* Takes over @new. Returns the one that stays. There is room for one more. */
static struct dbf_incident_info *insert(struct dbf_source *source,
					struct dbf_incident_info *new)
{
	size_t at = source->nr_incidents;

	while (at && is_later(source->incidents[at - 1], new))
		at--;
	if (at && !is_later(new, source->incidents[at - 1])) {
		free(new);
		return source->incidents[at - 1];
	}
	for (size_t i = source->nr_incidents++; i > at; i--)
		source->incidents[i] = source->incidents[i - 1];
	source->incidents[at] = new;
	return new;
}

const struct dbf_incident_info *dbf_incident_take(const struct dbf_log *list,
						  const struct dbf_entry *entry)
{
	struct dbf_source *source = dbf_log_state(list)->source;
	struct dbf_info *info = &source->info;
	struct dbf_incident_info *new = NULL;
	struct dbf_record record;

	if (!dbf_entry_is_timed(entry))
		return NULL;
	dbf_log_unpack(list, entry, &record);
	if (dbf_array_reserve(&source->incidents, source->nr_incidents,
			      sizeof(void *)))
		new = parse(&record);
	if (!dbf_allocated(source, new))
		return NULL;
	if (!new->number) {
		dbf_damage(source,
			   "an entry in the list of incidents makes no sense");
		free(new);
		return NULL;
	}
	new = insert(source, new);
	new->released = (int64_t)new->number <= source->released;
	if (info->incidents < (int64_t)new->number) {
		info->incidents = (int64_t)new->number;
		if (info->unsaved != DBF_UNKNOWN)
			info->unsaved = info->incidents - source->released;
	}
	return new;
}

void dbf_incidents_load(struct dbf_source *source)
{
	for (size_t i = 0; i < source->nr_logs; i++) {
		const struct dbf_log *log = source->logs[i];

		/* A log that is only lent has told its own source. */
		if (!dbf_log_lists_incidents(log) ||
		    dbf_log_state(log)->source != source ||
		    dbf_load_log(source, log, source->error))
			continue;
		if (source->info.incidents == DBF_UNKNOWN)
			source->info.incidents = 0;
		dbf_for_each_entry(entry, &dbf_log_state(log)->store)
			dbf_incident_take(log, entry);
	}
}

const struct dbf_incident_info *dbf_incident_at(const struct dbf_source *source,
						size_t index)
{
	return index < source->nr_incidents ? source->incidents[index] : NULL;
}

void dbf_incidents_free(struct dbf_source *source)
{
	while (source->nr_incidents)
		free(source->incidents[--source->nr_incidents]);
}
