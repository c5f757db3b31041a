// SPDX-License-Identifier: GPL-2.0-or-later
/* The dbf command: the table of its subcommands. */
#include <signal.h>

#include "dbf/cli.h"

const char program_name[] = "dbf";

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{ "list", cmd_list, "list the logs, with their sizes and losses" },
	{ "show", cmd_show, "print entries, merged by time" },
	{ "status", cmd_status, "say whether, why and when logging stopped" },
	{ "incidents", cmd_incidents, "list the saved incidents and dumps" },
	{ "collect", cmd_collect, "save and announce new incidents" },
	{ "extract", cmd_extract, "write any source as a tree of views" },
	{ "save", cmd_save, "write any source as one small file" },
	{ "record", cmd_record, "record drivers that know nothing of dbf" },
	{ "level", cmd_level, "print or set the level of logs" },
	{ "pages", cmd_pages, "print or set the size of logs" },
	{ "flush", cmd_flush, "empty logs" },
	{ "discard", cmd_discard, "free logs that their drivers have closed" },
	{ "keep-first", cmd_mode, "keep the area of a log's first exception" },
	{ "per-cpu", cmd_mode, "give a log rings per CPU" },
	{ "stop", cmd_switch, "stop all logging, or single logs" },
	{ "start", cmd_switch, "start it again" },
	{ "persist", cmd_persist,
	  "print the command line for logs that survive a reset" },
	{ "timeline", cmd_timeline, "put several clocks on one time axis" },
	{ "mark", cmd_mark, "write a marker for a timeline" },
};

static const char examples[] =
	"\n"
	"Examples:\n"
	"  dbf record xhci_hcd usbcore         keep these drivers' debug messages\n"
	"  dbf show 'qeth*' --since 5min       this system's recent entries\n"
	"  dbf level 'qeth*' 6                 log everything from now on\n"
	"  dbf show --incident last -k         what led to the last failure\n"
	"  dbf show --from vmcore -k -n 80     the last words, and then the oops\n"
	"  dbf show --previous                 what the last boot logged\n"
	"  dbf show --from dbginfo.tgz         a support archive, or a pasted log\n"
	"  dbf save logs.dbf                   one small file to send\n"
	"\n"
	"`dbf COMMAND --help` says more. Exit status: 0 success, 1 failure, 2 usage,\n"
	"3 a source that is damaged or partly unreadable.\n";

static void print_help(FILE *out)
{
	fputs("Usage: dbf COMMAND [OPTION...] [ARGUMENT...]\n"
	      "Read and control the logs of dbf and s390dbf.\n\nCommands:\n",
	      out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "  %-11s %s\n", commands[i].name,
			commands[i].summary);
	fputs(examples, out);
}

static int run(int argc, char **argv)
{
	if (!strcmp(argv[0], "help") && argc > 1) {
		argv[0] = argv[1];
		argv[1] = "--help";
	}
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(argv[0], commands[i].name))
			return commands[i].run(argc, argv);
	if (!strcmp(argv[0], "--version") || !strcmp(argv[0], "-V"))
		printf("dbf %s\n", dbf_version());
	else if (!strcmp(argv[0], "--help") || !strcmp(argv[0], "-h") ||
		 !strcmp(argv[0], "help"))
		print_help(stdout);
	else
		cli_usage("unknown command %s", argv[0]);
	return 0;
}

int main(int argc, char **argv)
{
	/* Failed writes are seen where they happen, and end in cli_finish(). */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	/* If this came to us ignored, no step or hook could be waited for. */
	signal(SIGCHLD, SIG_DFL);
	setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
	if (argc < 2) {
		print_help(stderr);
		return EXIT_USAGE;
	}
	return cli_finish(run(argc - 1, argv + 1));
}
