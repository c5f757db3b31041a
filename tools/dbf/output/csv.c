// SPDX-License-Identifier: GPL-2.0-or-later
/* The fields of the JSON format as columns. */
#include <inttypes.h>
#include <stdlib.h>

#include "dbf/output/output.h"
#include "lib/model/render.h"
#include "lib/model/source.h"
#include "cli/escape.h"

static void csv_begin(struct output *output)
{
	fprintf(output->out,
		"log,area,time,level,exception,cpu,caller,symbol,text,data%s\n",
		output->verbose ? ",context,pid" : "");
}

static void print_cell(struct output *output, const char *text, size_t size)
{
	char *cell = NULL;
	FILE *memory;

	if (!output->terminal) {
		dbf_csv_cell(output->out, text, size);
		return;
	}
	memory = cli_memory_stream(&cell);
	dbf_csv_cell(memory, text, size);
	cli_memory_close(memory);
	output_lines(output, cell, strlen(cell), "");
	free(cell);
}

static void print_header(struct output *output, const struct dbf_record *record)
{
	char time[OUTPUT_TIME_SIZE];

	output_time(output, record, time);
	if (record->log->kernel) {
		fprintf(output->out, ",,%s,", time);
		if (record->level != DBF_NO_LEVEL)
			fprintf(output->out, "%u", record->level);
		fputs(",,", output->out);
		if (record->cpu != DBF_NO_CPU)
			fprintf(output->out, "%u", record->cpu);
		fputs(",,", output->out);
		return;
	}
	/* Without 0x, a spreadsheet would round the address as a number. */
	fprintf(output->out, ",%u,%s,%u,%s,%u,0x%0*" PRIx64 ",", record->area,
		time, record->level, record->exception ? "true" : "false",
		record->cpu, dbf_caller_digits(record->log), record->caller);
	if (record->symbol)
		print_cell(output, record->symbol, strlen(record->symbol));
}

static void print_context(FILE *out, const struct dbf_record *record)
{
	fprintf(out, ",%s,",
		record->context ? dbf_context_name(record->context) : "");
	if (record->log->has_pid)
		fprintf(out, "%u", record->pid);
}

static void csv_record(struct output *output, const struct dbf_record *record)
{
	if (record->kind == DBF_RECORD_GAP) {
		output_warn(output, record);
		return;
	}
	print_cell(output, record->log->name, strlen(record->log->name));
	if (record->kind == DBF_RECORD_LINE)
		fputs(",,,,,,,", output->out);
	else
		print_header(output, record);
	putc(',', output->out);
	output->buf.size = 0;
	if (record->kind == DBF_RECORD_DATA)
		dbf_add_hex(&output->buf, record->data, record->size);
	else
		print_cell(output, record->data, record->size);
	if (record->text)
		print_cell(output, record->text, strlen(record->text));
	fprintf(output->out, ",%s", output->buf.size ? output->buf.data : "");
	if (output->verbose)
		print_context(output->out, record);
	putc('\n', output->out);
}

/* A row without a log. */
static void csv_incident(struct output *output, const struct dbf_record *record)
{
	char time[OUTPUT_TIME_SIZE];
	const char *words = output_words(output, record);

	output_time(output, record, time);
	fprintf(output->out, ",,%s,,,,,,", time);
	print_cell(output, words, strlen(words));
	fputs(output->verbose ? ",,,\n" : ",\n", output->out);
}

const struct format csv_format = {
	.name = "csv",
	.begin = csv_begin,
	.record = csv_record,
	.incident = csv_incident,
};
