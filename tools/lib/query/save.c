// SPDX-License-Identifier: GPL-2.0-or-later
/* Choosing the part of a source that is saved. */
#include "lib/query/filter.h"
#include "lib/saved/write.h"
#include "lib/text/tree.h"

static bool takes(void *context, const struct dbf_log *log,
		  const struct dbf_entry *entry)
{
	const struct dbf_filter *filter = context;
	const struct dbf_incident_info *incident;

	if (!entry)
		return dbf_query_chooses(filter->query, log);
	if (!dbf_filter_admits(filter, log, entry))
		return false;
	return !dbf_log_lists_incidents(log) ||
	       ((incident = dbf_incident_take(log, entry)) &&
		dbf_query_concerns(filter->query, dbf_log_state(log)->source,
				   incident));
}

/* The text of a view is saved too, so it must not tell of other times. */
static struct dbf_buf cut_view(void *filter, struct dbf_view *view)
{
	struct dbf_store lines = dbf_parse_view(view);
	struct dbf_buf text = { 0 };
	struct dbf_record record;

	dbf_buf_add(&text, "", 0);
	dbf_for_each_entry(entry, &lines) {
		dbf_log_unpack(view->log, entry, &record);
		if (dbf_filter_admits(filter, view->log, entry))
			dbf_add_view_lines(&text, &record);
	}
	dbf_store_free(&lines);
	dbf_allocated(dbf_log_state(view->log)->source, !text.failed);
	return text;
}

int dbf_save_query(struct dbf_source *source, const struct dbf_query *query,
		   FILE *out, struct dbf_error *err)
{
	struct dbf_query own = *query;
	struct dbf_feeds feeds = { .source = source, .query = &own };
	struct dbf_filter filter = { 0 };
	struct dbf_selection part = { takes,
				      own.since || own.until ? cut_view : NULL,
				      &filter };

	if (own.level != DBF_UNSET || own.cpu != DBF_UNSET ||
	    own.area != DBF_UNSET || own.pid != DBF_UNSET ||
	    own.tail != DBF_UNSET || own.exceptions != DBF_UNSET ||
	    own.contexts || own.callers.count || own.where || own.grep ||
	    own.view || own.position)
		return dbf_fail_as(
			err, DBF_ERR_USAGE,
			"a saved file can be narrowed only by log and by time");
	own.incidents = true;
	/* A source without the kernel's messages can be saved all the same. */
	own.dmesg &= dbf_has_messages(source);
	if (!dbf_query_check_globs(&own, source, source->error) &&
	    !dbf_feeds_fill(&feeds) && !dbf_filter_init(&filter, &feeds))
		dbf_save_part(source, &part, out, source->error);
	dbf_feeds_free(&feeds);
	return dbf_take_error(source, err);
}
