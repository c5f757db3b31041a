// SPDX-License-Identifier: GPL-2.0
/* dbf-cstate: does the CPU governor make a benchmark unstable? */
#define _GNU_SOURCE
#include <stdlib.h>
#include <string.h>

#include "lib/libdbf.h"
#include "util/times.h"
#include "commands.h"
#include "run.h"

const char program_name[] = "dbf-cstate";

const char help[] =
	"Usage: dbf-cstate record --id NAME [OPTION...] -- COMMAND...\n"
	"       dbf-cstate import [OPTION...] TRACE | --from SOURCE\n"
	"       dbf-cstate compare [OPTION...] RUNS.csv\n"
	"\n"
	"Does the CPU governor make a benchmark unstable?\n"
	"\n"
	"record: run a benchmark and append its row (needs root and dbf_cstate.ko)\n"
	"  --id NAME          the benchmark's name\n"
	"  -o, --output FILE  the table (default: runs.csv)\n"
	"  --governors A,B    run under A and then B; the governor is restored after\n"
	"  --pairs N          do so N times (default: 1)\n"
	"  --from SOURCE      where the log is (default: this system's debugfs)\n"
	"  --sysfs DIR        where sysfs is (default: /sys)\n"
	"\n"
	"import: print the row of a trace.dat, or of ftrace or bpftrace text\n"
	"  --from SOURCE      read dbf_cstate.ko's log from a dbf source instead\n"
	"  --governor NAME    (default: from a marker governor=NAME in the trace)\n"
	"  --metric SECONDS   (default: from the first event to the last)\n"
	"  --time DATE        (default: when the trace was written)\n"
	"  --states A,B,...   names for the idle states 0, 1, ... (default: C0,C1,...)\n"
	"  --id NAME          the benchmark's name\n"
	"  -o, --output FILE  also append the row to this table\n"
	"\n"
	"compare: outlier rates by governor, the first against the second\n"
	"  --id NAME          only this benchmark's runs\n"
	"  --governors A,B    A against B\n"
	"  --deep STATE,...   the states that count as deep (default: the deepest)\n"
	"  --seed N           for the bootstrap (default: 1)\n"
	"  --plot FILE.svg    draw the runs and the intervals\n"
	"\n"
	"All take --format text|json.\n"
	"\n"
	"Examples:\n"
	"  dbf-cstate record --id gzip --pairs 60 --governors powersave,performance \\\n"
	"      -- gzip -t big.gz\n"
	"  dbf-cstate import --governor powersave -o runs.csv trace.dat\n"
	"  dbf-cstate compare --plot runs.svg runs.csv\n";

static const struct {
	const char *name;
	int (*run)(int argc, char **argv);
} commands[] = {
	{ "compare", cmd_compare },
	{ "import", cmd_import },
	{ "record", cmd_record },
};

unsigned long option_number(const char *option, const char *text,
			    unsigned long min, unsigned long max)
{
	uint64_t value;

	if (!dbf_parse_count(text, max, &value) || value < min)
		cli_usage("%s takes a number from %lu to %lu, not '%s'", option,
			  min, max, text);
	return value;
}

bool option_is_json(const char *format)
{
	if (strcmp(format, "json") != 0 && strcmp(format, "text") != 0)
		cli_usage("--format takes text or json, not '%s'", format);
	return !strcmp(format, "json");
}

const char *option_source(const char *earlier, const char *path)
{
	if (earlier)
		cli_usage("a run comes from one source: give --from once");
	return path;
}

char *option_name(const char *option, char *name)
{
	if (!run_name_is_valid(name))
		cli_usage(
			"%s: '%s' is no name (a letter or digit, then also . _ - + / :)",
			option, name);
	return name;
}

size_t option_names(const char *option, char *list, const char **names,
		    size_t max)
{
	size_t count = 0;

	while (list) {
		char *name = option_name(option, strsep(&list, ","));

		if (count == max)
			cli_usage("%s takes at most %zu names", option, max);
		for (size_t i = 0; i < count; i++)
			if (!strcasecmp(names[i], name))
				cli_usage("%s names %s twice", option, name);
		names[count++] = name;
	}
	return count;
}

void option_governors(char *list, const char *names[2])
{
	if (option_names("--governors", list, names, 2) != 2)
		cli_usage(
			"--governors takes two, such as powersave,performance");
}

int main(int argc, char **argv)
{
	if (argc < 2)
		cli_usage("give a command: record, import or compare");
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h")) {
		fputs(help, stdout);
		return cli_finish(EXIT_SUCCESS);
	}
	if (!strcmp(argv[1], "--version")) {
		printf("dbf-cstate %s\n", dbf_version());
		return cli_finish(EXIT_SUCCESS);
	}
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(argv[1], commands[i].name))
			return cli_finish(commands[i].run(argc - 1, argv + 1));
	cli_usage("no command '%s': there are record, import and compare",
		  argv[1]);
}
