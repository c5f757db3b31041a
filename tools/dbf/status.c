// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf status`: a source as a whole, and what stopped its logging. */
#include <inttypes.h>

#include "dbf/story.h"

static const char help[] =
	"Usage: dbf status [OPTION...]\n"
	"Say which kernel the logs are from, and whether, why and when logging stopped.\n"
	"\n" CLI_SOURCE_HELP "  --format NAME     text or json\n"
	"  --check           one line for a monitor, and exit status 1 if logging is\n"
	"                    stopped, has run short, or an incident is not yet saved\n"
	"\n"
	"Examples:\n"
	"  dbf status\n"
	"  dbf status --from vmcore\n"
	"  dbf status --previous     how the last boot ended\n";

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
	print_line(label, time ? DBF_TIME_TEXT(time) : NULL);
}

static const char *choose(int flag, const char *yes, const char *no)
{
	if (flag == DBF_UNKNOWN)
		return NULL;
	return flag ? yes : no;
}

/* The letters are those of an oops's "Tainted:". */
static void print_taint(int64_t taint)
{
	static const char letters[] = "PFSRMBUDAWCIOELKXTNJ";

	if (taint < 0)
		return;
	printf("%-16s%" PRId64 "%s", "taint:", taint, taint ? " (" : "\n");
	for (size_t bit = 0; bit < 63; bit++)
		if (taint >> bit & 1)
			putchar(bit < strlen(letters) ? letters[bit] : '?');
	if (taint)
		puts(")");
}

static const char *explain_clock(const char *clock)
{
	if (clock && !strcmp(clock, "counter"))
		return "counter (the CPU's own, scaled by dbf)";
	if (clock && !strcmp(clock, "distrusted"))
		return "kernel (the CPU's counter disagreed with it)";
	return clock;
}

static void print_stop(const struct dbf_stop *stop)
{
	char text[64];

	if (!stop)
		return;
	snprintf(text, sizeof(text), "%" PRIx64, stop->ip);
	print_line("  in:", stop->symbol || !stop->ip ? stop->symbol : text);
	if (stop->cpu >= 0)
		printf("%-16s%d\n", "  cpu:", stop->cpu);
	print_line("  context:", dbf_context_name(stop->context));
	snprintf(text, sizeof(text), "%s (pid %d)",
		 stop->task ? stop->task : "?", stop->pid);
	print_line("  task:", stop->pid < 0 ? stop->task : text);
	print_line("  reason:", stop->words);
}

static void print_end(struct dbf_source *source)
{
	const struct dbf_info *info = &source->info;
	const struct dbf_stop *end = info->end;

	if (end) {
		print_line("ended by:", end->reason);
		print_time("ended at:", end->time);
		if (!story_end_is_stop(info) ||
		    strcmp(end->reason, info->stop->reason) != 0)
			print_stop(end);
		return;
	}
	if (info->previous)
		print_line(
			"ended by:",
			"no oops, panic or reboot (a hang, or a reset from outside?)");
	if (info->alive_time && !source->sysctls)
		print_time("no word since:", story_last_word(source));
}

static void print_incidents(const struct dbf_source *source)
{
	const struct dbf_info *info = &source->info;
	const struct dbf_incident_info *last = story_last_incident(source);

	if (info->incidents < 0)
		return;
	printf("%-16s%" PRId64, "incidents:", info->incidents);
	if (info->unsaved > 0)
		printf(" (%" PRId64 " not saved)", info->unsaved);
	putchar('\n');
	if (!last)
		return;
	print_time("  last at:", last->time);
	print_line("  kind:", last->kind);
	print_line("  cause:", *last->words ? last->words : NULL);
}

static void print_properties(const struct dbf_source *source)
{
	const struct dbf_property *item;

	for (size_t i = 0; (item = dbf_property_at(source, i)); i++) {
		size_t size = strlen(item->value);

		fputs(i ? "  " : "saved with:\n  ", stdout);
		dbf_terminal_text(stdout, item->key, strlen(item->key));
		fputs(": ", stdout);
		for (size_t at = 0, line; at < size; at += line + 1) {
			line = strcspn(item->value + at, "\n");
			fputs(at ? ", " : "", stdout);
			dbf_terminal_text(stdout, item->value + at, line);
		}
		putchar('\n');
	}
}

static void print_text(struct dbf_source *source)
{
	const struct dbf_info *info = &source->info;

	print_line("source:", info->name);
	print_line("kind:", info->kind);
	print_line("host:", info->host);
	print_line("kernel:", info->release);
	print_taint(info->taint);
	print_line("architecture:", info->arch);
	if (info->format_version)
		printf("%-16s%d\n", "format version:", info->format_version);
	print_line("clock:", explain_clock(info->clock));
	print_time("booted:", info->boot_time);
	printf("%-16s%zu\n", "logs:", count_logs(source));
	print_line("logging:", choose(info->active, "active", "stopped"));
	print_line("stopped by:", info->stop_reason);
	print_time("stopped at:", info->stop_time);
	print_stop(info->stop);
	print_line("stoppable:", choose(info->stoppable, "yes", "no"));
	for (unsigned int bit = 0; story_shortages[bit].meaning; bit++)
		if (info->shortages >> bit & 1)
			print_line("ran out of:", story_shortages[bit].meaning);
	print_incidents(source);
	print_end(source);
	print_properties(source);
}

static void print_json_stop(const char *key, const struct dbf_stop *stop)
{
	char ip[17];

	if (!stop) {
		cli_json_string(key, NULL);
		return;
	}
	snprintf(ip, sizeof(ip), "%" PRIx64, stop->ip);
	printf(",\"%s\":{\"reason\":", key);
	cli_json_string(NULL, stop->reason);
	cli_json_time("time", stop->time);
	cli_json_number("cpu", stop->cpu);
	cli_json_string("context", dbf_context_name(stop->context));
	cli_json_string("task", stop->task);
	cli_json_number("pid", stop->pid);
	cli_json_string("ip", stop->ip ? ip : NULL);
	cli_json_string("symbol", stop->symbol);
	cli_json_string("words", stop->words);
	putchar('}');
}

static void print_json_shortages(unsigned int shortages)
{
	int count = 0;

	fputs(",\"shortages\":[", stdout);
	for (unsigned int bit = 0; story_shortages[bit].name; bit++)
		if (shortages >> bit & 1)
			printf("%s\"%s\"", count++ ? "," : "",
			       story_shortages[bit].name);
	putchar(']');
}

static void print_json_properties(const struct dbf_source *source)
{
	const struct dbf_property *item;

	for (size_t i = 0; (item = dbf_property_at(source, i)); i++) {
		fputs(i ? "," : ",\"properties\":{", stdout);
		cli_json_string(NULL, item->key);
		putchar(':');
		cli_json_string(NULL, item->value);
	}
	if (dbf_property_at(source, 0))
		putchar('}');
}

static void print_json(const struct dbf_source *source)
{
	const struct dbf_info *info = &source->info;

	fputs("{\"source\":", stdout);
	cli_json_string(NULL, info->name);
	cli_json_string("kind", info->kind);
	cli_json_string("release", info->release);
	cli_json_string("arch", info->arch);
	cli_json_number("format_version", info->format_version ?
						  info->format_version :
						  DBF_UNKNOWN);
	cli_json_time("boot_time", info->boot_time);
	cli_json_number("logs", (int64_t)count_logs(source));
	cli_json_flag("active", info->active);
	cli_json_string("stop_reason", info->stop_reason);
	cli_json_time("stop_time", info->stop_time);
	cli_json_flag("stoppable", info->stoppable);
	cli_json_string("host", info->host);
	cli_json_number("taint", info->taint);
	cli_json_string("clock", info->clock);
	cli_json_time("alive_time", info->alive_time);
	cli_json_flag("previous", info->previous);
	print_json_shortages(info->shortages);
	print_json_stop("stop", info->stop);
	print_json_stop("end", info->end);
	cli_json_number("incidents", info->incidents);
	cli_json_number("unsaved", info->unsaved);
	print_json_properties(source);
	puts("}");
}

/* Each behind a "; ", or NULL. */
static char *list_troubles(struct dbf_source *source)
{
	const struct dbf_info *info = &source->info;
	char *end = story_of_end(source), *line = NULL;
	const struct dbf_log *log;

	if (end)
		xappend(&line, "; %s", end);
	for (size_t i = 0; (log = dbf_log_at(source, i)); i++)
		if (log->stopped && !log->closed)
			xappend(&line, "; %s is stopped", log->name);
	for (unsigned int bit = 0; story_shortages[bit].meaning; bit++)
		if (info->shortages >> bit & 1)
			xappend(&line, "; dbf.ko ran out of %s",
				story_shortages[bit].meaning);
	if (info->unsaved > 0)
		xappend(&line,
			"; %" PRId64
			" incident%s not saved (run `dbf collect`)",
			info->unsaved, info->unsaved == 1 ? " is" : "s are");
	return line;
}

/* A monitor reads standard output, whatever is wrong. */
static int check(void)
{
	struct dbf_source *source = cli_try_open();
	char *line = source ? list_troubles(source) :
			      xasprintf("; %s", cli_err.text);

	if (!line) {
		printf("ok: logging is active, in %zu logs\n",
		       count_logs(source));
		return cli_damage(source);
	}
	dbf_terminal_text(stdout, line + 2, strlen(line + 2));
	putchar('\n');
	return EXIT_FAILED;
}

int cmd_status(int argc, char **argv)
{
	static const struct option options[] = {
		CLI_SOURCE_OPTIONS,
		{ "format", required_argument, NULL, 'O' },
		{ "check", no_argument, NULL, 'C' },
		{ 0 },
	};
	bool json = false, checking = false;
	struct dbf_source *source;
	int letter;

	while ((letter = cli_source_option(argc, argv, "", options, help)) >=
	       0) {
		if (letter == 'C')
			checking = true;
		else
			json = cli_is_json();
	}
	cli_no_arguments(argc, argv);
	if (checking && json)
		cli_usage("--check prints a line of text, and no JSON");
	if (checking)
		return check();
	source = cli_open();
	if (json)
		print_json(source);
	else
		print_text(source);
	return cli_damage(source);
}
