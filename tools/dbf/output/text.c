// SPDX-License-Identifier: GPL-2.0-or-later
/* For people: time, log, level, CPU, caller by name, and the message. */
#include <inttypes.h>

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
	if (!record->time && record->kind != DBF_RECORD_TEXT &&
	    record->kind != DBF_RECORD_DATA) {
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

	if (!output->verbose && !output->terminal)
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
	if (record->log->kernel)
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

static void print_entry(struct output *output, const struct dbf_record *record)
{
	print_origin(output, record);
	if (record->exception)
		colour(output, BOLD_RED);
	if (record->kind == DBF_RECORD_TEXT) {
		output_lines(output, record->data, record->size, "    ");
		return;
	}
	if (record->text) {
		output_lines(output, record->text, strlen(record->text),
			     "    ");
		return;
	}
	output->buf.size = 0;
	dbf_add_hex_ascii(&output->buf, record->data, record->size);
	if (!output->buf.failed)
		fprintf(output->out, "%s%s", output->buf.data,
			record->cut ? " [cut]" : "");
}

static void text_record(struct output *output, const struct dbf_record *record)
{
	if (record->after_skip)
		fputs("--\n", output->out);
	if (record->kind != DBF_RECORD_LINE)
		print_time(output, record);
	print_name(output, record->log);
	if (record->kind == DBF_RECORD_GAP) {
		colour(output, YELLOW);
		fprintf(output->out, "-- %s --", output_gap(output, record));
	} else if (record->kind == DBF_RECORD_LINE) {
		output_lines(output, record->data, record->size, "");
	} else {
		print_entry(output, record);
	}
	colour(output, PLAIN);
	putc('\n', output->out);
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

const struct format text_format = {
	.name = "text",
	.record = text_record,
	.remark = text_remark,
};
