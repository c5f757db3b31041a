// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * `dbf record`: the debug messages of unchanged drivers.
 *
 * A marked site prints unless dbf_record.ko has its module's name. So the name
 * comes first and goes last, and the command may be killed at any point.
 */
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "dbf/cli.h"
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

struct request {
	names_t names;
	choices_t choices;
};

static sites_t sites;

static int add_name(struct request *request, const char *text,
		    struct dbf_error *err)
{
	char *name = xstrdup(text);

	for (char *dash; (dash = strchr(name, '-'));)
		*dash = '_';
	array_push(request->names, name);
	if (!*name || *text == '-' || strlen(name) > MAX_NAME ||
	    name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_"
			      "ABCDEFGHIJKLMNOPQRSTUVWXYZ")])
		return dbf_fail_as(
			err, DBF_ERR_USAGE,
			"'%s' is no name of a module, as lsmod shows them",
			text);
	return 0;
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
static bool is_wanted(const struct site *site, const choices_t *choices,
		      bool is_built_in)
{
	return (!is_built_in || strpbrk(site->format, "%\n")) &&
	       choices_take(choices, site);
}

struct target {
	const char *name;
	struct module_plan plan;
	size_t nr_sites;
	bool has_keystrokes, is_built_in;
};

/* Find all that speaks against recording, before anything is changed. */
static int examine(struct target *target, const choices_t *choices,
		   struct dbf_error *err)
{
	const char *name = target->name;
	bool is_loaded = module_is_loaded(name);
	size_t nr_wanted = 0;

	module_ask(name, &target->plan);
	target->has_keystrokes = is_keystroke_code(target->plan.path);
	for (size_t i = 0; i < sites.count; i++) {
		if (strcmp(sites.at[i].module, name) != 0)
			continue;
		target->nr_sites++;
		target->is_built_in = !is_loaded;
		target->has_keystrokes |= is_keystroke_code(sites.at[i].file);
		nr_wanted += is_wanted(&sites.at[i], choices, !is_loaded);
	}
	if (!strcmp(name, "btrfs"))
		return dbf_fail(
			err,
			"btrfs: it prints its debug messages by itself, so they would flood dmesg");
	if (target->nr_sites && !nr_wanted)
		return dbf_fail(err, "%s: none of its %zu sites is chosen",
				name, target->nr_sites);
	if (target->nr_sites)
		return 0;
	if (!is_loaded && !target->plan.is_built_in && !target->plan.path)
		return dbf_fail(err, "%s: no such module", name);
	if (is_loaded || target->plan.is_built_in ||
	    module_file_lacks_sites(target->plan.path))
		return dbf_fail(
			err,
			"%s: it has no call sites of dynamic debug, so there is nothing to record",
			name);
	if (target->plan.has_own_dyndbg)
		return dbf_fail(
			err,
			"%s: it has an option dyndbg= already; load it first, or remove that",
			name);
	return 0;
}

/* With NULL for @choices, none is wanted. Other flags are the operator's. */
static int mark(const char *name, const choices_t *choices, bool is_built_in,
		struct dbf_error *err)
{
	if (sites_read(&sites, err))
		return -1;
	for (size_t i = 0; i < sites.count; i++) {
		const struct site *site = &sites.at[i];
		bool on = choices && is_wanted(site, choices, is_built_in);

		if (!strcmp(site->module, name) &&
		    !strcmp(site->flags, on ? SITES_OFF : SITES_MARK) &&
		    site_set(site, on ? SITES_MARK : SITES_OFF, err))
			return -1;
	}
	return sites_read(&sites, err);
}

static int stop(const char *name, struct dbf_error *err)
{
	/* A second pass is for a module that was being loaded meanwhile. */
	if (module_set_options(name, NULL, err) ||
	    mark(name, NULL, false, err) || mark(name, NULL, false, err))
		return -1;
	if (sites_count(&sites, name, SITES_MARK))
		return dbf_fail(err, "%s: some sites stay on; try again", name);
	return recorder_stop(name, err);
}

static void print_state(const char *name)
{
	size_t all = sites_count(&sites, name, NULL);
	size_t marked = sites_count(&sites, name, SITES_MARK);
	size_t others = all - marked - sites_count(&sites, name, SITES_OFF);

	if (!all)
		printf("%s: not loaded", name);
	else
		printf("%s: recording %zu of %zu sites", name, marked, all);
	if (others)
		printf("; %zu left as set in dynamic debug", others);
	putchar('\n');
}

static bool is_among(const names_t *names, const char *name)
{
	for (size_t i = 0; i < names->count; i++)
		if (!strcmp(names->at[i], name))
			return true;
	return false;
}

/* A query that matches nothing is likely a typing error. */
static void check_choice(const struct request *request,
			 const struct choice *choice)
{
	for (size_t i = 0; i < request->names.count; i++)
		if (!sites_count(&sites, request->names.at[i], NULL))
			return;
	for (size_t i = 0; i < sites.count; i++)
		if (is_among(&request->names, sites.at[i].module) &&
		    choice_matches(choice, &sites.at[i]))
			return;
	cli_warn("'%s' matches no site", choice->text);
}

/* Hand dbf_record.ko all of the names, or none that it did not have. */
static int announce(const struct target *targets, size_t count,
		    struct dbf_error *err)
{
	names_t before = { 0 };

	recorder_names(&before);
	for (size_t i = 0; i < count; i++) {
		size_t nr_sites = targets[i].nr_sites;

		if (!recorder_start(targets[i].name,
				    nr_sites ? nr_sites : GUESSED_SITES,
				    targets[i].has_keystrokes, err))
			continue;
		while (i--)
			if (!is_among(&before, targets[i].name))
				recorder_stop(targets[i].name, NULL);
		return -1;
	}
	return 0;
}

static int start(const struct request *request, struct dbf_error *err)
{
	const choices_t *choices = &request->choices;
	size_t count = request->names.count;
	struct target *targets = xcalloc(count, sizeof(*targets));
	int ret = recorder_check(err);

	for (size_t i = 0; !ret && i < count; i++) {
		targets[i].name = request->names.at[i];
		ret = examine(&targets[i], choices, err);
	}
	for (size_t i = 0; !ret && i < choices->count; i++)
		check_choice(request, &choices->at[i]);
	if (!ret)
		ret = announce(targets, count, err);
	for (struct target *at = targets; !ret && at < targets + count; at++) {
		bool at_load = !at->is_built_in && !at->plan.has_own_dyndbg;

		if (module_set_options(at->name, at_load ? choices : NULL,
				       err) ||
		    mark(at->name, choices, at->is_built_in, err))
			ret = -1;
		else
			print_state(at->name);
	}
	free(targets);
	return ret;
}

static int start_line(char *line, struct dbf_error *err)
{
	struct request request = { 0 };
	char *word, *query;
	int more;

	while ((more = next_word(&line, &word, err)) > 0) {
		bool leaves_out = !strcmp(word, "--except");

		if (!leaves_out && strcmp(word, "--only") != 0) {
			if (add_name(&request, word, err))
				return -1;
			continue;
		}
		more = next_word(&line, &query, err);
		if (more < 0 || choices_add(&request.choices, more ? query : "",
					    leaves_out, err))
			return -1;
	}
	if (!more && request.choices.count && !request.names.count)
		return dbf_fail(err, "it names no module");
	return more || !request.names.count ? more : start(&request, err);
}

/* A bad line does not keep the others from being recorded. */
static int start_file(const char *path)
{
	struct dbf_error err;
	struct dbf_lines lines = { .in = dbf_input_open(path, &err),
				   .clean = true };
	int more = -1, status = 0;

	while (lines.in && (more = dbf_lines_next(&lines, &err)) > 0) {
		if (start_line(lines.text, &err)) {
			cli_warn("%s:%lu: %s", path, lines.number, err.text);
			status = EXIT_FAILED;
		}
	}
	dbf_lines_free(&lines);
	dbf_input_close(lines.in);
	return more < 0 ? cli_error(&err) : status;
}

static int stop_some(const names_t *wanted)
{
	names_t recorded = { 0 };
	struct dbf_error err;
	int status = 0;

	recorder_names(&recorded);
	if (!wanted->count)
		wanted = &recorded;
	for (size_t i = 0; i < wanted->count; i++) {
		if (!is_among(&recorded, wanted->at[i])) {
			cli_warn("%s: it is not recorded", wanted->at[i]);
			status = EXIT_FAILED;
		} else if (stop(wanted->at[i], &err)) {
			status = cli_error(&err);
		}
	}
	return status;
}

static int list(void)
{
	names_t recorded = { 0 };
	struct dbf_error err;

	recorder_names(&recorded);
	for (size_t i = 0; i < recorded.count; i++)
		print_state(recorded.at[i]);
	if (!recorded.count)
		cli_warn("nothing is recorded");
	return recorded.count && recorder_check(&err) ? cli_error(&err) : 0;
}

/* One command changes things at a time. The lock ends with the process. */
static int begin(bool changes, struct dbf_error *err)
{
	if (access(SITES_CONTROL, F_OK))
		return dbf_fail(err, "this kernel lacks CONFIG_DYNAMIC_DEBUG");
	if (changes) {
		int fd = open(LOCK_FILE, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

		if (fd < 0 || flock(fd, LOCK_EX))
			return dbf_fail_access(err, errno, LOCK_FILE);
	}
	return sites_read(&sites, err);
}

int cmd_record(int argc, char **argv)
{
	static const struct option options[] = {
		{ "only", required_argument, NULL, 'o' },
		{ "except", required_argument, NULL, 'x' },
		{ "stop", no_argument, NULL, 's' },
		{ "config", required_argument, NULL, 'c' },
		{ 0 },
	};
	struct request request = { 0 };
	const char *config = NULL;
	struct dbf_error err;
	bool stops = false;
	int letter;

	while ((letter = cli_option(argc, argv, "", options, help)) != -1) {
		if (letter == 's')
			stops = true;
		else if (letter == 'c')
			config = optarg;
		else if (choices_add(&request.choices, optarg, letter == 'x',
				     &err))
			return cli_error(&err);
	}
	for (int i = optind; i < argc; i++)
		if (add_name(&request, argv[i], &err))
			return cli_error(&err);
	if (request.choices.count && (stops || !request.names.count))
		return cli_usage(argv[0],
				 "--only and --except need a module to record");
	if (config && (stops || request.names.count))
		return cli_usage(argv[0], "--config stands alone");

	if (begin(config || stops || request.names.count, &err))
		return cli_error(&err);
	if (config)
		return start_file(config);
	if (stops)
		return stop_some(&request.names);
	if (!request.names.count)
		return list();
	return start(&request, &err) ? cli_error(&err) : 0;
}
