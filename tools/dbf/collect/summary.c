// SPDX-License-Identifier: GPL-2.0-or-later
/* An incident in one line: its time, its cause and its logs. */
#include "dbf/collect/summary.h"

#include <unistd.h>

#include "dbf/story.h"
#include "cli/alloc.h"
#include "util/times.h"

#define TIME_KEY "incident.time"
#define CAUSE_KEY "incident.cause"
#define LOGS_KEY "incident.logs"

void summary_of_incident(struct summary *summary,
			 const struct dbf_incident_info *incident)
{
	FILE *logs;

	*summary = (struct summary){
		.time = incident->time,
		.key = incident->time,
		.cause = xstrdup(*incident->words ? incident->words :
						    incident->kind),
	};
	logs = cli_memory_stream(&summary->logs);
	for (const char *const *name = incident->logs; *name; name++)
		fprintf(logs, "%s\n", *name);
	cli_memory_close(logs);
}

static const char *property(const struct dbf_source *source, const char *key)
{
	const struct dbf_property *item;

	for (size_t i = 0; (item = dbf_property_at(source, i)); i++)
		if (!strcmp(item->key, key))
			return item->value;
	return NULL;
}

/* The crash or reboot that counts, if any: an oops says more than its panic. */
static const struct dbf_stop *end_of(const struct dbf_info *info)
{
	bool crashed = info->stop && story_is_crash(info->stop->reason);

	if (crashed && (!info->end || story_end_is_stop(info) ||
			!strcmp(info->end->reason, "reboot")))
		return info->stop;
	return info->end;
}

/* No address goes into it, since it goes to the journal. */
static char *cause_of_end(const struct dbf_info *info)
{
	const struct dbf_stop *end = end_of(info);

	if (!end && info->stop_reason && story_is_crash(info->stop_reason))
		return xstrdup(info->stop_reason);
	if (!end)
		return xstrdup(info->previous ?
				       "a hang, or a reset" :
				       "a dump with no crash on record");
	if (!strcmp(end->reason, "shutdown"))
		return xstrdup("a hang during shutdown");
	if (!strcmp(end->reason, "reboot"))
		return xstrdup("an oops, and later a reboot");
	if (!strcmp(end->reason, "panic") && end->words)
		return xasprintf("panic: %.*s", (int)strcspn(end->words, "\n"),
				 end->words);
	if (end->symbol && strncmp(end->symbol, "0x", 2) != 0)
		return xasprintf("%s in %s", end->reason, end->symbol);
	return xstrdup(end->reason);
}

static char *names_of_logs(const struct dbf_source *source)
{
	char *names = NULL;
	FILE *memory = cli_memory_stream(&names);
	const struct dbf_log *log;

	for (size_t i = 0; (log = dbf_log_at(source, i)); i++)
		fprintf(memory, "%s\n", log->name);
	cli_memory_close(memory);
	return names;
}

void summary_of_source(struct summary *summary, struct dbf_source *source)
{
	const struct dbf_info *info = dbf_source_info(source);
	const char *time = property(source, TIME_KEY);
	const char *cause = property(source, CAUSE_KEY);
	const char *logs = property(source, LOGS_KEY);
	const struct dbf_stop *end = end_of(info);

	*summary = (struct summary){
		.cause = cause ? xstrdup(cause) : cause_of_end(info),
		.logs = logs ? xstrdup(logs) : names_of_logs(source),
		.has_messages = cli_has_messages(source),
	};
	if (!time || !dbf_parse_time(time, &summary->time))
		summary->time = end && end->time ? end->time :
						   story_last_word(source);
	/* A dump may know more of the end than the reserved memory does. */
	summary->key = info->alive_time ? info->alive_time : summary->time;
}

int summary_of_file(struct summary *summary, const char *path,
		    struct dbf_error *err)
{
	struct dbf_options options = {
		.size = sizeof(options),
		.progress = isatty(STDERR_FILENO) ? cli_progress : NULL,
	};
	struct dbf_source *source = dbf_open(path, &options, err);

	if (!source) {
		*summary = (struct summary){ .cause = xstrdup("?"),
					     .logs = xstrdup("") };
		return -1;
	}
	summary_of_source(summary, source);
	dbf_close(source);
	return 0;
}

int summary_attach(const struct summary *summary, struct dbf_source *source,
		   struct dbf_error *err)
{
	char time[DBF_TIME_SIZE];

	dbf_format_time(time, summary->time);
	if (dbf_property_add(source, TIME_KEY, time, err) ||
	    dbf_property_add(source, CAUSE_KEY, summary->cause, err))
		return -1;
	return dbf_property_add(source, LOGS_KEY, summary->logs, err);
}

void summary_free(struct summary *summary)
{
	free(summary->cause);
	free(summary->logs);
}
