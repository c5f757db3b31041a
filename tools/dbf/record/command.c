// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * `dbf record`: the debug messages of unchanged drivers.
 *
 * A marked site prints unless dbf_record.ko has its module's name. So the name
 * comes first and goes last, and the command may be killed at any point.
 */
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "dbf/record/modules.h"
#include "util/lines.h"

static const char help[] =
	"Usage: dbf record [--only QUERY]... [--except QUERY]... MODULE...\n"
	"       dbf record --stop [MODULE...]\n"
	"       dbf record [--config FILE]\n"
	"Send the debug messages of unchanged modules, or of built-in code, to logs of their\n"
	"names instead of dmesg. With no argument, list what is recorded.\n"
	"\n"
	"  --only QUERY      record only the call sites that match one of these\n"
	"  --except QUERY    leave these out. Each message costs a trap: leave out those\n"
	"                    that come with every packet.\n"
	"  --stop            put the sites back as they were; the logs stay\n"
	"  --config FILE     take each line of FILE as the arguments of one command. At boot,\n"
	"                    that is done with /etc/dbf/record.conf.\n"
	"\n"
	"A QUERY is dynamic debug's: func GLOB, file GLOB, line N[-M], format TEXT.\n"
	"\n"
	"Examples:\n"
	"  dbf record xhci_hcd usbcore\n"
	"  dbf record xhci_hcd --except 'func xhci_handle_event*'\n";

#define LOCK_FILE "/run/dbf-record.lock"
#define MAX_NAME 55
/* The room to ask for in the dictionary, for a module that is not loaded yet. */
#define GUESSED_SITES 512

/* What the command line, or a line of the file, asks for beside the choices. */
static strings_t names;
static const char *config;
static int stops;

static void add_name(const char *text)
{
	char *name = module_name(text);

	if (!*name || *text == '-' || strlen(name) > MAX_NAME ||
	    name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_"
			      "ABCDEFGHIJKLMNOPQRSTUVWXYZ")])
		cli_usage("'%s' is no name of a module, as lsmod shows them",
			  text);
	array_push(names, name);
}

static void parse(int argc, char **argv)
{
	static const struct option options[] = {
		{ "only", required_argument, NULL, 'o' },
		{ "except", required_argument, NULL, 'x' },
		{ "stop", no_argument, &stops, 1 },
		{ "config", required_argument, NULL, 'c' },
		{ 0 },
	};
	int letter;

	optind = 0;
	while ((letter = cli_option(argc, argv, "", options, help)) != -1) {
		if (letter == 'c')
			config = optarg;
		else if (letter)
			choices_add(optarg, letter == 'x');
	}
	while (optind < argc)
		add_name(argv[optind++]);
	if (choices.count && (stops || !names.count))
		cli_usage("--only and --except need a module to record");
	if (config && (stops || names.count))
		cli_usage("--config stands alone");
}

static bool is_keystroke_code(const char *path)
{
	static const char *const places[] = {
		"drivers/input/",
		"drivers/hid/",
		"drivers/tty/",
		"drivers/usb/serial/",
		"drivers/accessibility/",
		"drivers/s390/char/",
		"net/bluetooth/hidp/",
		"net/bluetooth/rfcomm/",
		"/cdc-acm.",
		"/u_serial.",
	};

	for (size_t i = 0; path && i < ARRAY_SIZE(places); i++)
		if (strstr(path, places[i]))
			return true;
	return false;
}

/*
 * A hex dump is diverted by the module that it comes from, so that of built-in
 * code would print. Its site has the dump's prefix in place of a format.
 */
static bool is_wanted(const struct site *site, bool is_built_in)
{
	return (!is_built_in || strpbrk(site->format, "%\n")) &&
	       choices_take(site);
}

struct target {
	const char *name;
	size_t nr_sites;
	bool has_keystrokes, is_built_in, has_own_dyndbg;
};

/* Find all that speaks against recording, before anything is changed. */
static struct target examine(const char *name)
{
	struct module_plan plan = module_ask(name);
	bool is_loaded = module_is_loaded(name), any_wanted = false;
	struct target target = {
		.name = name,
		.has_keystrokes = is_keystroke_code(plan.path),
		.has_own_dyndbg = plan.has_own_dyndbg,
	};

	for (size_t i = 0; i < sites.count; i++) {
		if (strcmp(sites.at[i].module, name) != 0)
			continue;
		target.nr_sites++;
		target.is_built_in = !is_loaded;
		target.has_keystrokes |= is_keystroke_code(sites.at[i].file);
		any_wanted |= is_wanted(&sites.at[i], !is_loaded);
	}
	if (!strcmp(name, "btrfs"))
		cli_die("btrfs: it prints its debug messages by itself, so they would flood dmesg");
	if (any_wanted)
		return target;
	if (target.nr_sites)
		cli_die("%s: none of its %zu sites is chosen", name,
			target.nr_sites);
	if (!is_loaded && !plan.is_built_in && !plan.path)
		cli_die("%s: no such module", name);
	if (is_loaded || plan.is_built_in || module_file_lacks_sites(plan.path))
		cli_die("%s: it has no call sites of dynamic debug, so there is nothing to record",
			name);
	if (plan.has_own_dyndbg)
		cli_die("%s: it has an option dyndbg= already; load it first, or remove that",
			name);
	return target;
}

/* When it @stops, none is wanted. Other flags are the operator's. */
static void mark(const char *name, bool is_built_in)
{
	sites_read();
	for (size_t i = 0; i < sites.count; i++) {
		const struct site *site = &sites.at[i];
		bool on = !stops && is_wanted(site, is_built_in);

		if (!strcmp(site->module, name) &&
		    !strcmp(site->flags, on ? SITES_OFF : SITES_MARK))
			site_set(site, on ? SITES_MARK : SITES_OFF);
	}
	sites_read();
}

static void print_state(const char *name)
{
	size_t all = sites_count(name, NULL);
	size_t marked = sites_count(name, SITES_MARK);
	size_t others = all - marked - sites_count(name, SITES_OFF);

	if (!all)
		printf("%s: not loaded", name);
	else
		printf("%s: recording %zu of %zu sites", name, marked, all);
	if (others)
		printf("; %zu left as set in dynamic debug", others);
	putchar('\n');
}

/* A query that matches nothing is likely a typing error. */
static void check_choice(const struct choice *choice)
{
	for (size_t i = 0; i < names.count; i++)
		if (!sites_count(names.at[i], NULL))
			return;
	for (size_t i = 0; i < sites.count; i++)
		if (strings_have(&names, sites.at[i].module) &&
		    choice_matches(choice, &sites.at[i]))
			return;
	cli_warn("'%s' matches no site", choice->text);
}

/* Hand dbf_record.ko all of the names, or none that it did not have. */
static void announce(const struct target *targets)
{
	strings_t before = recorder_names();

	for (size_t i = 0; i < names.count; i++) {
		size_t nr_sites = targets[i].nr_sites;

		if (!recorder_start(names.at[i],
				    nr_sites ? nr_sites : GUESSED_SITES,
				    targets[i].has_keystrokes))
			continue;
		while (i--)
			if (!strings_have(&before, names.at[i]))
				recorder_stop(names.at[i]);
		exit(EXIT_FAILED);
	}
}

static int start(void)
{
	struct target *targets = xcalloc(names.count, sizeof(*targets));

	recorder_check();
	sites_read();
	for (size_t i = 0; i < names.count; i++)
		targets[i] = examine(names.at[i]);
	for (size_t i = 0; i < choices.count; i++)
		check_choice(&choices.at[i]);
	announce(targets);
	for (struct target *at = targets; at < targets + names.count; at++) {
		module_set_options(at->name,
				   !at->is_built_in && !at->has_own_dyndbg);
		mark(at->name, at->is_built_in);
		print_state(at->name);
	}
	return 0;
}

static struct dbf_lines lines = { .clean = true };

static int start_line(void)
{
	strings_t words = { 0 };

	cli_place = xasprintf("%s:%lu: ", config, lines.number);
	config = NULL;
	array_push(words, "record");
	if (!split_words(lines.text, &words))
		cli_die("a quote is not closed");
	array_push(words, NULL);
	parse((int)words.count - 1, words.at);
	if (config || stops)
		cli_die("a line takes only modules, --only and --except");
	return names.count ? start() : 0;
}

/* A bad line does not keep the others from being recorded. */
static int start_file(void)
{
	int more = -1, status = 0;

	lines.in = dbf_input_open(config, &cli_err);
	while (lines.in && (more = dbf_lines_next(&lines, &cli_err)) > 0)
		if (cli_step(start_line))
			status = EXIT_FAILED;
	return more < 0 ? cli_error(&cli_err) : status;
}

static int stop(const char *name)
{
	module_set_options(name, false);
	mark(name, false);
	/* A second pass is for a module that was being loaded meanwhile. */
	mark(name, false);
	if (sites_count(name, SITES_MARK))
		return cli_fail("%s: some sites stay on; try again", name);
	return recorder_stop(name);
}

static int stop_some(void)
{
	strings_t recorded = recorder_names();
	int status = 0;

	if (!names.count)
		names = recorded;
	for (size_t i = 0; i < names.count; i++) {
		if (strings_have(&recorded, names.at[i]))
			status |= stop(names.at[i]);
		else
			status =
				cli_fail("%s: it is not recorded", names.at[i]);
	}
	return status;
}

static int list(void)
{
	strings_t recorded = recorder_names();

	sites_read();
	for (size_t i = 0; i < recorded.count; i++)
		print_state(recorded.at[i]);
	if (recorded.count)
		recorder_check();
	else
		cli_warn("nothing is recorded");
	return 0;
}

int cmd_record(int argc, char **argv)
{
	int lock;

	parse(argc, argv);
	if (access(SITES_CONTROL, F_OK))
		cli_die("this kernel lacks CONFIG_DYNAMIC_DEBUG");
	if (!config && !stops && !names.count)
		return list();
	/* One command changes things at a time. The lock ends with the process. */
	lock = open(LOCK_FILE, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	if (lock < 0 || flock(lock, LOCK_EX))
		return cli_fail_access(LOCK_FILE);
	if (config)
		return start_file();
	return stops ? stop_some() : start();
}
