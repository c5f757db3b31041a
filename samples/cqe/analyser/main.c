// SPDX-License-Identifier: GPL-2.0
/*
 * dbf-cqe: which error completion is the cause?
 *
 * It needs nothing but an installed dbf: cc *.c -ldbf -o dbf-cqe
 */
#include <ctype.h>
#include <err.h>
#include <getopt.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include <libdbf.h>

#include "print.h"
#include "report.h"

#define CONTEXT_MAX 1000000

static const char help[] =
	"Usage: dbf-cqe [OPTION...] [LOG-GLOB...]\n"
	"\n"
	"Gives each RDMA queue pair in a dbf log a verdict from its first error.\n"
	"\n"
	"  --from SOURCE       whatever dbf reads; may be repeated (default: this system)\n"
	"  --context N         show N entries before the cause (default: 5)\n"
	"  --format text|json  json is one line per queue pair\n"
	"  --statuses          list the statuses and where to look first\n"
	"\n"
	"Verdicts: bug, load, cause-missing, error-not-raised, expected, ok.\n"
	"Exit status: 1 for a bug or a failure, 2 for usage, 3 for a damaged source.\n"
	"\n"
	"Examples:\n"
	"  dbf-cqe\n"
	"  dbf-cqe --from vmcore --format json | jq 'select(.verdict == \"bug\")'\n";

struct arguments {
	const char **sources;
	size_t nr_sources;
	const char *const *globs;
	size_t context;
	bool json, list_statuses;
};

/* An entry that names a queue pair, with its place among all those read. */
struct sighting {
	const struct dbf_log *log;
	size_t order;
	struct entry entry;
};

struct sightings {
	struct sighting *list;
	size_t count, room, completions, malformed;
};

static void *checked(void *memory)
{
	if (!memory)
		errx(EXIT_FAILURE, "out of memory");
	return memory;
}

static int finish_output(int status)
{
	if (fflush(stdout) || ferror(stdout))
		err(EXIT_FAILURE, "standard output");
	return status;
}

static size_t parse_context(const char *text)
{
	char *end;
	unsigned long value = strtoul(text, &end, 10);

	if (!isdigit((unsigned char)*text) || *end || value > CONTEXT_MAX)
		errx(DBF_ERR_USAGE,
		     "--context takes a number from 0 to %d, not '%s'",
		     CONTEXT_MAX, text);
	return value;
}

static bool is_json(const char *format)
{
	if (strcmp(format, "json") != 0 && strcmp(format, "text") != 0)
		errx(DBF_ERR_USAGE, "--format takes text or json, not '%s'",
		     format);
	return !strcmp(format, "json");
}

static void parse_arguments(int argc, char **argv, struct arguments *args)
{
	static const struct option options[] = {
		{ "context", required_argument, NULL, 'c' },
		{ "format", required_argument, NULL, 'F' },
		{ "from", required_argument, NULL, 'f' },
		{ "help", no_argument, NULL, 'h' },
		{ "statuses", no_argument, NULL, 's' },
		{ "version", no_argument, NULL, 'V' },
		{ 0 },
	};
	int option;

	while ((option = getopt_long(argc, argv, "h", options, NULL)) != -1) {
		if (option == '?')
			errx(DBF_ERR_USAGE, "try --help");
		else if (option == 'c')
			args->context = parse_context(optarg);
		else if (option == 'F')
			args->json = is_json(optarg);
		else if (option == 'f')
			args->sources[args->nr_sources++] = optarg;
		else if (option == 's')
			args->list_statuses = true;
		else if (option == 'V')
			printf("dbf-cqe %s\n", dbf_version());
		else
			fputs(help, stdout);
		if (option == 'V' || option == 'h')
			exit(finish_output(EXIT_SUCCESS));
	}
	args->globs = (const char *const *)argv + optind;
}

/* The library never prints: it hands over its notes and errors. */
static void print_note(void *context, enum dbf_note_kind kind, const char *text)
{
	(void)context;
	(void)kind;
	fputs("dbf-cqe: ", stderr);
	print_escaped(stderr, text);
	putc('\n', stderr);
}

static _Noreturn void fail(const struct dbf_error *error)
{
	print_note(NULL, DBF_NOTE_DAMAGE, error->text);
	exit(error->code);
}

static void report_malformed(const struct dbf_record *record, const char *field)
{
	char start[201];

	snprintf(start, sizeof(start), "%s", record->data);
	fputs("dbf-cqe: ", stderr);
	print_escaped(stderr, record->log->name);
	fputs(": ", stderr);
	print_time(stderr, record->time);
	fprintf(stderr,
		": skipped a completion whose %s is missing, repeated or no valid number: ",
		field);
	print_escaped(stderr, start);
	putc('\n', stderr);
}

static void take_record(struct sightings *seen, const struct dbf_record *record)
{
	struct completion completion = { 0 };
	struct sighting *sighting;
	enum entry_kind kind;
	const char *fault;

	if (record->kind != DBF_RECORD_TEXT)
		return;
	kind = completion_parse(record->data, &completion, &fault);
	if (kind == ENTRY_MALFORMED) {
		report_malformed(record, fault);
		seen->malformed++;
	}
	if (kind != ENTRY_COMPLETION && kind != ENTRY_ABOUT_QP)
		return;
	if (seen->count == seen->room) {
		seen->room = 2 * seen->room + 64;
		seen->list = checked(
			realloc(seen->list, seen->room * sizeof(*seen->list)));
	}
	sighting = &seen->list[seen->count++];
	sighting->log = record->log;
	sighting->order = seen->count;
	sighting->entry =
		(struct entry){ record->time, checked(strdup(record->data)),
				kind == ENTRY_COMPLETION, completion };
	seen->completions += kind == ENTRY_COMPLETION;
}

/* Reads the logs that match @globs; none means all. */
static void read_logs(struct dbf_source *source, const char *const *globs,
		      struct sightings *seen)
{
	struct dbf_query *query = checked(dbf_query_new(NULL));
	const struct dbf_record *record;
	struct dbf_reader *reader;
	struct dbf_error error;
	int more;

	for (; *globs; globs++)
		if (dbf_query_set(query, "log", *globs, &error))
			fail(&error);
	reader = dbf_read(source, query, &error);
	if (!reader)
		fail(&error);
	while ((more = dbf_next(reader, &record, &error)) > 0)
		take_record(seen, record);
	if (more < 0)
		fail(&error);
	dbf_reader_free(reader);
	dbf_query_free(query);
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Queue pair numbers repeat between devices, so the log is part of the key. */
static int compare_queue_pairs(const struct sighting *a,
			       const struct sighting *b)
{
	int names = strcmp(a->log->name, b->log->name);

	if (a->log != b->log)
		return names ? names :
			       COMPARE((uintptr_t)a->log, (uintptr_t)b->log);
	return COMPARE(a->entry.completion.qp, b->entry.completion.qp);
}

static int compare_sightings(const void *left, const void *right)
{
	const struct sighting *a = left, *b = right;
	int order = compare_queue_pairs(a, b);

	return order ? order : COMPARE(a->order, b->order);
}

/* Reports on each queue pair, and returns whether one has a bug. */
static bool judge_all(const struct arguments *args, struct sightings *seen)
{
	struct entry *entries = checked(calloc(seen->count, sizeof(*entries)));
	size_t verdicts[VERDICT_BUG + 1] = { 0 };

	qsort(seen->list, seen->count, sizeof(*seen->list), compare_sightings);
	for (size_t at = 0; at < seen->count;) {
		const struct sighting *first = &seen->list[at];
		struct report report = { .log = first->log->name,
					 .lost = first->log->lost,
					 .qp = first->entry.completion.qp,
					 .entries = entries,
					 .context = args->context };
		size_t count = 0;

		while (at < seen->count &&
		       !compare_queue_pairs(first, &seen->list[at]))
			entries[count++] = seen->list[at++].entry;
		report.finding = triage(entries, count);
		if (!report.finding.completions)
			continue;
		verdicts[report.finding.verdict]++;
		(args->json ? report_json : report_text)(&report);
	}
	if (!args->json)
		report_summary(verdicts);
	free(entries);
	return verdicts[VERDICT_BUG];
}

static int analyse(const struct arguments *args)
{
	struct dbf_options options = { .size = sizeof(options),
				       .note = print_note };
	struct sightings seen = { 0 };
	const struct dbf_info *info;
	struct dbf_source *source;
	struct dbf_error error;
	int status;

	source =
		dbf_open_all(args->sources, args->nr_sources, &options, &error);
	if (!source)
		fail(&error);
	info = dbf_source_info(source);
	read_logs(source, args->globs, &seen);
	status = seen.malformed || info->damaged ? DBF_ERR_DAMAGED :
						   EXIT_SUCCESS;
	if (!seen.completions) {
		warnx("%s: no completions (does the driver call dbf_cqe_log()?)",
		      info->name);
		status = status ? status : EXIT_FAILURE;
	} else if (judge_all(args, &seen)) {
		status = EXIT_FAILURE;
	}
	for (size_t i = 0; i < seen.count; i++)
		free(seen.list[i].entry.text);
	free(seen.list);
	dbf_close(source);
	return status;
}

int main(int argc, char **argv)
{
	const char *sources[argc];
	struct arguments args = { sources, .context = 5 };

	setlocale(LC_CTYPE, "C.UTF-8");
	parse_arguments(argc, argv, &args);
	if (!args.list_statuses)
		return finish_output(analyse(&args));
	report_statuses(args.json);
	return finish_output(EXIT_SUCCESS);
}
