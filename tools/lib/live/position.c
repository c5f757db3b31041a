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
#include "lib/live/live.h"

#include <inttypes.h>
#include <regex.h>
#include <stdlib.h>

#include "lib/live/scan.h"

#define SYNTAX \
	"^position [0-9]+ \n((open|done) [^ \n]+ [^\n]*\n|text [0-9]+ [^\n]*\n|ring [0-9]+ [0-9]+\n)*end\n?$"

static int check_source(const struct dbf_source *source)
{
	if (source->following && source->sysctls)
		return 0;
	return dbf_refuse_as(
		source, DBF_ERR_USAGE, 0,
		"only a follower of the running system has a position");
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

char *dbf_position_get(const struct dbf_source *source)
{
	const struct live *live = source->private;
	struct dbf_buf text = { 0 };

	if (check_source(source))
		return NULL;
	dbf_buf_printf(&text, "position %" PRIu64 " \n",
		       (uint64_t)live->load_time);
	for (size_t i = 0; i < source->nr_logs; i++)
		add_log(&text, source->logs[i], live->load_time);
	dbf_buf_printf(&text, "end\n");
	if (!text.failed)
		return text.data;
	dbf_buf_free(&text);
	dbf_fail_memory(source->error);
	return NULL;
}

int dbf_position_check(const char *text, struct dbf_error *err)
{
	regex_t syntax;
	bool valid;

	if (regcomp(&syntax, SYNTAX, REG_EXTENDED | REG_NOSUB))
		return dbf_fail_memory(err);
	valid = !*text || !regexec(&syntax, text, 0, NULL, 0);
	regfree(&syntax);
	if (!valid)
		return dbf_fail_as(
			err, DBF_ERR_USAGE,
			"position: this is no position of a follower, or only a part of one");
	return 0;
}

/* Returns the log that the following rings belong to, or NULL. */
static struct live_log *resume_log(struct dbf_source *source, bool done,
				   const char *id, const char *name)
{
	struct dbf_log *log = dbf_live_find_log(source->private, id);

	if (log) {
		own_part(log)->records.resumed = true;
		return own_part(log);
	}
	/* Nobody knows what it logged before it went. */
	log = done || *id == '.' ? NULL : dbf_live_add_log(source, name, id);
	if (log)
		log->closed = own_part(log)->finished = own_part(log)->missed =
			true;
	return NULL;
}

/* It may yet turn out that only a log's views can be read. */
static void resume_text(struct dbf_source *source, const char *name,
			uint64_t newest)
{
	for (size_t i = 0; i < source->nr_logs; i++) {
		struct dbf_log_state *state = dbf_log_state(source->logs[i]);

		if (!state->log.closed && !strcmp(state->log.name, name)) {
			state->follow.newest = (int64_t)newest;
			state->follow.resumed = true;
		}
	}
}

int dbf_position_set(struct dbf_source *source, const char *text)
{
	const struct live *live = source->private;
	struct live_log *own = NULL;
	bool same_loading = false;

	if (check_source(source))
		return -1;
	for (; strchr(text, ' '); text = strchr(text, '\n') + 1) {
		char line[PATH_MAX], word[PATH_MAX] = "", kind[9] = "";
		const char *rest;
		uint64_t number;
		int used = 0;

		snprintf(line, sizeof(line), "%.*s", (int)strcspn(text, "\n"),
			 text);
		sscanf(line, "%8s %[^ ]%*c%n", kind, word, &used);
		number = strtoull(word, NULL, 10);
		rest = line + used;
		if (!strcmp(kind, "position"))
			same_loading = number == (uint64_t)live->load_time;
		else if (!strcmp(kind, "text"))
			resume_text(source, rest, number);
		else if (strcmp(kind, "ring") != 0 && same_loading)
			own = resume_log(source, *kind == 'd', word, rest);
		else if (own)
			dbf_intern(source, &own->records.cursors, number, "")
				->count = strtoull(rest, NULL, 10);
	}
	dbf_source_sort(source);
	return source->error->code ? -1 : 0;
}
