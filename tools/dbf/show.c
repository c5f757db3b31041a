// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf show`: its options. */
#include <limits.h>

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

struct show {
	struct listing listing;
	bool given[UCHAR_MAX + 1]; /* by the letter of the option */
};

static int set_format(struct show *show, const char *name)
{
	static const struct format *const formats[] = {
		&text_format, &short_format,	&s390dbf_format, &json_format,
		&csv_format,  &perfetto_format, &journal_format,
	};

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		if (!strcmp(name, formats[i]->name)) {
			show->listing.format = formats[i];
			return 0;
		}
	}
	return cli_usage(
		"show",
		"--format: '%s' is not text, short, s390dbf, json, csv, perfetto or journal",
		name);
}

static int set_query(struct show *show, const char *key, const char *value)
{
	struct dbf_error err;

	if (!dbf_query_set(show->listing.query, key, value, &err))
		return 0;
	if (err.code != DBF_ERR_USAGE || !strcmp(key, "name"))
		return cli_error(&err);
	return cli_usage("show", "--%s", err.text);
}

static int set_clock(struct show *show, const char *name)
{
	struct output *output = &show->listing.output;

	output->boot_clock = !strcmp(name, "boot");
	output->local_clock = !strcmp(name, "local");
	if (output->boot_clock || output->local_clock || !strcmp(name, "real"))
		return set_query(show, "local",
				 output->local_clock ? "1" : "0");
	return cli_usage("show", "--clock: '%s' is not real, local or boot",
			 name);
}

static int set_colour(struct show *show, const char *when)
{
	static const char *const names[] = { [COLOUR_AUTO] = "auto",
					     [COLOUR_ALWAYS] = "always",
					     [COLOUR_NEVER] = "never" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!strcmp(when, names[i])) {
			show->listing.colour = (enum listing_colour)i;
			return 0;
		}
	}
	return cli_usage("show", "--color: '%s' is not always, never or auto",
			 when);
}

static const struct option options[] = {
	CLI_SOURCE_OPTIONS,
	{ "format", required_argument, NULL, 'O' },
	{ "clock", required_argument, NULL, 'K' },
	{ "follow", no_argument, NULL, 'f' },
	{ "wait", no_argument, NULL, 'T' },
	{ "position", required_argument, NULL, 'S' },
	{ "color", optional_argument, NULL, 'L' },
	{ "verbose", no_argument, NULL, 'V' },
	{ "no-pager", no_argument, NULL, 'P' },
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

static int take_key(struct show *show, int letter)
{
	/* Given twice, these would seem to add a choice. */
	static const char single[] = "Wcapg";
	/* These cannot tell whether they would have taken what a gap has lost. */
	static const char filters[] = "lcxpbwge";
	const struct option *option = options;

	while (option->val != letter)
		option++;
	if (show->given[letter] && strchr(single, letter))
		return cli_usage(
			"show", "--%s can be given only once%s", option->name,
			letter == 'g' ? ": join the patterns with |" : "");
	show->given[letter] = true;
	show->listing.filtered |= !!strchr(filters, letter);
	if (option->has_arg == no_argument)
		return set_query(show, option->name, "1");
	return set_query(show, option->name, optarg ? optarg : "0");
}

static int take_option(struct show *show, int letter)
{
	if (cli_source_option(&show->listing.from, "show", letter))
		return 0;
	switch (letter) {
	case 'O':
		return set_format(show, optarg);
	case 'K':
		return set_clock(show, optarg);
	case 'C':
		return take_key(show, 'B') ? EXIT_USAGE : take_key(show, 'A');
	case 'f':
		show->listing.follow = true;
		return set_query(show, "forget", "1");
	case 'T':
		show->listing.wait = true;
		return 0;
	case 'S':
		show->listing.position = optarg;
		return 0;
	case 'L':
		return set_colour(show, optarg ? optarg : "always");
	case 'V':
		show->listing.output.verbose = true;
		return 0;
	case 'P':
		show->listing.no_pager = true;
		return 0;
	default:
		return take_key(show, letter);
	}
}

/* What is wrong with the options as a whole, or NULL. */
static const char *find_conflict(const struct listing *listing)
{
	const struct cli_source *from = &listing->from;
	bool running = !from->count && !from->incident && !from->previous;

	if (listing->follow && from->count > 1)
		return "--follow takes one source";
	if (listing->reverse && (listing->follow || listing->position))
		return "--reverse does not go with --follow or --position";
	if (listing->wait && !listing->follow)
		return "--wait needs --follow";
	if (!running && (listing->wait || listing->position))
		return "--wait and --position are for the running system";
	if (!running && listing->format == &journal_format)
		return "--format journal is for the running system: other sources may hold addresses";
	return NULL;
}

static int parse_arguments(struct show *show, int argc, char **argv)
{
	int letter, status = 0;
	struct dbf_error err;

	while (!status && (letter = cli_option(argc, argv, "A:B:C:fg:ikn:rv",
					       options, help)) >= 0)
		status = take_option(show, letter);
	while (!status && optind < argc)
		status = set_query(show, "name", argv[optind++]);
	/* Their marks would drown a few matches. */
	if (!status && !show->listing.filtered)
		status = set_query(show, "incidents", "1");
	show->listing.reverse = show->given['r'];
	if (!status && find_conflict(&show->listing))
		return cli_usage("show", "%s", find_conflict(&show->listing));
	if (!status && dbf_query_check(show->listing.query, &err))
		return cli_usage("show", "%s", err.text);
	return status;
}

int cmd_show(int argc, char **argv)
{
	static char buffer[1 << 16];
	struct show show = { .listing.format = &text_format };
	struct dbf_error err;
	int status;

	setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
	show.listing.query = dbf_query_new(&err);
	if (!show.listing.query)
		return cli_error(&err);
	status = parse_arguments(&show, argc, argv);
	if (!status)
		status = listing_run(&show.listing);
	dbf_query_free(show.listing.query);
	return status;
}
