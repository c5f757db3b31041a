// SPDX-License-Identifier: GPL-2.0-or-later
/* The work of `dbf show`: printing a source's records, and following it. */
#include "dbf/listing.h"

#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "dbf/journal.h"
#include "dbf/story.h"
#include "lib/query/query.h"

#define FOLLOW_INTERVAL_MS 100
#define WAIT_INTERVAL_MS 500

struct listing listing = { .format = &text_format, .colour = COLOUR_AUTO };

/* The gaps that a filter keeps out of the output. */
struct losses {
	struct dbf_names logs;
	int64_t slots;
	bool more; /* a gap's size is unknown */
};

static volatile sig_atomic_t interrupted;

static void on_signal(int number)
{
	(void)number;
	interrupted = 1;
}

static void prepare_to_follow(void)
{
	/* The first signal ends the output in good order, a second at once. */
	struct sigaction action = {
		.sa_handler = on_signal,
		.sa_flags = (int)(SA_RESTART | SA_RESETHAND),
	};
	struct rlimit files;

	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	/* Each log's cursor is an open file. */
	if (!getrlimit(RLIMIT_NOFILE, &files)) {
		files.rlim_cur = files.rlim_max;
		setrlimit(RLIMIT_NOFILE, &files);
	}
}

/* Returns false once there is nobody to print for. */
static bool pause_for(int milliseconds)
{
	struct pollfd out = { .fd = STDOUT_FILENO };

	return !interrupted && !fflush(stdout) &&
	       poll(&out, 1, milliseconds) <= 0;
}

static void start_output(const struct dbf_source *source)
{
	const char *no_colour = getenv("NO_COLOR"), *term = getenv("TERM");
	bool terminal = isatty(STDOUT_FILENO);
	bool capable = terminal && !(term && !strcmp(term, "dumb"));
	size_t width = listing.query->dmesg ? strlen("kernel") : 0;
	const struct dbf_log *log;

	for (size_t i = 0; (log = dbf_log_at(source, i)); i++)
		if (dbf_query_chooses(listing.query, log))
			width = dbf_max(width, strlen(log->name));
	output.name_width = (int)dbf_min(width, DBF_NAME_LEN);
	output.verbose |= terminal && listing.format == &text_format;
	output.colour = listing.colour == COLOUR_AUTO ?
				capable && !(no_colour && *no_colour) :
				listing.colour == COLOUR_ALWAYS;
	/* Colours end on a terminal, so no entry may pass for one. */
	output.terminal = terminal || output.colour;
	if (capable && !listing.follow && !listing.no_pager &&
	    listing.format != &journal_format)
		pager_start();
	if (listing.format->begin)
		listing.format->begin();
}

static void count_loss(struct losses *losses, const struct dbf_record *gap)
{
	const char *name = gap->log->name;

	if (gap->lost < 0 || gap->lost > INT64_MAX - losses->slots)
		losses->more = true;
	else
		losses->slots += gap->lost;
	xchecked(dbf_names_add(&losses->logs, 0, name, strlen(name)));
}

static void warn_of_losses(const struct losses *losses)
{
	size_t count = losses->logs.count;
	char logs[32], slots[48] = "entries";

	snprintf(logs, sizeof(logs), "%zu logs", count);
	if (losses->slots)
		snprintf(slots, sizeof(slots), "%s%" PRId64 " slot%s",
			 losses->more ? "over " : "", losses->slots,
			 losses->slots == 1 ? "" : "s");
	if (count)
		cli_warn("%s lost %s, which could not be searched",
			 count == 1 ? losses->logs.items[0].text : logs, slots);
}

/* Returns 1 if there were any, else 0 or -1. */
static int print_records(struct dbf_source *source, struct dbf_reader *reader)
{
	bool sum_up = listing.filtered && !listing.format->keeps_gaps;
	bool any = false, skip = false;
	struct losses losses = { 0 };
	const struct dbf_record *next;
	int ret;

	while ((ret = dbf_next(reader, &next, &cli_err)) > 0 &&
	       !ferror(stdout)) {
		struct dbf_record record = *next;
		bool hidden = record.kind == DBF_RECORD_GAP && sum_up;

		any = true;
		/* The next record takes it over from a gap that is not shown. */
		record.after_skip |= skip;
		skip = hidden && record.after_skip;
		if (hidden)
			count_loss(&losses, &record);
		else if (!record.incident ||
			 dbf_query_concerns(listing.query, source,
					    record.incident))
			listing.format->record(&record);
	}
	if (!ret)
		warn_of_losses(&losses);
	dbf_names_free(&losses.logs);
	return ret < 0 ? -1 : any;
}

/* Say how the logs end; a follower says so whenever that changes. */
static void print_state(struct dbf_source *source)
{
	static unsigned int shortages;
	static char *said;
	char *end = story_of_end(source);
	const char *text = end ? end : "logging started again";

	story_warn_shortages(source->info.shortages & ~shortages);
	shortages = source->info.shortages;
	if (said ? strcmp(text, said) != 0 : !!end) {
		if (listing.format->remark)
			listing.format->remark(text);
		else
			cli_warn("%s", text);
	}
	free(said);
	said = end;
}

/* Go on from where the last run with this file stopped, if there was one. */
static void load_position(void)
{
	const char *path = listing.position, *text;
	size_t size;

	if (access(path, F_OK) && errno == ENOENT)
		return;
	/* To file_read(), "-" would be standard input. */
	text = file_read(strcmp(path, "-") != 0 ? path : "./-", &size);
	cli_check(text);
	if (strlen(text) != size ||
	    dbf_query_set(listing.query, "position", text, NULL))
		cli_die("%s: it holds no position (remove it, or name another file)",
			path);
	if (size)
		listing.query->tail = DBF_UNSET;
}

static void store_position(const struct dbf_reader *reader)
{
	char *text = dbf_reader_position(reader, &cli_err);

	cli_check(text);
	if (file_replace(listing.position, text))
		exit(cli_fail_errno("cannot write", listing.position));
	free(text);
}

static int print_all(struct dbf_source *source, struct dbf_reader *reader)
{
	const struct dbf_log *log;
	bool first = true;
	int ret;

	for (size_t i = 0; (log = dbf_log_at(source, i)); i++)
		if (log->stopped && dbf_query_chooses(listing.query, log))
			cli_warn("%s: this log was stopped with `dbf stop`",
				 log->name);
	story_warn_parts(source);
	if (listing.query->reverse)
		print_state(source);
	do {
		ret = print_records(source, reader);
		if (ret < 0 || ferror(stdout))
			return ret < 0 ? -1 : 0;
		print_state(source);
		/* Only what has been delivered counts as passed. */
		if (listing.position && (ret || first) && !fflush(stdout) &&
		    !ferror(stdout))
			store_position(reader);
		first = false;
		ret = listing.follow && pause_for(FOLLOW_INTERVAL_MS) ?
			      dbf_poll(reader, &cli_err) :
			      0;
	} while (ret > 0);
	return ret;
}

/* Of several sources, each tells its own. */
static void check_boot_times(const struct dbf_source *source)
{
	for (size_t i = 0; i < source->nr_logs; i++) {
		const struct dbf_log_state *state =
			dbf_log_state(source->logs[i]);

		if (!state->source->info.boot_time && !state->epoch &&
		    !state->log.kernel)
			cli_die("%s: this source does not tell when its system booted (leave out --clock boot)",
				state->source->info.name);
	}
}

static struct dbf_source *await_source(void)
{
	struct dbf_source *source;

	for (bool told = false; !(source = cli_try_open()); told = true) {
		cli_check(listing.wait && cli_err.errnum == ENODEV);
		if (!told)
			cli_warn("waiting for dbf.ko to be loaded");
		/* All that the module then has is new. */
		listing.query->tail = DBF_UNSET;
		if (!pause_for(WAIT_INTERVAL_MS))
			exit(0);
	}
	return source;
}

int listing_run(void)
{
	bool goes_on = listing.follow || listing.position;
	struct dbf_source *source;
	struct dbf_reader *reader;
	int ret;

	cli_check(listing.format != &journal_format || !journal_check());
	if (goes_on)
		prepare_to_follow();
	source = await_source();
	if (output.boot_clock)
		check_boot_times(source);
	if (listing.position)
		load_position();
	reader = (goes_on ? dbf_follow : dbf_read)(source, listing.query,
						   &cli_err);
	cli_check(reader);
	start_output(source);
	ret = print_all(source, reader);
	if (listing.format->end)
		listing.format->end();
	return ret ? cli_error(&cli_err) : cli_damage(source);
}
