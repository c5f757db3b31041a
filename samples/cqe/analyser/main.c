// SPDX-License-Identifier: GPL-2.0
/* dbf-cqe: which error completion is the cause? */
#include <string.h>

#include "util/program.h"
#include "report.h"
#include "util/times.h"

static const char help[] =
	"Usage: dbf-cqe [OPTION...] [LOG-GLOB...]\n"
	"\n"
	"Gives each RDMA queue pair in a dbf log a verdict from its first error.\n"
	"\n"
	"  --from SOURCE       whatever dbf reads (default: this system; -: standard input)\n"
	"  --context N         show N entries before the cause (default: 5)\n"
	"  --format text|json  json is one object a queue pair, each on its own line\n"
	"  --statuses          list the statuses and where to look first\n"
	"\n"
	"Verdicts: bug, load, cause-missing, error-not-raised, expected, ok.\n"
	"Exit status: 1 for a bug or a failure, 2 for usage, 3 for a damaged source.\n"
	"\n"
	"Examples:\n"
	"  dbf-cqe\n"
	"  dbf-cqe --from vmcore --format json | jq 'select(.verdict == \"bug\")'\n";

struct arguments {
	const char *source;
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
	size_t count, completions, malformed;
};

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

	while ((option = next_option(argc, argv, "h", options)) != -1) {
		if (option == 'c')
			args->context =
				option_number("--context", optarg, 0, 1000000);
		else if (option == 'F')
			args->json = option_is_json(optarg);
		else if (option == 'f')
			args->source = optarg;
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

static void report_malformed(const struct dbf_record *record, const char *field)
{
	char time[DBF_TIME_SIZE], *text;

	dbf_format_time(time, record->time);
	text = xasprintf(
		"%s: %s: skipped a completion whose %s is missing, repeated or no valid number: %.200s",
		record->log->name, time, field, record->data);
	warn_escaped(text);
	free(text);
}

static void take_record(void *context, const struct dbf_record *record)
{
	struct completion completion = { 0 };
	struct sightings *seen = context;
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
	sighting = APPEND(seen->list, seen->count);
	sighting->log = record->log;
	sighting->order = seen->count;
	sighting->entry = (struct entry){ record->time, xstrdup(record->data),
					  kind == ENTRY_COMPLETION,
					  completion };
	seen->completions += kind == ENTRY_COMPLETION;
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
	struct entry *entries = xcalloc(seen->count, sizeof(*entries));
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
	struct dbf_source *source = open_source(args->source);
	const struct dbf_info *info = dbf_source_info(source);
	struct sightings seen = { 0 };
	int status;

	read_source(source, args->globs, take_record, &seen);
	status = seen.malformed || info->damaged ? EXIT_DAMAGED : EXIT_SUCCESS;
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
	struct arguments args = { .context = 5 };

	parse_arguments(argc, argv, &args);
	if (!args.list_statuses)
		return finish_output(analyse(&args));
	report_statuses(args.json);
	return finish_output(EXIT_SUCCESS);
}
