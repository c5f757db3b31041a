// SPDX-License-Identifier: GPL-2.0-or-later
/* Putting into words what stopped logging, and what the module ran out of. */
#include "dbf/story.h"

#include "lib/query/query.h"

/* In the order of the bits of enum dbf_shortage. */
const struct story_shortage story_shortages[] = {
	{ "callers", "room for callers, so some entries have none" },
	{ "texts", "room for texts, so some callers have no name" },
	{ "steps",
	  "room for steps of the clock, so the oldest entries may show a wrong time" },
	{ "linger",
	  "room for closed logs, so one that held evidence was freed" },
	{ "region", "reserved memory, so some logs will not survive a reset" },
	{ NULL, NULL },
};

void story_warn_shortages(unsigned int bits)
{
	for (unsigned int bit = 0; story_shortages[bit].meaning; bit++)
		if (bits >> bit & 1)
			cli_warn("dbf.ko ran out of %s",
				 story_shortages[bit].meaning);
}

bool story_is_crash(const char *reason)
{
	return reason && (!strcmp(reason, "oops") || !strcmp(reason, "panic"));
}

/* "oops in nvme_irq+0x41b [nvme], cpu1, hardirq" */
static void add_stop(char **text, const struct dbf_stop *stop)
{
	xappend(text, "%s", stop->reason);
	/* Where a person asked for it, the place says nothing. */
	if (!story_is_crash(stop->reason) &&
	    strcmp(stop->reason, "driver") != 0)
		return;
	if (stop->symbol)
		xappend(text, " in %s", stop->symbol);
	if (stop->cpu >= 0)
		xappend(text, ", cpu%d", stop->cpu);
	if (stop->context)
		xappend(text, ", %s", dbf_context_name(stop->context));
	if (stop->words && !strcmp(stop->reason, "panic"))
		xappend(text, ": %.*s", (int)strcspn(stop->words, "\n"),
			stop->words);
}

/* A task has only one oops, and a panic in that task is its consequence. */
bool story_end_is_stop(const struct dbf_info *info)
{
	const struct dbf_stop *stop = info->stop, *end = info->end;

	return stop && end && story_is_crash(stop->reason) &&
	       story_is_crash(end->reason) && stop->cpu == end->cpu &&
	       stop->pid == end->pid;
}

/* The module notes the time only now and then, and not at all in a hang. */
int64_t story_last_word(struct dbf_source *source)
{
	const struct dbf_info *info = dbf_source_info(source);
	struct dbf_query query = dbf_query_all;
	int64_t time = info->alive_time;
	const struct dbf_record *last;
	struct dbf_reader *reader;

	query.tail = 1;
	query.dmesg = dbf_has_messages(source);
	reader = dbf_read(source, &query, NULL);
	/* The wall clock may have been set back. */
	while (reader && dbf_next(reader, &last, NULL) > 0)
		if (last->kind != DBF_RECORD_GAP &&
		    (last->monotonic && info->alive_monotonic ?
			     last->monotonic > info->alive_monotonic :
			     last->time > time))
			time = last->time;
	dbf_reader_free(reader);
	return time;
}

const struct dbf_incident_info *
story_last_incident(const struct dbf_source *source)
{
	return dbf_incident_at(source, source->nr_incidents - 1);
}

char *story_of_end(struct dbf_source *source)
{
	const struct dbf_info *info = &source->info;
	char *text = NULL;

	if (info->stop) {
		xappend(&text, "logging stopped by ");
		add_stop(&text, info->stop);
	} else if (info->stop_reason) {
		xappend(&text, "logging stopped by %s", info->stop_reason);
	} else if (!info->active) {
		xappend(&text, "logging stopped");
	}
	if (info->end && !story_end_is_stop(info)) {
		xappend(&text, text ? "; later came the " :
				      "logging was still on at the ");
		add_stop(&text, info->end);
	} else if (!info->end && info->previous && info->alive_time) {
		xappend(&text, "%sno word from that boot since %.19sZ",
			text ? "; " : "logging never stopped: ",
			DBF_TIME_TEXT(story_last_word(source)));
	}
	return text;
}

void story_warn_parts(const struct dbf_source *source)
{
	struct dbf_names told = { 0 };

	if (source->info.release || source->info.stop_reason)
		return;
	for (size_t i = 0; i < source->nr_logs; i++) {
		struct dbf_source *part =
			dbf_log_state(source->logs[i])->source;
		const char *end;

		if (part == source ||
		    dbf_intern(part, &told, (uintptr_t)part, "")->count++)
			continue;
		story_warn_shortages(part->info.shortages);
		end = story_of_end(part);
		if (end)
			cli_warn("%s: %s", part->info.name, end);
	}
}
