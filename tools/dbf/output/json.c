// SPDX-License-Identifier: GPL-2.0-or-later
/* One object a line, for jq and log shippers. */
#include <inttypes.h>

#include "dbf/output/output.h"

void output_json_fields(FILE *out, const struct dbf_value *const *fields)
{
	for (size_t i = 0; fields[i]; i++) {
		const struct dbf_value *value = fields[i];

		putc(i ? ',' : '{', out);
		dbf_json_string(out, value->name, strlen(value->name));
		putc(':', out);
		if (value->kind == DBF_VALUE_UNSIGNED)
			fprintf(out, "%" PRIu64, value->number);
		else if (value->kind == DBF_VALUE_SIGNED ||
			 value->kind == DBF_VALUE_BOOL)
			fputs(value->text, out);
		else
			dbf_json_string(out, value->text, strlen(value->text));
	}
	putc('}', out);
}

void output_json_names(FILE *out, const char *const *names)
{
	putc('[', out);
	for (size_t i = 0; names[i]; i++) {
		fputs(i ? "," : "", out);
		dbf_json_string(out, names[i], strlen(names[i]));
	}
	putc(']', out);
}

static void print_times(const struct dbf_record *record)
{
	char time[OUTPUT_TIME_SIZE];

	output_wall_time(record->time, time);
	printf(",\"time\":\"%s\"", time);
	if (output.boot_clock) {
		output_time(record, time);
		printf(",\"uptime\":%s", time);
	}
}

static void print_header(const struct dbf_record *record)
{
	if (!record->log->kernel)
		cli_json_number("area", record->area);
	print_times(record);
	if (record->level != DBF_NO_LEVEL)
		cli_json_number("level", record->level);
	if (!record->log->kernel)
		cli_json_flag("exception", record->exception);
	if (record->cpu != DBF_NO_CPU)
		cli_json_number("cpu", record->cpu);
	if (record->context)
		cli_json_string("context", dbf_context_name(record->context));
	if (record->log->has_pid)
		cli_json_number("pid", record->pid);
	if (record->log->kernel)
		return;
	printf(",\"caller\":\"%0*" PRIx64 "\"", dbf_caller_digits(record->log),
	       record->caller);
	if (record->symbol)
		cli_json_string("symbol", record->symbol);
	if (record->cut)
		cli_json_flag("cut", true);
}

static void print_incident(const struct dbf_record *record)
{
	printf("{\"incident\":%" PRIu64, record->incident->number);
	print_times(record);
	cli_json_string("kind", record->incident->kind);
	cli_json_string("cause", record->data);
	fputs(",\"logs\":", stdout);
	output_json_names(stdout, record->incident->logs);
	putchar('}');
}

void output_json_object(const struct dbf_record *record)
{
	if (record->incident) {
		print_incident(record);
		return;
	}
	fputs("{\"log\":", stdout);
	cli_json_string(NULL, record->log->name);
	if (record->log->kernel)
		cli_json_flag("kernel", true);
	if (record->kind == DBF_RECORD_GAP) {
		bool has_area = record->area != DBF_NO_AREA;

		cli_json_number("area",
				has_area ? (int)record->area : DBF_UNKNOWN);
		cli_json_number("lost",
				record->lost < 0 ? DBF_UNKNOWN : record->lost);
	} else if (record->kind != DBF_RECORD_LINE) {
		print_header(record);
	}
	if (record->kind == DBF_RECORD_DATA) {
		printf(",\"data\":\"%s\"", output_hex(record));
	} else if (record->kind != DBF_RECORD_GAP) {
		fputs(",\"text\":", stdout);
		dbf_json_string(stdout, record->data, record->size);
	}
	if (record->fields) {
		fputs(",\"fields\":", stdout);
		output_json_fields(stdout, record->fields);
	} else if (record->text) {
		cli_json_string("text", record->text);
	}
	putchar('}');
}

static void json_record(const struct dbf_record *record)
{
	output_json_object(record);
	putchar('\n');
}

const struct format json_format = { .record = json_record, .keeps_gaps = true };
