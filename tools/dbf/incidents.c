// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf incidents`: a row for each incident on the disk. */
#include <inttypes.h>

#include "dbf/collect/catalogue.h"
#include "dbf/table.h"

static const char help[] =
	"Usage: dbf incidents [OPTION...] [DIR...]\n"
	"List the saved incidents in /var/lib/dbf and the dumps in /var/crash, or those in\n"
	"each DIR, oldest first. Every reading command opens one with --incident NUMBER.\n"
	"\n"
	"  --format NAME     text or json\n"
	"\n"
	"Examples:\n"
	"  dbf incidents\n"
	"  dbf show --incident last --dmesg\n"
	"  dbf incidents sosreport/var/lib/dbf\n";

static const struct table_column columns[] = {
	{ .title = "NUMBER", .right = true },
	{ .title = "TIME" },
	{ .title = "CAUSE", .cut = 44 },
	{ .title = "LOGS", .cut = 12, .drop = 1 },
	{ .title = "SIZE", .right = true },
};

/* A number opens only what is in the usual places. */
static void add_row(const struct catalogue_row *row, bool with_path)
{
	const char *more = row->dump ? row->dump : row->devcoredump;
	char *logs = xstrdup(*row->summary.logs ? row->summary.logs : "-\n");

	for (char *end = logs; (end = strchr(end, '\n')); end++)
		*end = end[1] ? ',' : '\0';
	with_path |= *row->number == 'd';
	table_add("%s", row->number);
	table_add_time(row->summary.time);
	table_add("%s", row->summary.cause);
	table_add("%s", logs);
	table_add_bytes(file_size(row->path));
	table_add("%s%s%s%s", with_path ? row->path : "",
		  with_path && more ? "; " : "",
		  row->dump ? "dump: " : (more ? "devcoredump: " : ""),
		  more ? more : "");
}

static void print_object(const struct catalogue_row *row)
{
	printf("{\"number\":\"%s\"", row->number);
	cli_json_time("time", row->summary.time);
	cli_json_string("cause", row->summary.cause);
	fputs(",\"logs\":[", stdout);
	for (const char *name = row->summary.logs; *name;) {
		size_t size = strcspn(name, "\n");

		fputs(name == row->summary.logs ? "" : ",", stdout);
		dbf_json_string(stdout, name, size);
		name += size + !!name[size];
	}
	putchar(']');
	cli_json_number("size", file_size(row->path));
	cli_json_string("path", row->path);
	cli_json_string("dump", row->dump);
	cli_json_string("devcoredump", row->devcoredump);
	puts("}");
}

static void warn_of_unsaved(void)
{
	struct dbf_source *source = dbf_open(NULL, NULL, NULL);

	if (source && dbf_source_info(source)->unsaved > 0)
		cli_warn("the running kernel has %" PRId64
			 " more, not yet saved (run `dbf collect`)",
			 dbf_source_info(source)->unsaved);
}

int cmd_incidents(int argc, char **argv)
{
	static const struct option options[] = {
		{ "format", required_argument, NULL, 'O' },
		{ 0 },
	};
	catalogue_t rows = { 0 };
	bool json = false;
	int status;

	while (cli_option(argc, argv, "", options, help) >= 0)
		json = cli_is_json();
	status = catalogue_read(&rows, argv + optind, argc - optind);
	table_start(columns, ARRAY_SIZE(columns));
	for (size_t i = 0; i < rows.count; i++) {
		if (json)
			print_object(&rows.at[i]);
		else
			add_row(&rows.at[i], optind < argc);
	}
	if (!json && rows.count)
		table_print();
	else if (!json && !status)
		puts("no incidents");
	if (optind == argc)
		warn_of_unsaved();
	return status;
}
