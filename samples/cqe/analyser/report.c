// SPDX-License-Identifier: GPL-2.0
/* A queue pair's verdict, as text or JSON. */
#define _GNU_SOURCE
#include "report.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "print.h"
#include "status.h"

static const struct {
	const char *name, *advice;
} verdicts[] = {
	[VERDICT_OK] = { "ok", NULL },
	[VERDICT_EXPECTED] = { "expected",
			       "This one command was marked to fail. It excuses no later one." },
	[VERDICT_NOT_RAISED] = { "error-not-raised",
				 "An error was expected, and the command succeeded. Either the check that should refuse it is missing, or the mark is on the wrong command." },
	[VERDICT_CAUSE_MISSING] = { "cause-missing",
				    "There are only flushes, and a flush is always a consequence, never the cause." },
	[VERDICT_LOAD] = { "load",
			   "Look at outstanding requests, MTU and burst size before the retry timers." },
	[VERDICT_BUG] = { "bug",
			  "Check, in this order: (1) was it meant, and not marked with expected_error; (2) the request and its set-up: keys, range, access flags, queue-pair state, peer; (3) only then the device." },
};

#define TEXT_WIDTH 76

/* Prints indented, broken at blanks. */
__attribute__((format(printf, 1, 2))) static void paragraph(const char *format,
							    ...)
{
	char text[512];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	for (const char *rest = text; *rest; rest += strspn(rest, " ")) {
		size_t length = strlen(rest);

		if (length > TEXT_WIDTH) {
			const char *blank = memrchr(rest, ' ', TEXT_WIDTH + 1);

			length = blank ? (size_t)(blank - rest) : TEXT_WIDTH;
		}
		printf("  %.*s\n", (int)length, rest);
		rest += length;
	}
}

static size_t first_shown(const struct report *report)
{
	size_t index = report->finding.index;

	return index > report->context ? index - report->context : 0;
}

static void print_loss(const struct report *report)
{
	if (report->finding.verdict != VERDICT_CAUSE_MISSING) {
		if (report->lost > 0)
			paragraph(
				"The log lost entries (%" PRId64
				" slots), so flushes or an earlier error may be missing.",
				report->lost);
	} else if (report->lost > 0) {
		paragraph(
			"The log lost entries (%" PRId64
			" slots), and the cause may be among them: give it more areas or pages.",
			report->lost);
	} else if (report->lost == 0) {
		paragraph(
			"The log lost no entries, so look for a disconnect, an asynchronous event or a request that was not logged.");
	} else {
		paragraph(
			"Whether the log lost entries is unknown: this source does not say.");
	}
}

static void print_entries(const struct report *report)
{
	for (size_t i = first_shown(report); i <= report->finding.index; i++) {
		printf("  %c ", i == report->finding.index ? '>' : ' ');
		print_time(stdout, report->entries[i].time);
		putchar(' ');
		print_escaped(stdout, report->entries[i].text);
		putchar('\n');
	}
}

void report_text(const struct report *report)
{
	const struct finding *finding = &report->finding;
	const struct status *status = status_find(finding->status);

	print_escaped(stdout, report->log);
	printf(": qp %" PRIu32 " (0x%" PRIx32 "): %s", report->qp, report->qp,
	       verdicts[finding->verdict].name);
	if (finding->verdict == VERDICT_OK) {
		printf(", completions: %zu\n\n", finding->completions);
		return;
	}
	putchar('\n');
	if (finding->status != STATUS_SUCCESS)
		printf("  status %" PRIu32 " (0x%02" PRIx32
		       "), %s: %s; flushes: %zu\n",
		       finding->status, finding->status, status->name,
		       status->meaning, finding->flushes);
	paragraph("%s", verdicts[finding->verdict].advice);
	if (finding->verdict >= VERDICT_CAUSE_MISSING) {
		paragraph("For this status, look first at %s.",
			  status->look_first);
		print_loss(report);
	}
	if (finding->later_errors)
		printf("  Unexpected errors after this one: %zu\n",
		       finding->later_errors);
	print_entries(report);
	putchar('\n');
}

void report_summary(const size_t *counts)
{
	const char *separator = "";

	for (size_t i = VERDICT_BUG + 1; i--;) {
		if (!counts[i])
			continue;
		printf("%s%zu %s", separator, counts[i], verdicts[i].name);
		separator = ", ";
	}
	putchar('\n');
}

static void json_status(uint32_t code)
{
	const struct status *status = status_find(code);

	printf("\"status\":%" PRIu32
	       ",\"status_name\":\"%s\",\"meaning\":\"%s\",\"look_first\":\"%s\"",
	       code, status->name, status->meaning, status->look_first);
}

static void json_entry(const struct entry *entry)
{
	fputs("{\"time\":\"", stdout);
	print_time(stdout, entry->time);
	fputs("\",\"text\":", stdout);
	print_json_string(entry->text);
	putchar('}');
}

void report_json(const struct report *report)
{
	const struct finding *finding = &report->finding;

	printf("{\"qp\":%" PRIu32 ",\"verdict\":\"%s\",", report->qp,
	       verdicts[finding->verdict].name);
	json_status(finding->status);
	fputs(",\"advice\":", stdout);
	print_json_string(verdicts[finding->verdict].advice);
	fputs(",\"log\":", stdout);
	print_json_string(report->log);
	if (report->lost < 0)
		fputs(",\"lost\":null", stdout);
	else
		printf(",\"lost\":%" PRId64, report->lost);
	printf(",\"completions\":%zu,\"flushes\":%zu,\"later_errors\":%zu,\"entry\":",
	       finding->completions, finding->flushes, finding->later_errors);
	if (finding->verdict == VERDICT_OK)
		fputs("null", stdout);
	else
		json_entry(&report->entries[finding->index]);
	fputs(",\"before\":[", stdout);
	for (size_t i = first_shown(report); i < finding->index; i++) {
		json_entry(&report->entries[i]);
		fputs(i + 1 < finding->index ? "," : "", stdout);
	}
	puts("]}");
}

void report_statuses(bool json)
{
	for (const struct status *status = statuses; status->name; status++) {
		if (json) {
			putchar('{');
			json_status(status->code);
			puts("}");
			continue;
		}
		printf("%" PRIu32 " (0x%02" PRIx32 ") %s: %s\n", status->code,
		       status->code, status->name, status->meaning);
		if (status->code != STATUS_SUCCESS)
			paragraph("Look first at %s.", status->look_first);
	}
}
