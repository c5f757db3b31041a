// SPDX-License-Identifier: GPL-2.0-or-later
#include <string.h>

#include "dbf/cli.h"
#include "util/escape.h"
#include "util/times.h"

static const char help[] =
	"Usage: dbf status [OPTION...]\n"
	"Say which kernel the logs are from, and whether, why and when logging stopped.\n"
	"\n" CLI_FROM_HELP "  --format NAME     text or json\n"
	"\n"
	"Examples:\n"
	"  dbf status\n"
	"  dbf status --from vmcore\n";

static size_t count_logs(const struct dbf_source *source)
{
	size_t count = 0;

	while (dbf_log_at(source, count))
		count++;
	return count;
}

static void print_line(const char *label, const char *value)
{
	if (!value)
		return;
	printf("%-16s", label);
	dbf_terminal_text(stdout, value, strlen(value));
	putchar('\n');
}

static void print_time(const char *label, int64_t time)
{
	char text[DBF_TIME_SIZE];

	dbf_format_time(text, time);
	print_line(label, time ? text : NULL);
}

static const char *choose(int flag, const char *yes, const char *no)
{
	if (flag == DBF_UNKNOWN)
		return NULL;
	return flag ? yes : no;
}

static void print_text(const struct dbf_info *info, size_t logs)
{
	print_line("source:", info->name);
	print_line("kind:", info->kind);
	print_line("kernel:", info->release);
	print_line("architecture:", info->arch);
	if (info->format_version)
		printf("%-16s%d\n", "format version:", info->format_version);
	print_time("booted:", info->boot_time);
	printf("%-16s%zu\n", "logs:", logs);
	print_line("logging:", choose(info->active, "active", "stopped"));
	print_line("stopped by:", info->stop_reason);
	print_time("stopped at:", info->stop_time);
	print_line("stoppable:", choose(info->stoppable, "yes", "no"));
}

static void print_json(const struct dbf_info *info, size_t logs)
{
	fputs("{\"source\":", stdout);
	dbf_json_string(stdout, info->name, strlen(info->name));
	cli_json_string("kind", info->kind);
	cli_json_string("release", info->release);
	cli_json_string("arch", info->arch);
	cli_json_number("format_version", info->format_version ?
						  info->format_version :
						  DBF_UNKNOWN);
	cli_json_time("boot_time", info->boot_time);
	cli_json_number("logs", (int64_t)logs);
	cli_json_flag("active", info->active);
	cli_json_string("stop_reason", info->stop_reason);
	cli_json_time("stop_time", info->stop_time);
	cli_json_flag("stoppable", info->stoppable);
	puts("}");
}

int cmd_status(int argc, char **argv)
{
	struct cli_report report = cli_report_options(argc, argv, help);
	struct dbf_source *source;
	struct dbf_error err;

	if (optind < argc)
		return cli_usage(
			argv[0],
			"'%s' is one argument too many: a source is named with --from",
			argv[optind]);
	source = cli_open(report.from, &err);
	if (!source)
		return cli_error(&err);
	if (report.json)
		print_json(dbf_source_info(source), count_logs(source));
	else
		print_text(dbf_source_info(source), count_logs(source));
	return cli_close(source, 0);
}
