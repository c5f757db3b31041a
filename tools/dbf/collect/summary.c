// SPDX-License-Identifier: GPL-2.0-or-later
/* An incident in one line: its time, its cause and its logs. */
#include "dbf/collect/summary.h"

#include "dbf/story.h"

#define TIME_KEY "incident.time"
#define CAUSE_KEY "incident.cause"
#define LOGS_KEY "incident.logs"

struct summary summary_of_incident(const struct dbf_incident_info *incident)
{
	struct summary summary = {
		.time = incident->time,
		.key = incident->time,
		.cause = *incident->words ? incident->words : incident->kind,
		.logs = xstrdup(""),
	};

	for (const char *const *name = incident->logs; *name; name++)
		xappend(&summary.logs, "%s\n", *name);
	return summary;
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
static const char *cause_of_end(const struct dbf_info *info)
{
	const struct dbf_stop *end = end_of(info);

	if (!end && story_is_crash(info->stop_reason))
		return info->stop_reason;
	if (!end)
		return info->previous ? "a hang, or a reset" :
					"a dump with no crash on record";
	if (!strcmp(end->reason, "shutdown"))
		return "a hang during shutdown";
	if (!strcmp(end->reason, "reboot"))
		return "an oops, and later a reboot";
	if (!strcmp(end->reason, "panic") && end->words)
		return xasprintf("panic: %.*s", (int)strcspn(end->words, "\n"),
				 end->words);
	if (end->symbol && strncmp(end->symbol, "0x", 2) != 0)
		return xasprintf("%s in %s", end->reason, end->symbol);
	return end->reason;
}

struct summary summary_of_source(struct dbf_source *source)
{
	const struct dbf_info *info = &source->info;
	const char *time = property(source, TIME_KEY);
	const char *cause = property(source, CAUSE_KEY);
	const char *logs = property(source, LOGS_KEY);
	const struct dbf_stop *end = end_of(info);
	const struct dbf_log *log;
	struct summary summary = {
		.cause = xstrdup(cause ? cause : cause_of_end(info)),
		.logs = xstrdup(logs ? logs : ""),
		.has_messages = dbf_has_messages(source),
	};

	for (size_t i = 0; !logs && (log = dbf_log_at(source, i)); i++)
		xappend(&summary.logs, "%s\n", log->name);
	if (!time || !dbf_parse_time(time, &summary.time))
		summary.time = end && end->time ? end->time :
						  story_last_word(source);
	/* A dump may know more of the end than the reserved memory does. */
	summary.key = info->alive_time ? info->alive_time : summary.time;
	return summary;
}

int summary_of_file(struct summary *summary, const char *path)
{
	struct dbf_options options = cli_open_options();
	struct dbf_source *source;

	options.note = NULL;
	source = dbf_open(path, &options, &cli_err);
	if (!source) {
		*summary =
			(struct summary){ .cause = "?", .logs = xstrdup("") };
		return -1;
	}
	*summary = summary_of_source(source);
	dbf_close(source);
	return 0;
}

void summary_attach(const struct summary *summary, struct dbf_source *source)
{
	cli_property(source, TIME_KEY, DBF_TIME_TEXT(summary->time));
	cli_property(source, CAUSE_KEY, summary->cause);
	cli_property(source, LOGS_KEY, summary->logs);
}
