// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf list`: a row for each log. */
#include <inttypes.h>

#include "dbf/cli.h"
#include "dbf/story.h"
#include "lib/live/live.h"
#include "lib/query/query.h"
#include "cli/escape.h"
#include "util/times.h"

static const char help[] =
	"Usage: dbf list [OPTION...] [LOG-GLOB...]\n"
	"List each log's level, geometry, entries, loss, time span and views.\n"
	"A ? stands for what the source does not tell.\n"
	"\n" CLI_SOURCE_HELP
	"  --format NAME     text, or json with all counters\n"
	"\n"
	"Examples:\n"
	"  dbf list\n"
	"  dbf list --from vmcore 'zfcp*'\n";

#define CLOSED " (closed)"

static void print_number(int width, int64_t value)
{
	if (value < 0)
		printf(" %*s", width, "?");
	else
		printf(" %*" PRId64, width, value);
}

static void print_time(const struct dbf_log *log, int64_t time)
{
	char text[DBF_TIME_SIZE];

	dbf_format_time(text, time);
	if (log->entries)
		printf(" %.19sZ", text);
	else
		printf(" %-20s", "-");
}

static int name_width(const struct dbf_log *log)
{
	return (int)(strlen(log->name) + (log->closed ? strlen(CLOSED) : 0));
}

static void print_note(bool applies, const char *text, int *count)
{
	if (applies)
		printf("%s%s", (*count)++ ? ", " : " (", text);
}

static void print_notes(const struct dbf_log *log)
{
	char kept[32], rings[48];
	int count = 0;

	snprintf(kept, sizeof(kept), "area %d kept", log->kept_area);
	snprintf(rings, sizeof(rings), "%s%d rings per area",
		 log->per_cpu ? "per-cpu: " : "", log->rings);
	print_note(log->stopped, "stopped", &count);
	print_note(log->keep_first, "keep-first", &count);
	print_note(log->kept_area >= 0, kept, &count);
	print_note(log->rings > 1, rings, &count);
	print_note(log->rings <= 1 && log->per_cpu, "per-cpu", &count);
	print_note(log->persistent, "survives a reset", &count);
	puts(count ? ")" : "");
}

static void print_row(const struct dbf_log *log, int width)
{
	dbf_terminal_text(stdout, log->name, strlen(log->name));
	printf("%s%*s", log->closed ? CLOSED : "", width - name_width(log), "");
	if (log->level == -1)
		printf(" %5s", "off");
	else
		print_number(5, log->level);
	print_number(5, log->areas);
	print_number(5, log->pages);
	print_number(4, log->buf_size);
	print_number(7, log->entries);
	print_number(7, log->lost);
	print_time(log, log->first_time);
	print_time(log, log->last_time);
	for (size_t i = 0; log->views[i]; i++) {
		putchar(i ? ',' : ' ');
		dbf_terminal_text(stdout, log->views[i], strlen(log->views[i]));
	}
	fputs(log->views[0] ? "" : " -", stdout);
	print_notes(log);
}

static void print_object(const struct dbf_log *log)
{
	fputs("{\"log\":", stdout);
	dbf_json_string(stdout, log->name, strlen(log->name));
	cli_json_number("level", log->level);
	cli_json_number("areas", log->areas);
	cli_json_number("pages", log->pages);
	cli_json_number("buf_size", log->buf_size);
	fputs(",\"views\":[", stdout);
	for (size_t i = 0; log->views[i]; i++) {
		fputs(i ? "," : "", stdout);
		dbf_json_string(stdout, log->views[i], strlen(log->views[i]));
	}
	putchar(']');
	cli_json_flag("closed", log->closed);
	cli_json_number("entries", log->entries);
	cli_json_time("first", log->first_time);
	cli_json_time("last", log->last_time);
	cli_json_number("lost", log->lost);
	cli_json_number("written", log->written);
	cli_json_number("overwritten", log->overwritten);
	cli_json_number("dropped", log->dropped);
	cli_json_number("cut", log->cut);
	/* Logs of format 1, of s390dbf and from text have none of these. */
	if (log->rings != DBF_UNKNOWN) {
		cli_json_number("rings", log->rings);
		cli_json_number("kept_area", log->kept_area < 0 ?
						     DBF_UNKNOWN :
						     log->kept_area);
		cli_json_flag("stopped", log->stopped);
		cli_json_flag("keep_first", log->keep_first);
		cli_json_flag("per_cpu", log->per_cpu);
		cli_json_flag("pid", log->has_pid);
		cli_json_flag("persistent", log->persistent);
	}
	puts("}");
}

static int list_logs(struct dbf_source *source, const struct dbf_query *query,
		     bool json, struct dbf_error *err)
{
	const struct dbf_log *log;
	int width = 3;

	if (dbf_query_check_globs(query, source, err))
		return -1;
	for (size_t i = 0; (log = dbf_log_at(source, i)); i++) {
		if (!dbf_query_chooses(query, log))
			continue;
		if (dbf_load_log(source, log, err))
			return -1;
		if (name_width(log) > width)
			width = name_width(log);
	}
	if (!json)
		printf("%-*s LEVEL AREAS PAGES SIZE ENTRIES    LOST %-20s %-20s VIEWS\n",
		       width, "LOG", "FIRST", "LAST");
	for (size_t i = 0; (log = dbf_log_at(source, i)); i++) {
		if (dbf_query_chooses(query, log) && json)
			print_object(log);
		else if (dbf_query_chooses(query, log))
			print_row(log, width);
	}
	return 0;
}

static void warn_of_state(struct dbf_source *source)
{
	const struct dbf_info *info = dbf_source_info(source);
	struct dbf_buf end = { 0 };

	story_warn_parts(source);
	story_warn_shortages(info->shortages);
	story_of_end(&end, source);
	if (end.size)
		cli_warn("%s%s", end.data,
			 dbf_live_sysctls(source) ?
				 " (`dbf start` starts it again)" :
				 "");
	dbf_buf_free(&end);
}

int cmd_list(int argc, char **argv)
{
	struct cli_source from = { 0 };
	bool json = cli_report_options(argc, argv, help, &from);
	struct dbf_source *source = NULL;
	struct dbf_error err;
	struct dbf_query *query = cli_globs(argv + optind, argc - optind, &err);
	int status = 0;

	if (query)
		source = cli_open_source(&from, &err);
	if (!source || list_logs(source, query, json, &err))
		status = cli_error(&err);
	else
		warn_of_state(source);
	dbf_query_free(query);
	return cli_close(source, status);
}
