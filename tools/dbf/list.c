// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf list`: a row for each log. */
#include "dbf/output/output.h"
#include "dbf/story.h"
#include "dbf/table.h"
#include "lib/live/live.h"
#include "lib/query/query.h"
#include "cli/escape.h"

static const char help[] =
	"Usage: dbf list [OPTION...] [LOG...]\n"
	"List each log's level, geometry, entries, loss, memory, time span and views.\n"
	"A narrow terminal gets fewer columns. A ? stands for what the source does not\n"
	"tell. " CLI_LOG_HELP "\n" CLI_SOURCE_HELP
	"  --format NAME     text, or json with all counters\n"
	"\n"
	"Examples:\n"
	"  dbf list\n"
	"  dbf list --from vmcore 'zfcp*'\n";

static const struct table_column columns[] = {
	{ .title = "LOG" },
	{ .title = "LEVEL", .right = true },
	{ .title = "AREAS", .right = true, .drop = 5 },
	{ .title = "PAGES", .right = true, .drop = 4 },
	{ .title = "SIZE", .right = true, .drop = 2 },
	{ .title = "ENTRIES", .right = true },
	{ .title = "LOST", .right = true, .drop = 9 },
	{ .title = "MEMORY", .right = true, .drop = 8 },
	{ .title = "SPAN", .right = true, .drop = 7 },
	{ .title = "FIRST", .drop = 1 },
	{ .title = "LAST", .drop = 6 },
	{ .title = "VIEWS", .drop = 3 },
};

static void add_span(struct table *table, const struct dbf_log *log)
{
	static const struct {
		const char *name;
		double seconds;
	} units[] = { { "d", 86400 },
		      { "h", 3600 },
		      { "min", 60 },
		      { "s", 1 },
		      { "ms", 1e-3 } };
	double span = ((double)log->last_time - (double)log->first_time) / 1e9;
	size_t i = 0;

	while (i < ARRAY_SIZE(units) - 1 && span < 2 * units[i].seconds)
		i++;
	table_add(table, log->entries && span >= 0 ? "%.0f%s" : "-",
		  span / units[i].seconds, units[i].name);
}

static void add_word(struct dbf_buf *list, const char *comma, bool applies,
		     const char *word)
{
	if (applies)
		dbf_buf_printf(list, "%s%s", list->size ? comma : "", word);
}

static void add_notes(struct table *table, const struct dbf_log *log)
{
	char kept[32], rings[48], sites[32];
	struct dbf_buf notes = { 0 };

	snprintf(kept, sizeof(kept), "area %d kept", log->kept_area);
	snprintf(rings, sizeof(rings), "%s%d rings per area",
		 log->per_cpu ? "per-cpu: " : "", log->rings);
	snprintf(sites, sizeof(sites), "%d site%s", log->sites,
		 log->sites == 1 ? "" : "s");
	add_word(&notes, ", ", log->stopped, "stopped");
	add_word(&notes, ", ", log->sites >= 0, sites);
	add_word(&notes, ", ", log->payload, "+payload: may hold secrets");
	add_word(&notes, ", ", log->keep_first, "keep-first");
	add_word(&notes, ", ", log->kept_area >= 0, kept);
	add_word(&notes, ", ", log->rings > 1, rings);
	add_word(&notes, ", ", log->rings <= 1 && log->per_cpu, "per-cpu");
	add_word(&notes, ", ", log->persistent, "survives a reset");
	table_add(table, "%s", notes.size ? notes.data : "");
	dbf_buf_free(&notes);
}

static void add_row(struct table *table, const struct dbf_log *log)
{
	struct dbf_buf views = { 0 };

	table_add(table, "%s%s", log->name, log->closed ? " (closed)" : "");
	if (log->level == -1)
		table_add(table, "off");
	else
		table_add_number(table, log->level);
	table_add_number(table, log->areas);
	table_add_number(table, log->pages);
	table_add_number(table, log->buf_size);
	table_add_number(table, log->entries);
	table_add_number(table, log->lost);
	table_add_bytes(table, log->bytes);
	add_span(table, log);
	table_add_time(table, log->entries ? log->first_time : 0);
	table_add_time(table, log->entries ? log->last_time : 0);
	for (size_t i = 0; log->views[i]; i++)
		add_word(&views, ",", true, log->views[i]);
	table_add(table, "%s", views.size ? views.data : "-");
	dbf_buf_free(&views);
	add_notes(table, log);
}

static void print_object(const struct dbf_log *log)
{
	fputs("{\"log\":", stdout);
	dbf_json_string(stdout, log->name, strlen(log->name));
	cli_json_number("level", log->level);
	cli_json_number("areas", log->areas);
	cli_json_number("pages", log->pages);
	cli_json_number("buf_size", log->buf_size);
	fputs(",\"views\":", stdout);
	output_json_names(stdout, log->views);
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
		cli_json_flag("payload", log->payload);
		cli_json_number("sites", log->sites);
	}
	cli_json_number("bytes", log->bytes);
	puts("}");
}

static int list_logs(struct dbf_source *source, const struct dbf_query *query,
		     bool json, struct dbf_error *err)
{
	struct table table = { .columns = columns,
			       .nr_columns = ARRAY_SIZE(columns) };
	const struct dbf_log *log;

	if (dbf_query_check_globs(query, source, err))
		return -1;
	for (size_t i = 0; (log = dbf_log_at(source, i)); i++)
		if (dbf_query_chooses(query, log) &&
		    dbf_load_log(source, log, err))
			return -1;
	for (size_t i = 0; (log = dbf_log_at(source, i)); i++) {
		if (dbf_query_chooses(query, log) && json)
			print_object(log);
		else if (dbf_query_chooses(query, log))
			add_row(&table, log);
	}
	if (!json)
		table_finish(&table);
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
	static const struct option options[] = {
		CLI_SOURCE_OPTIONS,
		{ "format", required_argument, NULL, 'O' },
		{ 0 },
	};
	struct cli_source from = { 0 };
	struct dbf_source *source = NULL;
	struct dbf_query *query;
	struct dbf_error err;
	int letter, status = 0;
	bool json = false;

	while ((letter = cli_option(argc, argv, "", options, help)) >= 0)
		if (!cli_source_option(&from, argv[0], letter))
			json = cli_is_json(argv[0]);
	query = cli_query("name", argv + optind, argc - optind, &err);
	if (query)
		source = cli_open_source(&from, &err);
	if (!source || list_logs(source, query, json, &err))
		status = cli_error(&err);
	else
		warn_of_state(source);
	dbf_query_free(query);
	return cli_close(source, status);
}
