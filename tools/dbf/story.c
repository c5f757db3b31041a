// SPDX-License-Identifier: GPL-2.0-or-later
/* Putting into words what stopped logging, and what the module ran out of. */
#include "dbf/story.h"

#include "dbf/cli.h"
#include "lib/model/source.h"
#include "lib/query/query.h"
#include "util/times.h"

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
static void add_stop(struct dbf_buf *buf, const struct dbf_stop *stop)
{
	dbf_buf_printf(buf, "%s", stop->reason);
	/* Where a person asked for it, the place says nothing. */
	if (!story_is_crash(stop->reason) &&
	    strcmp(stop->reason, "driver") != 0)
		return;
	if (stop->symbol)
		dbf_buf_printf(buf, " in %s", stop->symbol);
	if (stop->cpu >= 0)
		dbf_buf_printf(buf, ", cpu%d", stop->cpu);
	if (stop->context)
		dbf_buf_printf(buf, ", %s", dbf_context_name(stop->context));
	if (stop->words && !strcmp(stop->reason, "panic"))
		dbf_buf_printf(buf, ": %.*s", (int)strcspn(stop->words, "\n"),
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
	query.dmesg = cli_has_messages(source);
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
	size_t count = 0;

	while (dbf_incident_at(source, count))
		count++;
	return count ? dbf_incident_at(source, count - 1) : NULL;
}

void story_of_end(struct dbf_buf *buf, struct dbf_source *source)
{
	const struct dbf_info *info = dbf_source_info(source);
	const char *reason = info->stop ? info->stop->reason :
					  info->stop_reason;
	bool stopped = reason || !info->active;
	char time[DBF_TIME_SIZE];

	buf->size = 0;
	if (stopped)
		dbf_buf_printf(buf, reason ? "logging stopped by " :
					     "logging stopped");
	if (reason && info->stop)
		add_stop(buf, info->stop);
	else if (reason)
		dbf_buf_printf(buf, "%s", reason);
	if (story_end_is_stop(info))
		return;
	if (info->end) {
		dbf_buf_printf(buf, stopped ? "; later came the " :
					      "logging was still on at the ");
		add_stop(buf, info->end);
	} else if (info->previous && info->alive_time) {
		dbf_format_time(time, story_last_word(source));
		dbf_buf_printf(
			buf, "%sno word from that boot since %.19sZ",
			stopped ? "; " : "logging never stopped: ", time);
	}
}

static bool is_first_of_its_part(const struct dbf_source *source, size_t index)
{
	const struct dbf_source *part =
		dbf_log_state(source->logs[index])->source;

	while (index--)
		if (dbf_log_state(source->logs[index])->source == part)
			return false;
	return true;
}

void story_warn_parts(const struct dbf_source *source)
{
	struct dbf_buf end = { 0 };

	if (source->info.release || source->info.stop_reason)
		return;
	for (size_t i = 0; i < source->nr_logs; i++) {
		struct dbf_source *part =
			dbf_log_state(source->logs[i])->source;

		if (part == source || !is_first_of_its_part(source, i))
			continue;
		story_warn_shortages(part->info.shortages);
		story_of_end(&end, part);
		if (end.size)
			cli_warn("%s: %s", part->info.name, end.data);
	}
	dbf_buf_free(&end);
}
