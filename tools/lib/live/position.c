// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * How far a follower of the running system has come, as lines of text:
 *
 *	position LOAD_TIME	of dbf.ko
 *	open ID NAME		a log; "done" for one that is closed and was read
 *	ring KEY SLOT		the next slot in a ring of that log
 *	text TIME NAME		the newest entry of a log that is read from views
 *	end
 */
#include "lib/live/position.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/live/live.h"
#include "lib/live/scan.h"
#include "util/times.h"

static int check_source(const struct dbf_source *source, struct dbf_error *err)
{
	if (source->following && dbf_source_is_live(source))
		return 0;
	return dbf_fail_as(
		err, DBF_ERR_USAGE,
		"%s: only a follower of the running system has a position",
		source->info.name);
}

static void add_log(struct dbf_buf *text, const struct dbf_log *log,
		    int64_t load_time)
{
	const struct live_log *own = own_part(log);

	if (dbf_log_is_text(log)) {
		dbf_buf_printf(text, "text %" PRIu64 " %s\n",
			       (uint64_t)dbf_log_state(log)->follow.newest,
			       log->name);
		return;
	}
	/* One that the query has never chosen has not been read. */
	if (own->load_time != load_time ||
	    (log->entries == DBF_UNKNOWN && !own->records.resumed))
		return;
	dbf_buf_printf(text, "%s %s %s\n", own->finished ? "done" : "open",
		       own->id, log->name);
	for (size_t i = 0; i < own->records.cursors.count; i++)
		dbf_buf_printf(text, "ring %" PRIu64 " %" PRIu64 "\n",
			       own->records.cursors.items[i].number,
			       own->records.cursors.items[i].count);
}

char *dbf_position_get(const struct dbf_source *source, struct dbf_error *err)
{
	const struct live *live = source->private;
	struct dbf_buf text = { 0 };

	if (check_source(source, err))
		return NULL;
	dbf_buf_printf(&text, "position %" PRIu64 " \n",
		       (uint64_t)live->load_time);
	for (size_t i = 0; i < source->nr_logs; i++)
		add_log(&text, source->logs[i], live->load_time);
	dbf_buf_printf(&text, "end\n");
	if (!text.failed)
		return text.data;
	dbf_buf_free(&text);
	dbf_fail_memory(err);
	return NULL;
}

/* The logs of a source, by the id or else the name that a position has for each. */
struct resumption {
	struct dbf_source *source; /* NULL if the text is only checked */
	struct dbf_names logs;
	bool same_loading;
	struct live_log *own; /* that the rings belong to, if any */
};

static int index_logs(struct resumption *to, struct dbf_error *err)
{
	for (size_t i = 0; to->source && i < to->source->nr_logs; i++) {
		struct dbf_log *log = to->source->logs[i];
		const struct live_log *own = own_part(log);

		/* It may yet turn out that only its views can be read. */
		for (int by_id = 0; by_id <= (own != NULL); by_id++) {
			const char *key = by_id ? own->id : log->name;
			long index = dbf_names_add(&to->logs, (uint64_t)by_id,
						   key, strlen(key));

			if (index < 0)
				return dbf_fail_memory(err);
			if (by_id || !log->closed)
				to->logs.items[index].value = log;
		}
	}
	return 0;
}

static struct dbf_log *find(const struct resumption *to, bool by_id,
			    const char *key)
{
	long index = dbf_names_find(&to->logs, by_id, key, strlen(key));

	return to->logs.items && index >= 0 ? to->logs.items[index].value :
					      NULL;
}

static int resume_log(struct resumption *to, bool done, const char *id,
		      const char *name, struct dbf_error *err)
{
	struct dbf_log *log = to->same_loading ? find(to, true, id) : NULL;

	to->own = log ? own_part(log) : NULL;
	if (to->own) {
		to->own->records.resumed = true;
		return 0;
	}
	if (done || !to->same_loading || *id == '.')
		return 0;
	/* Nobody knows what it logged before it went. */
	log = dbf_live_add_log(to->source, name, id, err);
	if (!log)
		return -1;
	log->closed = true;
	own_part(log)->finished = true;
	own_part(log)->missed = true;
	return 0;
}

/* Returns 1 for a line that makes sense, 0 for another, and -1 on failure. */
static int take_line(struct resumption *to, char *line, struct dbf_error *err)
{
	char *word = strchr(line, ' '),
	     *rest = word ? strchr(word + 1, ' ') : NULL;
	uint64_t number, slot;
	struct dbf_log *log;
	long index;

	if (!rest)
		return 0;
	*word++ = *rest++ = '\0';
	if (!strcmp(line, "open") || !strcmp(line, "done"))
		return resume_log(to, *line == 'd', word, rest, err) ? -1 : 1;
	if (!dbf_parse_count(word, UINT64_MAX, &number))
		return 0;
	if (!strcmp(line, "position")) {
		to->same_loading =
			to->source &&
			number == (uint64_t)((struct live *)to->source->private)
					  ->load_time;
		return 1;
	}
	if (!strcmp(line, "text")) {
		log = find(to, false, rest);
		if (log) {
			dbf_log_state(log)->follow.newest = (int64_t)number;
			dbf_log_state(log)->follow.resumed = true;
		}
		return 1;
	}
	if (strcmp(line, "ring") != 0 ||
	    !dbf_parse_count(rest, UINT64_MAX, &slot))
		return 0;
	if (!to->own)
		return 1;
	index = dbf_names_add(&to->own->records.cursors, number, NULL, 0);
	if (index < 0)
		return dbf_fail_memory(err);
	to->own->records.cursors.items[index].count = slot;
	return 1;
}

int dbf_position_set(struct dbf_source *source, const char *text,
		     struct dbf_error *err)
{
	struct resumption to = { .source = source };
	char *copy, *line, *end;
	int ret = !strncmp(text, "position ", strlen("position "));

	if (source && check_source(source, err))
		return -1;
	if (!*text)
		return 0;
	line = copy = strdup(text);
	if (!copy || index_logs(&to, err))
		ret = dbf_fail_memory(err);
	for (;
	     ret > 0 && strcmp(line, "end\n") != 0 && strcmp(line, "end") != 0;
	     line = end + 1) {
		end = strchr(line, '\n');
		if (!end) {
			ret = 0;
			break;
		}
		*end = '\0';
		ret = take_line(&to, line, err);
	}
	free(copy);
	dbf_names_free(&to.logs);
	if (source)
		dbf_source_sort(source);
	if (!ret)
		return dbf_fail_as(
			err, DBF_ERR_USAGE,
			"position: this is no position of a follower, or only a part of one");
	return ret < 0 ? -1 : 0;
}
