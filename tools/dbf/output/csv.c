// SPDX-License-Identifier: GPL-2.0-or-later
/* The fields of the JSON format as columns. */
#include <inttypes.h>

#include "dbf/output/output.h"

static void csv_begin(void)
{
	printf("log,area,time,level,exception,cpu,caller,symbol,text,data%s\n",
	       output.verbose ? ",context,pid" : "");
}

static void print_cell(const char *text, size_t size)
{
	char *cell = NULL;
	size_t cell_size;
	FILE *memory;

	if (!output.terminal) {
		dbf_csv_cell(stdout, text, size);
		return;
	}
	memory = xchecked(open_memstream(&cell, &cell_size));
	dbf_csv_cell(memory, text, size);
	fclose(memory);
	output_lines(xchecked(cell), cell_size, "");
	free(cell);
}

static void print_number(bool is_known, unsigned int number)
{
	printf(is_known ? ",%u" : ",", number);
}

/* A kernel message has fewer columns, and an incident only a time and a text. */
static void csv_record(const struct dbf_record *record)
{
	const struct dbf_log *log = record->log;
	bool is_data = record->kind == DBF_RECORD_DATA;
	bool is_entry = is_data || record->kind == DBF_RECORD_TEXT;
	bool of_driver = is_entry && !log->kernel;
	char time[OUTPUT_TIME_SIZE] = "";

	if (record->kind == DBF_RECORD_GAP) {
		output_warn(record);
		return;
	}
	if (!record->incident)
		print_cell(log->name, strlen(log->name));
	print_number(of_driver, record->area);
	if (record->kind != DBF_RECORD_LINE)
		output_time(record, time);
	printf(",%s", time);
	print_number(is_entry && record->level != DBF_NO_LEVEL, record->level);
	printf(of_driver ? ",%s" : ",", record->exception ? "true" : "false");
	print_number(of_driver || (is_entry && record->cpu != DBF_NO_CPU),
		     record->cpu);
	/* Without 0x, a spreadsheet would round the address as a number. */
	printf(of_driver ? ",0x%0*" PRIx64 "," : ",,", dbf_caller_digits(log),
	       record->caller);
	if (of_driver && record->symbol)
		print_cell(record->symbol, strlen(record->symbol));
	putchar(',');
	if (!is_data || record->text) {
		const struct dbf_buf *words = output_words(record);

		print_cell(words->data, words->size);
	}
	printf(",%s", is_data ? output_hex(record) : "");
	if (output.verbose) {
		printf(is_entry && record->context ? ",%s" : ",",
		       dbf_context_name(record->context));
		print_number(is_entry && log->has_pid, record->pid);
	}
	putchar('\n');
}

const struct format csv_format = { .begin = csv_begin, .record = csv_record };
