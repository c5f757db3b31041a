// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Saving a part of a source. dbf_save() is given a stand-in for the source, whose
 * logs share all with the real ones but their records and views.
 */
#include <stdlib.h>

#include "lib/model/incident.h"
#include "lib/query/filter.h"
#include "lib/text/views.h"

static bool is_kept(const struct dbf_filter *filter, const struct dbf_log *log,
		    const struct dbf_entry *entry)
{
	const struct dbf_incident_info *incident;

	if (!dbf_filter_admits(filter, log, entry))
		return false;
	return !dbf_log_lists_incidents(log) ||
	       ((incident = dbf_incident_take(log, entry)) &&
		dbf_query_concerns(filter->query, dbf_log_state(log)->source,
				   incident));
}

/* The text of a view is saved too, so it must not tell of other times. */
static struct dbf_view cut_view(const struct dbf_filter *filter,
				struct dbf_log *log, struct dbf_view *view)
{
	struct dbf_view cut = { .name = view->name, .path = view->path };
	struct dbf_store lines = { 0 };
	struct dbf_record record;

	if (dbf_text_view(log, view->name))
		lines = dbf_parse_view(log, view);
	dbf_buf_add(&cut.text, "", 0);
	for (const struct dbf_entry *entry = dbf_store_at(&lines, 0); entry;
	     entry = dbf_store_next(&lines, entry)) {
		dbf_log_unpack(log, entry, &record);
		if (dbf_filter_admits(filter, log, entry))
			dbf_add_view_lines(&cut.text, &record);
	}
	dbf_store_free(&lines);
	dbf_allocated(dbf_log_state(log)->source, !cut.text.failed);
	return cut;
}

static int stand_in(const struct dbf_filter *filter, const struct dbf_log *log,
		    struct dbf_log_state *copy, struct dbf_error *err)
{
	struct dbf_log_state *real = dbf_log_state(log);
	const struct dbf_entry *entry = dbf_store_at(&real->store, 0);

	*copy = *real;
	copy->store = (struct dbf_store){ .by_time = real->store.by_time };
	for (; entry; entry = dbf_store_next(&real->store, entry))
		if (is_kept(filter, log, entry))
			dbf_store_add(&copy->store, entry,
				      dbf_entry_data(entry),
				      &real->source->error);
	if (filter->query->since || filter->query->until) {
		copy->views = calloc(real->nr_views + 1, sizeof(*copy->views));
		dbf_allocated(real->source, copy->views);
		for (size_t i = 0; copy->views && i < real->nr_views; i++)
			copy->views[i] =
				cut_view(filter, &real->log, &real->views[i]);
	}
	return dbf_take_error(real->source, err);
}

static void free_stand_in(struct dbf_log_state *copy, const struct dbf_log *log)
{
	dbf_store_free(&copy->store);
	if (copy->views == dbf_log_state(log)->views)
		return;
	for (size_t i = 0; copy->views && i < copy->nr_views; i++)
		dbf_buf_free(&copy->views[i].text);
	free(copy->views);
}

static int save_feeds(const struct dbf_source *source,
		      const struct dbf_filter *filter,
		      const struct dbf_feeds *feeds, FILE *out,
		      struct dbf_error *err)
{
	struct dbf_log_state *copies =
		calloc(feeds->count + 1, sizeof(*copies));
	struct dbf_log **logs =
		calloc(feeds->count + 1, sizeof(struct dbf_log *));
	int ret = copies && logs ? 0 : dbf_fail_memory(err);
	struct dbf_source part;
	size_t count = 0;

	for (; !ret && count < feeds->count; count++) {
		logs[count] = &copies[count].log;
		ret = stand_in(filter, feeds->at[count].log, &copies[count],
			       err);
	}
	part = *source;
	part.logs = logs;
	part.nr_logs = count;
	if (!ret)
		ret = dbf_save(&part, out, err);
	while (count--)
		free_stand_in(&copies[count], feeds->at[count].log);
	free(copies);
	free(logs);
	return ret;
}

int dbf_save_query(struct dbf_source *source, const struct dbf_query *query,
		   FILE *out, struct dbf_error *err)
{
	struct dbf_query own = *query;
	struct dbf_feeds feeds = { 0 };
	struct dbf_filter filter = { 0 };
	int ret;

	if (own.level != DBF_UNSET || own.cpu != DBF_UNSET ||
	    own.area != DBF_UNSET || own.pid != DBF_UNSET ||
	    own.tail != DBF_UNSET || own.exceptions != DBF_UNSET ||
	    own.contexts || own.callers.count || own.where || own.grep ||
	    own.view || own.position)
		return dbf_fail_as(
			err, DBF_ERR_USAGE,
			"a saved file can be narrowed only by log and by time");
	own.incidents = true;
	ret = dbf_query_check_globs(&own, source, err) ||
	      dbf_feeds_fill(&feeds, source, &own, err);
	/* A source without the kernel's messages can be saved all the same. */
	own.dmesg = false;
	ret = ret || dbf_filter_init(&filter, &own, source, &feeds, err) ||
	      save_feeds(source, &filter, &feeds, out, err);
	dbf_feeds_free(&feeds);
	return -ret;
}
