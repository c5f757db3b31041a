// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf list`: a row for each log. */
#include "dbf/output/output.h"
#include "dbf/record/modules.h"
#include "dbf/story.h"
#include "dbf/table.h"
#include "lib/query/query.h"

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

static void add_span(const struct dbf_log *log)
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
	table_add(log->entries && span >= 0 ? "%.0f%s" : "-",
		  span / units[i].seconds, units[i].name);
}

static void add_notes(const struct dbf_log *log)
{
	char *notes = NULL;

	if (log->stopped)
		xappend(&notes, ", stopped");
	if (log->sites >= 0)
		xappend(&notes, ", %d site%s", log->sites,
			log->sites == 1 ? "" : "s");
	if (log->payload)
		xappend(&notes, ", +payload: may hold secrets");
	if (log->keep_first)
		xappend(&notes, ", keep-first");
	if (log->kept_area >= 0)
		xappend(&notes, ", area %d kept", log->kept_area);
	if (log->per_cpu)
		xappend(&notes, ", per-cpu");
	if (log->rings > 1)
		xappend(&notes, "%s %d rings per area",
			log->per_cpu ? ":" : ",", log->rings);
	if (log->persistent)
		xappend(&notes, ", survives a reset");
	table_add("%s", notes ? notes + 2 : "");
}

static void add_row(const struct dbf_log *log)
{
	char *views = NULL;

	table_add("%s%s", log->name, log->closed ? " (closed)" : "");
	if (log->level == -1)
		table_add("off");
	else
		table_add_number(log->level);
	table_add_number(log->areas);
	table_add_number(log->pages);
	table_add_number(log->buf_size);
	table_add_number(log->entries);
	table_add_number(log->lost);
	table_add_bytes(log->bytes);
	add_span(log);
	table_add_time(log->entries ? log->first_time : 0);
	table_add_time(log->entries ? log->last_time : 0);
	for (size_t i = 0; log->views[i]; i++)
		xappend(&views, ",%s", log->views[i]);
	table_add("%s", views ? views + 1 : "-");
	add_notes(log);
}

static void print_object(const struct dbf_log *log)
{
	fputs("{\"log\":", stdout);
	cli_json_string(NULL, log->name);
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

static void list_logs(struct dbf_source *source, const struct dbf_query *query,
		      bool json)
{
	const struct dbf_log *log;

	cli_check(!dbf_query_check_globs(query, source, &cli_err));
	if (source->info.running)
		recorder_count_sites(source);
	table_start(columns, ARRAY_SIZE(columns));
	for (size_t i = 0; (log = dbf_log_at(source, i)); i++) {
		if (!dbf_query_chooses(query, log))
			continue;
		cli_check(!dbf_load_log(source, log, &cli_err));
		if (json)
			print_object(log);
		else
			add_row(log);
	}
	if (!json)
		table_print();
}

int cmd_list(int argc, char **argv)
{
	static const struct option options[] = {
		CLI_SOURCE_OPTIONS,
		{ "format", required_argument, NULL, 'O' },
		{ 0 },
	};
	struct dbf_query *query = cli_query();
	struct dbf_source *source;
	bool json = false;
	const char *end;

	while (cli_source_option(argc, argv, "", options, help) >= 0)
		json = cli_is_json();
	while (optind < argc)
		cli_query_set(query, "name", argv[optind++]);
	source = cli_open();
	list_logs(source, query, json);
	story_warn_parts(source);
	story_warn_shortages(source->info.shortages);
	end = story_of_end(source);
	if (end)
		cli_warn("%s%s", end,
			 source->sysctls ? " (`dbf start` starts it again)" :
					   "");
	return cli_damage(source);
}
