// SPDX-License-Identifier: GPL-2.0
/* Reads power events from the log of dbf_cstate.ko, through libdbf. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "lib/libdbf.h"
#include "cli/program.h"
#include "capture.h"

#define LOG_NAME "cstate"
#define LOG_LEVEL 3

struct log_reader {
	struct capture *capture;
	uint64_t needed_from;
	uint64_t previous; /* the time of the last entry */
	bool after_gap;
	bool malformed;
};

static struct dbf_source *open_source(const char *path)
{
	struct dbf_options options = cli_open_options();
	struct dbf_error error;
	struct dbf_source *source = dbf_open(path, &options, &error);

	if (!source)
		exit(cli_error(&error));
	return source;
}

/* A pasted log is named after its file, so the only log of a text will do. */
static const struct dbf_log *find_log(struct dbf_source *source)
{
	const struct dbf_info *info = dbf_source_info(source);
	const struct dbf_log *log;

	for (size_t i = 0; (log = dbf_log_at(source, i)); i++)
		if (!strcmp(log->name, LOG_NAME) && !log->closed)
			return log;
	log = dbf_log_at(source, 0);
	if (!log || dbf_log_at(source, 1) || strcmp(info->kind, "text") != 0)
		errx(EXIT_FAILURE,
		     "%s: no log called " LOG_NAME " (load dbf_cstate.ko)",
		     info->name);
	return log;
}

/* NULL, or why the log takes no events now. */
static const char *why_not_recording(struct dbf_source *source,
				     const struct dbf_log *log)
{
	if (dbf_source_info(source)->active == 0)
		return "logging is stopped (run: dbf start)";
	if (log->level != DBF_UNKNOWN && log->level < LOG_LEVEL)
		return "its level is too low (run: dbf level " LOG_NAME " 3)";
	if (log->pages == 0)
		return "it has no pages (run: dbf pages " LOG_NAME " 1024)";
	return NULL;
}

void trace_check_log(const char *path)
{
	struct dbf_source *source = open_source(path);
	const char *fault = why_not_recording(source, find_log(source));

	if (fault)
		errx(EXIT_FAILURE, "the log " LOG_NAME " records nothing: %s",
		     fault);
	dbf_close(source);
}

/* What is missing lies between the last entry and the time @next. */
static void close_gap(struct log_reader *reader, uint64_t next)
{
	if (reader->after_gap && next >= reader->needed_from &&
	    reader->previous <= reader->capture->until)
		reader->capture->lost = true;
	reader->after_gap = false;
	reader->previous = next;
}

static void take_record(struct log_reader *reader,
			const struct dbf_record *record)
{
	uint64_t time = (uint64_t)record->time;
	const char *fault;

	if (record->kind == DBF_RECORD_GAP)
		reader->after_gap = true;
	if (record->kind != DBF_RECORD_TEXT)
		return;
	close_gap(reader, time);
	/* Earlier runs are none of this one's business, nor are their faults. */
	if (time < reader->needed_from)
		return;
	fault = capture_text(reader->capture, time, record->data);
	if (fault && !reader->malformed)
		warnx(LOG_NAME ": %s", fault);
	reader->malformed |= fault != NULL;
}

static void read_records(struct dbf_source *source, struct log_reader *reader)
{
	struct dbf_error error;
	struct dbf_query *query = dbf_query_new(&error);
	struct dbf_reader *records = NULL;
	const struct dbf_record *record;
	int more = -1;

	if (query && (!dbf_log_at(source, 1) ||
		      !dbf_query_set(query, "log", LOG_NAME, &error)))
		records = dbf_read(source, query, &error);
	while (records && (more = dbf_next(records, &record, &error)) > 0)
		take_record(reader, record);
	if (more < 0)
		exit(cli_error(&error));
	dbf_reader_free(records);
	dbf_query_free(query);
}

/* Neither a flush nor a stop leaves a gap, but either cuts a run short. */
static bool misses_an_end(struct dbf_source *source, const struct dbf_log *log,
			  const struct capture *capture)
{
	bool flushed =
		log->written > log->entries + log->lost &&
		(!log->entries || (uint64_t)log->first_time > capture->from);

	return capture->until != UINT64_MAX &&
	       (flushed || why_not_recording(source, log));
}

bool trace_read_log(struct capture *capture, const char *path,
		    uint64_t needed_from)
{
	struct log_reader reader = { capture, .needed_from = needed_from };
	struct dbf_source *source = open_source(path);
	const struct dbf_log *log = find_log(source);
	bool damaged;

	read_records(source, &reader);
	close_gap(&reader, UINT64_MAX);
	damaged = reader.malformed || dbf_source_info(source)->damaged;
	if (damaged || misses_an_end(source, log, capture))
		capture->lost = true;
	dbf_close(source);
	return !damaged;
}
