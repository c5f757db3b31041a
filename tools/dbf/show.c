// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf show`: its options. */

#include "dbf/listing.h"
#include "lib/query/query.h"

static const char help[] =
	"Usage: dbf show [OPTION...] [LOG...]\n"
	"Print the entries of the chosen logs, or of all, merged by time.\n" CLI_LOG_HELP
	"\n" CLI_SOURCE_HELP
	"  -k, --dmesg       merge in the kernel's own messages\n"
	"  --view NAME       hex_ascii, sprintf, fields, ascii, ebcdic, hex, or a driver's\n"
	"\n"
	"Filters:\n"
	"  --level N         only levels 0 to N\n"
	"  --cpu N           only this CPU\n"
	"  --area N          only this area\n"
	"  --context NAME    only task, softirq, hardirq or nmi\n"
	"  --pid N           only this task, in logs that keep the pid\n"
	"  --caller GLOB     only what such a function logged\n"
	"  --since TIME      2024-02-12, 2024-02-12T10:15:33 (UTC without an offset),\n"
	"  --until TIME        10:15, today, yesterday, seconds since 1970, or 5min ago\n"
	"  --where TEST      only records with such a field: queue=1, also != < <= > >= &\n"
	"  -g, --grep RE     only what matches this extended regular expression\n"
	"  -i, --ignore-case   match it in upper or lower case\n"
	"  -v, --invert-match  only what does not match it\n"
	"  -A, --after N     also the N entries after each match\n"
	"  -B, --before N    also the N entries before each match\n"
	"  -C, --around N    both\n"
	"  --exceptions[=N]  only exceptions, each with the N entries that led to it\n"
	"  -n, --tail N      only the last N entries\n"
	"\n"
	"Output:\n"
	"  -r, --reverse     newest first\n"
	"  -f, --follow      go on with new entries and new logs until interrupted\n"
	"  --wait            with --follow, wait until dbf.ko is loaded\n"
	"  --position FILE   go on where the last run with this file stopped\n"
	"  --clock NAME      real (UTC), local, or boot for times as dmesg prints them\n"
	"  --format NAME     text, short, s390dbf, json, csv, perfetto or journal\n"
	"  --color[=WHEN]    always, never or auto\n"
	"  --verbose         add each entry's context and pid, as a terminal gets them\n"
	"  --no-pager        do not page on a terminal\n"
	"\n"
	"Examples:\n"
	"  dbf show 'cio_*' --since 5min\n"
	"  dbf show nvme --since today --reverse --format short\n"
	"  dbf show --from vmcore --dmesg --tail 80\n"
	"  dbf show 'nvme*' --where kind=timeout -B 20\n"
	"  dbf show --follow --format json | jq -r .text\n";

static const struct option options[] = {
	CLI_SOURCE_OPTIONS,
	{ "format", required_argument, NULL, 'O' },
	{ "clock", required_argument, NULL, 'K' },
	{ "follow", no_argument, NULL, 'f' },
	{ "wait", no_argument, &listing.wait, 1 },
	{ "position", required_argument, NULL, 'S' },
	{ "color", optional_argument, NULL, 'L' },
	{ "verbose", no_argument, &output.verbose, 1 },
	{ "no-pager", no_argument, &listing.no_pager, 1 },
	{ "around", required_argument, NULL, 'C' },
	/* The rest are keys of a query. */
	{ "reverse", no_argument, NULL, 'r' },
	{ "dmesg", no_argument, NULL, 'k' },
	{ "view", required_argument, NULL, 'W' },
	{ "level", required_argument, NULL, 'l' },
	{ "cpu", required_argument, NULL, 'c' },
	{ "area", required_argument, NULL, 'a' },
	{ "context", required_argument, NULL, 'x' },
	{ "pid", required_argument, NULL, 'p' },
	{ "caller", required_argument, NULL, 'b' },
	{ "since", required_argument, NULL, 's' },
	{ "until", required_argument, NULL, 'u' },
	{ "where", required_argument, NULL, 'w' },
	{ "grep", required_argument, NULL, 'g' },
	{ "ignore-case", no_argument, NULL, 'i' },
	{ "invert-match", no_argument, NULL, 'v' },
	{ "after", required_argument, NULL, 'A' },
	{ "before", required_argument, NULL, 'B' },
	{ "tail", required_argument, NULL, 'n' },
	{ "exceptions", optional_argument, NULL, 'e' },
	{ 0 },
};

static void set_format(void)
{
	static const char *const names[] = { "text",	"short", "s390dbf",
					     "json",	"csv",	 "perfetto",
					     "journal", NULL };
	static const struct format *const formats[] = {
		&text_format, &text_format,	&s390dbf_format, &json_format,
		&csv_format,  &perfetto_format, &journal_format,
	};

	listing.format = formats[cli_choice("--format", optarg, names)];
	output.brief = !strcmp(optarg, "short");
}

static void take_key(int letter)
{
	/* Given twice, these would seem to add a choice. */
	static const char single[] = "Wcapg";
	/* These cannot tell whether they would have taken what a gap has lost. */
	static const char filters[] = "lcxpbwge";
	static bool given[UCHAR_MAX + 1];
	const struct option *option = options;

	while (option->val != letter)
		option++;
	if (given[letter] && strchr(single, letter))
		cli_usage("--%s can be given only once%s", option->name,
			  letter == 'g' ? ": join the patterns with |" : "");
	given[letter] = true;
	listing.filtered |= !!strchr(filters, letter);
	cli_query_set(listing.query, option->name,
		      option->has_arg == no_argument ? "1" :
						       (optarg ? optarg : "0"));
}

static void take_option(int letter)
{
	static const char *const clocks[] = { "real", "local", "boot", NULL };
	static const char *const whens[] = { "always", "never", "auto", NULL };

	if (letter == 'O') {
		set_format();
	} else if (letter == 'K') {
		cli_choice("--clock", optarg, clocks);
		output.local_clock = !strcmp(optarg, "local");
		output.boot_clock = !strcmp(optarg, "boot");
	} else if (letter == 'L') {
		listing.colour = optarg ? cli_choice("--color", optarg, whens) :
					  COLOUR_ALWAYS;
	} else if (letter == 'C') {
		take_key('B');
		take_key('A');
	} else if (letter == 'f') {
		listing.follow = true;
	} else if (letter == 'S') {
		listing.position = optarg;
	} else if (letter) {
		take_key(letter);
	}
}

static void check_options(void)
{
	bool running = !cli_from.paths.count && !cli_from.incident &&
		       !cli_from.previous;

	if (listing.follow && cli_from.paths.count > 1)
		cli_usage("--follow takes one source");
	if (listing.query->reverse && (listing.follow || listing.position))
		cli_usage("--reverse does not go with --follow or --position");
	if (listing.wait && !listing.follow)
		cli_usage("--wait needs --follow");
	if (!running && (listing.wait || listing.position))
		cli_usage("--wait and --position are for the running system");
	if (!running && listing.format == &journal_format)
		cli_usage(
			"--format journal is for the running system: other sources may hold addresses");
	if (dbf_query_check(listing.query, &cli_err))
		cli_usage("%s", cli_err.text);
}

int cmd_show(int argc, char **argv)
{
	static char buffer[1 << 16];
	int letter;

	setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
	listing.query = cli_query();
	while ((letter = cli_source_option(argc, argv, "A:B:C:fg:ikn:rv",
					   options, help)) >= 0)
		take_option(letter);
	while (optind < argc)
		cli_query_set(listing.query, "name", argv[optind++]);
	listing.query->local = output.local_clock;
	listing.query->forget = listing.follow;
	/* Their marks would drown a few matches. */
	listing.query->incidents = !listing.filtered;
	check_options();
	return listing_run();
}
