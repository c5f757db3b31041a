// SPDX-License-Identifier: GPL-2.0-or-later
/* Judging one record by a query. */
#include "lib/query/filter.h"

#include "util/times.h"

/* The order and the wall time of the last entry stay as they are if there is none. */
static void find_last(const struct dbf_feeds *feeds, int64_t *order,
		      int64_t *wall)
{
	bool found = false;

	for (size_t i = 0; i < feeds->count; i++) {
		dbf_for_each_entry(entry, feeds->at[i].records) {
			if (entry->kind == DBF_RECORD_INCIDENT ||
			    (found && entry->time <= *order))
				continue;
			found = true;
			*order = entry->time;
			*wall = dbf_wall_time(feeds->at[i].log, entry, *order);
		}
	}
}

static int check_dmesg(const struct dbf_source *source)
{
	/* They may be among what is lost, which has been reported. */
	if (dbf_has_messages(source) || source->info.damaged)
		return 0;
	return dbf_refuse(
		source, "%s (leave out --dmesg)",
		source->info.running ?
			"the kernel's messages need CAP_SYSLOG, and a dbf.ko that is set to mirror them" :
			"this source holds none of the kernel's messages");
}

static int check_headers(const struct dbf_feeds *feeds)
{
	const struct dbf_source *source = feeds->source;
	const struct dbf_query *query = feeds->query;
	bool contexts = !query->contexts, symbols = !query->callers.count;
	bool pids = query->pid == DBF_UNSET, entries = false;

	for (const struct dbf_feed *feed = feeds->at;
	     feed < feeds->at + feeds->count; feed++) {
		const struct dbf_names *callers =
			&dbf_log_state(feed->log)->source->callers;
		const struct dbf_entry *entry = dbf_store_at(feed->records, 0);

		pids |= feed->log->has_pid;
		for (; entry && !(contexts && symbols) && !feed->log->kernel;
		     entry = dbf_store_next(feed->records, entry)) {
			if (!dbf_entry_is_timed(entry))
				continue;
			entries = true;
			contexts |= entry->context;
			symbols |= callers->items[entry->caller].size;
		}
	}
	if (pids && (!entries || (contexts && symbols)))
		return 0;
	return dbf_refuse(
		source, "the chosen logs do not tell %s",
		!pids ? "pids, which a driver asks for with DBF_PID (leave out --pid)" :
		!symbols ?
			"their callers' names (leave out --caller)" :
			"the context of their entries (leave out --context)");
}

int dbf_filter_init(struct dbf_filter *filter, const struct dbf_feeds *feeds)
{
	const struct dbf_source *source = feeds->source;
	const struct dbf_query *query = feeds->query;
	int64_t order = 0, wall = 0;

	if (query->dmesg && check_dmesg(source))
		return -1;
	/* For a follower, the log that is meant may be still to come. */
	if (!dbf_source_grows(source) && check_headers(feeds))
		return -1;
	for (size_t i = query->nr_where; !dbf_source_grows(source) && i--;)
		if (dbf_where_check(&query->where[i], feeds))
			return -1;
	if (query->grep && dbf_compile_grep(&filter->grep, query->grep,
					    query->ignore_case, source->error))
		return -1;
	filter->query = query;
	/* The module's last word is its answer to this reader. */
	if (source->info.running)
		order = wall = source->info.alive_time ?
				       source->info.alive_time :
				       dbf_now();
	else if (query->since || query->until)
		find_last(feeds, &order, &wall);
	if (query->since)
		dbf_parse_bound(&filter->since, query->since, query->local,
				order, wall);
	if (query->until)
		dbf_parse_bound(&filter->until, query->until, query->local,
				order, wall);
	return 0;
}

void dbf_filter_free(struct dbf_filter *filter)
{
	if (filter->query && filter->query->grep)
		regfree(&filter->grep);
	dbf_buf_free(&filter->searched);
}

/* @time is comparable with that of @entry, and may be an extreme. */
static int64_t on_scale_of(const struct dbf_bound *bound,
			   const struct dbf_log *log,
			   const struct dbf_entry *entry, int64_t time)
{
	if (!bound->is_wall || time == INT64_MIN || time == INT64_MAX)
		return time;
	return dbf_wall_time(log, entry, time);
}

static bool is_in_time(const struct dbf_filter *filter,
		       const struct dbf_log *log, const struct dbf_entry *entry,
		       int64_t start, int64_t end)
{
	const struct dbf_bound *since = &filter->since, *until = &filter->until;

	return (!filter->query->since ||
		on_scale_of(since, log, entry, end) >= since->time) &&
	       (!filter->query->until ||
		on_scale_of(until, log, entry, start) <= until->time);
}

static bool differs(int64_t wanted, unsigned int value)
{
	return wanted != DBF_UNSET && wanted != value;
}

bool dbf_filter_admits(const struct dbf_filter *filter,
		       const struct dbf_log *log, const struct dbf_entry *entry)
{
	const struct dbf_query *query = filter->query;
	const struct dbf_source *source = dbf_log_state(log)->source;

	/* With nothing to judge it by, it is better shown than hidden. */
	if (entry->kind == DBF_RECORD_LINE)
		return true;
	/* A gap may have held entries that any other filter would let through. */
	if (entry->kind == DBF_RECORD_GAP) {
		struct dbf_gap gap = dbf_entry_gap(entry);

		return is_in_time(filter, log, entry, gap.after, gap.before) &&
		       (entry->area == DBF_NO_AREA || log->kernel ||
			!differs(query->area, entry->area));
	}
	if (!is_in_time(filter, log, entry, entry->time, entry->time))
		return false;
	/* The kernel's messages are the background to whatever else is chosen. */
	if (log->kernel)
		return true;
	return (query->level == DBF_UNSET || entry->level <= query->level) &&
	       !differs(query->cpu, entry->cpu) &&
	       !differs(query->area, entry->area) &&
	       (query->pid == DBF_UNSET ||
		(log->has_pid && query->pid == entry->pid)) &&
	       (!query->contexts || query->contexts >> entry->context & 1) &&
	       (!query->callers.count ||
		dbf_query_takes_caller(
			query, source->callers.items[entry->caller].text));
}

/* Raw data is searched as it is shown, and a message also behind a NUL. */
static bool grep(struct dbf_filter *filter, const struct dbf_record *record)
{
	const char *text = record->text ? record->text : record->data;
	size_t size = record->text ? 0 : record->size;
	bool found = false;

	if (record->kind == DBF_RECORD_DATA && !record->text) {
		filter->searched.size = 0;
		dbf_add_hex_ascii(&filter->searched, text, size);
		if (!dbf_allocated(dbf_log_state(record->log)->source,
				   !filter->searched.failed))
			return false;
		text = filter->searched.data;
		size = filter->searched.size;
	}
	for (size_t at = 0; !found && at <= size; at += strlen(text + at) + 1)
		found = !regexec(&filter->grep, text + at, 0, NULL, 0);
	return found != filter->query->invert;
}

bool dbf_filter_matches(struct dbf_filter *filter,
			const struct dbf_record *record,
			const struct dbf_decoder *decoder)
{
	const struct dbf_query *query = filter->query;

	if (record->kind == DBF_RECORD_GAP || record->incident)
		return true;
	for (size_t i = 0; i < query->nr_where && !record->log->kernel; i++)
		if (!dbf_where_holds(&query->where[i], decoder))
			return false;
	return !query->grep || grep(filter, record);
}
