// SPDX-License-Identifier: GPL-2.0-or-later
/* The work of `dbf show`: printing a source's records, and following it. */
#include "dbf/listing.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "dbf/journal.h"
#include "dbf/pager.h"
#include "dbf/position.h"
#include "dbf/story.h"
#include "lib/query/query.h"

#define FOLLOW_INTERVAL_MS 100
#define WAIT_INTERVAL_MS 500

/* A listing under way. */
struct progress {
	struct listing *listing;
	struct dbf_source *source;
	struct dbf_reader *reader;
	/* What has been said about it: */
	struct dbf_buf end;
	unsigned int shortages;
};

/* The gaps that a filter keeps out of the output. */
struct losses {
	struct dbf_names logs;
	int64_t slots;
	bool more; /* a gap's size is unknown */
	bool skip; /* the next record takes over a gap's after_skip */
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

static int widest_name(const struct dbf_query *query,
		       const struct dbf_source *source)
{
	size_t width = query->dmesg ? strlen("kernel") : 0;
	const struct dbf_log *log;

	for (size_t i = 0; (log = dbf_log_at(source, i)); i++)
		if (dbf_query_chooses(query, log) && strlen(log->name) > width)
			width = strlen(log->name);
	return width < DBF_NAME_LEN ? (int)width : DBF_NAME_LEN;
}

static void start_output(struct listing *listing)
{
	const char *no_colour = getenv("NO_COLOR"), *term = getenv("TERM");
	struct output *output = &listing->output;
	bool capable;

	output->out = stdout;
	output->terminal = isatty(STDOUT_FILENO);
	capable = output->terminal && !(term && !strcmp(term, "dumb"));
	output->verbose |= output->terminal && listing->format == &text_format;
	output->colour = listing->colour == COLOUR_AUTO ?
				 capable && !(no_colour && *no_colour) :
				 listing->colour == COLOUR_ALWAYS;
	/* Colours end on a terminal, so no entry may pass for one. */
	output->terminal |= output->colour;
	if (capable && !listing->follow && !listing->no_pager &&
	    listing->format != &journal_format)
		pager_start();
}

static int count_loss(struct losses *losses, const struct dbf_record *gap,
		      struct dbf_error *err)
{
	const char *name = gap->log->name;

	losses->skip |= gap->after_skip;
	if (gap->lost < 0 || gap->lost > INT64_MAX - losses->slots)
		losses->more = true;
	else
		losses->slots += gap->lost;
	return dbf_names_add(&losses->logs, 0, name, strlen(name)) < 0 ?
		       dbf_fail_memory(err) :
		       0;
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

static int check_output(const struct output *output, struct dbf_error *err)
{
	if (output->buf.failed)
		return dbf_fail_memory(err);
	if (output->failed)
		*err = output->error;
	return -output->failed;
}

/* Returns 1 if there were any, else 0 or -1. */
static int print_records(struct progress *progress, struct dbf_error *err)
{
	const struct format *format = progress->listing->format;
	bool sum_up = progress->listing->filtered && !format->keeps_gaps;
	struct output *output = &progress->listing->output;
	struct losses losses = { 0 };
	const struct dbf_record *next;
	int ret, any = 0;

	while ((ret = dbf_next(progress->reader, &next, err)) > 0 &&
	       !ferror(stdout)) {
		struct dbf_record record = *next;

		any = 1;
		record.after_skip |= losses.skip;
		losses.skip = false;
		if (record.kind == DBF_RECORD_GAP && sum_up)
			ret = count_loss(&losses, &record, err);
		else if (record.kind != DBF_RECORD_INCIDENT)
			format->record(output, &record);
		else if (dbf_query_concerns(progress->listing->query,
					    progress->source, record.incident))
			format->incident(output, &record);
		if (ret < 0 || (ret = check_output(output, err)))
			break;
	}
	if (!ret)
		warn_of_losses(&losses);
	dbf_names_free(&losses.logs);
	return ret < 0 ? -1 : any;
}

static void name_stopped_logs(const struct progress *progress)
{
	const struct dbf_log *log;

	for (size_t i = 0; (log = dbf_log_at(progress->source, i)); i++)
		if (log->stopped &&
		    dbf_query_chooses(progress->listing->query, log))
			cli_warn("%s: this log was stopped with `dbf stop`",
				 log->name);
}

static void print_remark(struct listing *listing, const char *text)
{
	if (listing->format->remark)
		listing->format->remark(&listing->output, text);
	else
		cli_warn("%s", text);
}

/* Say how the logs end; a follower says so whenever that changes. */
static void print_state(struct progress *progress)
{
	const struct dbf_info *info = dbf_source_info(progress->source);
	struct dbf_buf end = { 0 };

	story_warn_shortages(info->shortages & ~progress->shortages);
	progress->shortages = info->shortages;
	story_of_end(&end, progress->source);
	if (!end.size && progress->end.size)
		print_remark(progress->listing, "logging started again");
	else if (end.size && (!progress->end.size ||
			      strcmp(end.data, progress->end.data) != 0))
		print_remark(progress->listing, end.data);
	dbf_buf_free(&progress->end);
	progress->end = end;
}

static int print_all(struct progress *progress, struct dbf_error *err)
{
	struct listing *listing = progress->listing;
	bool first = true;
	int ret;

	name_stopped_logs(progress);
	story_warn_parts(progress->source);
	if (listing->reverse)
		print_state(progress);
	do {
		ret = print_records(progress, err);
		if (ret < 0 || ferror(stdout))
			return ret < 0 ? -1 : 0;
		print_state(progress);
		/* Only what has been delivered counts as passed. */
		if (listing->position && (ret || first) && !fflush(stdout) &&
		    position_store(listing->position, progress->reader, err))
			return -1;
		first = false;
		ret = listing->follow && pause_for(FOLLOW_INTERVAL_MS) ?
			      dbf_poll(progress->reader, err) :
			      0;
	} while (ret > 0);
	return ret;
}

/* Of several sources, each tells its own. */
static int check_boot_times(const struct dbf_source *source,
			    struct dbf_error *err)
{
	for (size_t i = 0; i < source->nr_logs; i++) {
		const struct dbf_log_state *state =
			dbf_log_state(source->logs[i]);

		if (!state->source->info.boot_time && !state->epoch &&
		    !state->log.kernel)
			return dbf_fail(
				err,
				"%s: this source does not tell when its system booted (leave out --clock boot)",
				state->source->info.name);
	}
	return 0;
}

static int start_reader(struct progress *progress, struct dbf_error *err)
{
	struct listing *listing = progress->listing;
	int resumed = 0;

	if (listing->output.boot_clock &&
	    check_boot_times(progress->source, err))
		return -1;
	if (listing->position)
		resumed = position_load(listing->position, listing->query, err);
	if (resumed < 0)
		return -1;
	if (resumed)
		listing->query->tail = DBF_UNSET;
	progress->reader =
		listing->follow || listing->position ?
			dbf_follow(progress->source, listing->query, err) :
			dbf_read(progress->source, listing->query, err);
	return progress->reader ? 0 : -1;
}

static int show_source(struct listing *listing, struct dbf_source *source,
		       struct dbf_error *err)
{
	struct progress progress = { .listing = listing, .source = source };
	struct output *output = &listing->output;
	int ret;

	if (start_reader(&progress, err))
		return -1;
	start_output(listing);
	output->name_width = widest_name(listing->query, source);
	if (listing->format->begin)
		listing->format->begin(output);
	ret = print_all(&progress, err);
	if (listing->format->end)
		listing->format->end(output);
	dbf_reader_free(progress.reader);
	dbf_buf_free(&progress.end);
	dbf_buf_free(&output->buf);
	dbf_names_free(&output->tracks);
	return ret;
}

int listing_run(struct listing *listing)
{
	struct dbf_source *source;
	struct dbf_error err;

	if (listing->format == &journal_format && journal_check(&err))
		return cli_error(&err);
	if (listing->follow || listing->position)
		prepare_to_follow();
	for (bool told = false;; told = true) {
		source = cli_open_source(&listing->from, &err);
		if (source || !listing->wait || err.errnum != ENODEV)
			break;
		if (!told)
			cli_warn("waiting for dbf.ko to be loaded");
		/* All that the module then has is new. */
		listing->query->tail = DBF_UNSET;
		if (!pause_for(WAIT_INTERVAL_MS))
			return 0;
	}
	if (!source || show_source(listing, source, &err))
		return cli_close(source, cli_error(&err));
	return cli_close(source, 0);
}
