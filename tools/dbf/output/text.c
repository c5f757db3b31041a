// SPDX-License-Identifier: GPL-2.0-or-later
/* For people: time, log, level, CPU, caller and message, or fewer of those. */
#include <inttypes.h>
#include <syslog.h>

#include "dbf/output/output.h"

#define GREEN "32"
#define YELLOW "33"
#define CYAN "36"
#define DIM "2"
#define BOLD_RED "1;31"
#define PLAIN ""

static void colour(const char *code)
{
	if (output.colour)
		printf("\033[%sm", code);
}

static void print_time(const struct dbf_record *record)
{
	char text[OUTPUT_TIME_SIZE];
	int size;

	/* A gap in an area without entries has none. */
	if (!record->time && record->kind == DBF_RECORD_GAP) {
		printf("%*s",
		       output.boot_clock  ? 15 :
		       output.local_clock ? 33 :
					    28,
		       "");
		return;
	}
	output_time(record, text);
	/* Up to the microseconds. */
	size = (int)strcspn(text, ".") + 7;
	colour(GREEN);
	if (output.boot_clock)
		printf("[%12.*s] ", size, text);
	else
		printf("%.*s%s ", size, text, text + size + 3);
}

static void print_name(const struct dbf_log *log)
{
	int size = (int)strlen(log->name);

	/* A follower meets new logs. */
	if (size > output.name_width && size < DBF_NAME_LEN)
		output.name_width = size;
	colour(CYAN);
	output_lines(log->name, (size_t)size, "");
	colour(PLAIN);
	do
		putchar(' ');
	while (size++ < output.name_width);
}

static void print_origin(const struct dbf_record *record)
{
	colour(DIM);
	if (record->level == DBF_NO_LEVEL)
		fputs("   ", stdout);
	else
		printf("%u%c ", record->level, record->exception ? '*' : ' ');
	if (record->cpu != DBF_NO_CPU)
		printf("cpu%u ", record->cpu);
	if (output.verbose && record->context)
		printf("%-7s ", dbf_context_name(record->context));
	if (output.verbose && record->log->has_pid)
		printf("pid%u ", record->pid);
	if (record->log->kernel)
		fputs("printk", stdout);
	else if (record->symbol)
		output_lines(record->symbol, strlen(record->symbol), "");
	else
		printf("%0*" PRIx64, dbf_caller_digits(record->log),
		       record->caller);
	fputs(": ", stdout);
	colour(PLAIN);
}

static const char *colour_of(const struct dbf_record *record)
{
	bool kernel = record->log->kernel;

	if (record->kind == DBF_RECORD_GAP)
		return YELLOW;
	if (record->kind == DBF_RECORD_INCIDENT || record->exception ||
	    (kernel && record->level <= LOG_ERR))
		return BOLD_RED;
	return kernel && record->level == LOG_WARNING ? YELLOW : NULL;
}

static bool is_entry(const struct dbf_record *record)
{
	return record->kind == DBF_RECORD_TEXT ||
	       record->kind == DBF_RECORD_DATA;
}

static void print_words(const struct dbf_record *record)
{
	bool is_mark = !is_entry(record) && record->kind != DBF_RECORD_LINE;
	const struct dbf_buf *words = output_words(record);

	if (colour_of(record))
		colour(colour_of(record));
	if (is_mark)
		fputs("-- ", stdout);
	output_lines(words->data, words->size, is_entry(record) ? "    " : "");
	if (is_mark)
		fputs(" --", stdout);
	else if (record->cut && record->kind == DBF_RECORD_DATA &&
		 !record->text)
		fputs(" [cut]", stdout);
	colour(PLAIN);
	putchar('\n');
}

static void text_remark(const char *text)
{
	colour(YELLOW);
	fputs("-- ", stdout);
	output_lines(text, strlen(text), "");
	fputs(" --", stdout);
	colour(PLAIN);
	putchar('\n');
}

/* The date has a line of its own, whenever it changes. */
static void print_time_of_day(const struct dbf_record *record)
{
	static char named[32];
	char time[OUTPUT_TIME_SIZE], day[sizeof(named)];

	if (!record->time) {
		printf("%16s", "");
		return;
	}
	output_wall_time(record->time, time);
	snprintf(day, sizeof(day), "%.10s %s", time,
		 output.local_clock ? time + 29 : "UTC");
	if (strcmp(day, named) != 0)
		text_remark(memcpy(named, day, sizeof(day)));
	colour(GREEN);
	printf("%.15s ", time + 11);
}

static void text_record(const struct dbf_record *record)
{
	if (record->after_skip)
		fputs("--\n", stdout);
	if (record->kind != DBF_RECORD_LINE && output.brief &&
	    !output.boot_clock)
		print_time_of_day(record);
	else if (record->kind != DBF_RECORD_LINE)
		print_time(record);
	if (record->kind != DBF_RECORD_INCIDENT)
		print_name(record->log);
	if (is_entry(record) && output.brief)
		fputs(record->exception ? "* " : "  ", stdout);
	else if (is_entry(record))
		print_origin(record);
	print_words(record);
}

const struct format text_format = {
	.record = text_record,
	.remark = text_remark,
};
