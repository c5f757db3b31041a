// SPDX-License-Identifier: GPL-2.0-or-later
/* For people: time, log, level, CPU, caller and message, or fewer of those. */
#include <inttypes.h>
#include <syslog.h>

#include "dbf/output/output.h"
#include "lib/model/render.h"
#include "lib/model/source.h"

#define GREEN "32"
#define YELLOW "33"
#define CYAN "36"
#define DIM "2"
#define BOLD_RED "1;31"
#define PLAIN ""

static void colour(const struct output *output, const char *code)
{
	if (output->colour)
		fprintf(output->out, "\033[%sm", code);
}

static void print_time(const struct output *output,
		       const struct dbf_record *record)
{
	char text[OUTPUT_TIME_SIZE];
	int size;

	/* A gap in an area without entries has none. */
	if (!record->time && record->kind == DBF_RECORD_GAP) {
		fprintf(output->out, "%*s",
			output->boot_clock  ? 15 :
			output->local_clock ? 33 :
					      28,
			"");
		return;
	}
	output_time(output, record, text);
	/* Up to the microseconds. */
	size = (int)strcspn(text, ".") + 7;
	colour(output, GREEN);
	if (output->boot_clock)
		fprintf(output->out, "[%12.*s] ", size, text);
	else
		fprintf(output->out, "%.*s%s ", size, text, text + size + 3);
}

static void print_name(struct output *output, const struct dbf_log *log)
{
	int size = (int)strlen(log->name);

	/* A follower meets new logs. */
	if (size > output->name_width && size < DBF_NAME_LEN)
		output->name_width = size;
	colour(output, CYAN);
	output_lines(output, log->name, (size_t)size, "");
	colour(output, PLAIN);
	fprintf(output->out, "%*s",
		size < output->name_width ? output->name_width - size + 1 : 1,
		"");
}

static void print_context(const struct output *output,
			  const struct dbf_record *record)
{
	const char *context = dbf_context_name(record->context);

	if (!output->verbose)
		return;
	if (context)
		fprintf(output->out, "%-7s ", context);
	if (record->log->has_pid)
		fprintf(output->out, "pid%u ", record->pid);
}

static void print_origin(const struct output *output,
			 const struct dbf_record *record)
{
	colour(output, DIM);
	if (record->level == DBF_NO_LEVEL)
		fputs("   ", output->out);
	else
		fprintf(output->out, "%u%c ", record->level,
			record->exception ? '*' : ' ');
	if (record->cpu != DBF_NO_CPU)
		fprintf(output->out, "cpu%u ", record->cpu);
	print_context(output, record);
	if (record->log->kernel)
		fputs("printk", output->out);
	else if (record->symbol)
		output_lines(output, record->symbol, strlen(record->symbol),
			     "");
	else
		fprintf(output->out, "%0*" PRIx64,
			dbf_caller_digits(record->log), record->caller);
	fputs(": ", output->out);
	colour(output, PLAIN);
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

static void print_words(struct output *output, const struct dbf_record *record)
{
	bool is_mark = !is_entry(record) && record->kind != DBF_RECORD_LINE;
	const char *words = output_words(output, record);

	if (colour_of(record))
		colour(output, colour_of(record));
	if (is_mark)
		fputs("-- ", output->out);
	output_lines(output, words, output->buf.failed ? 0 : output->buf.size,
		     is_entry(record) ? "    " : "");
	if (is_mark)
		fputs(" --", output->out);
	else if (record->cut && record->kind == DBF_RECORD_DATA &&
		 !record->text)
		fputs(" [cut]", output->out);
	colour(output, PLAIN);
	putc('\n', output->out);
}

static void text_record(struct output *output, const struct dbf_record *record)
{
	if (record->after_skip)
		fputs("--\n", output->out);
	if (record->kind != DBF_RECORD_LINE)
		print_time(output, record);
	if (record->kind != DBF_RECORD_INCIDENT)
		print_name(output, record->log);
	if (is_entry(record))
		print_origin(output, record);
	print_words(output, record);
}

static void text_remark(struct output *output, const char *text)
{
	colour(output, YELLOW);
	fputs("-- ", output->out);
	output_lines(output, text, strlen(text), "");
	fputs(" --", output->out);
	colour(output, PLAIN);
	putc('\n', output->out);
}

/* The date has a line of its own, whenever it changes. */
static void print_time_of_day(struct output *output,
			      const struct dbf_record *record)
{
	char time[OUTPUT_TIME_SIZE], day[sizeof(output->day)];

	if (!record->time) {
		fprintf(output->out, "%16s", "");
		return;
	}
	output_wall_time(output, record->time, time);
	snprintf(day, sizeof(day), "%.10s %s", time,
		 output->local_clock ? time + 29 : "UTC");
	if (strcmp(day, output->day) != 0)
		text_remark(output, memcpy(output->day, day, sizeof(day)));
	colour(output, GREEN);
	fprintf(output->out, "%.15s ", time + 11);
}

static void short_record(struct output *output, const struct dbf_record *record)
{
	if (record->after_skip)
		fputs("--\n", output->out);
	if (record->kind != DBF_RECORD_LINE && output->boot_clock)
		print_time(output, record);
	else if (record->kind != DBF_RECORD_LINE)
		print_time_of_day(output, record);
	if (record->kind != DBF_RECORD_INCIDENT)
		print_name(output, record->log);
	if (is_entry(record))
		fputs(record->exception ? "* " : "  ", output->out);
	print_words(output, record);
}

const struct format text_format = {
	.name = "text",
	.record = text_record,
	.incident = text_record,
	.remark = text_remark,
};

const struct format short_format = {
	.name = "short",
	.record = short_record,
	.incident = short_record,
	.remark = text_remark,
};
