// SPDX-License-Identifier: GPL-2.0-or-later
/* One object a line, for jq and log shippers. */
#include <inttypes.h>

#include "dbf/output/output.h"
#include "lib/model/render.h"
#include "lib/model/source.h"
#include "cli/escape.h"

static void print_gap(FILE *out, const struct dbf_record *gap)
{
	if (gap->area == DBF_NO_AREA)
		fputs(",\"area\":null", out);
	else
		fprintf(out, ",\"area\":%u", gap->area);
	if (gap->lost < 0)
		fputs(",\"lost\":null", out);
	else
		fprintf(out, ",\"lost\":%" PRId64, gap->lost);
}

static void print_times(const struct output *output,
			const struct dbf_record *record)
{
	char time[OUTPUT_TIME_SIZE];

	output_wall_time(output, record->time, time);
	fprintf(output->out, ",\"time\":\"%s\"", time);
	if (output->boot_clock) {
		output_time(output, record, time);
		fprintf(output->out, ",\"uptime\":%s", time);
	}
}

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

static void print_header(const struct output *output,
			 const struct dbf_record *record)
{
	FILE *out = output->out;

	if (!record->log->kernel)
		fprintf(out, ",\"area\":%u", record->area);
	print_times(output, record);
	if (record->level != DBF_NO_LEVEL)
		fprintf(out, ",\"level\":%u", record->level);
	if (!record->log->kernel)
		fputs(record->exception ? ",\"exception\":true" :
					  ",\"exception\":false",
		      out);
	if (record->cpu != DBF_NO_CPU)
		fprintf(out, ",\"cpu\":%u", record->cpu);
	if (record->context)
		fprintf(out, ",\"context\":\"%s\"",
			dbf_context_name(record->context));
	if (record->log->has_pid)
		fprintf(out, ",\"pid\":%u", record->pid);
	if (record->log->kernel)
		return;
	fprintf(out, ",\"caller\":\"%0*" PRIx64 "\"",
		dbf_caller_digits(record->log), record->caller);
	if (record->symbol) {
		fputs(",\"symbol\":", out);
		dbf_json_string(out, record->symbol, strlen(record->symbol));
	}
	if (record->cut)
		fputs(",\"cut\":true", out);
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

static void print_incident(const struct output *output,
			   const struct dbf_record *record)
{
	const struct dbf_incident_info *incident = record->incident;
	FILE *out = output->out;

	fprintf(out, "{\"incident\":%" PRIu64, incident->number);
	print_times(output, record);
	fputs(",\"kind\":", out);
	dbf_json_string(out, incident->kind, strlen(incident->kind));
	fputs(",\"cause\":", out);
	dbf_json_string(out, record->data, record->size);
	fputs(",\"logs\":", out);
	output_json_names(out, incident->logs);
	putc('}', out);
}

void output_json_object(struct output *output, const struct dbf_record *record)
{
	FILE *out = output->out;

	if (record->kind == DBF_RECORD_INCIDENT) {
		print_incident(output, record);
		return;
	}
	fputs("{\"log\":", out);
	dbf_json_string(out, record->log->name, strlen(record->log->name));
	if (record->log->kernel)
		fputs(",\"kernel\":true", out);
	if (record->kind == DBF_RECORD_GAP)
		print_gap(out, record);
	else if (record->kind != DBF_RECORD_LINE)
		print_header(output, record);
	if (record->kind == DBF_RECORD_DATA) {
		output->buf.size = 0;
		dbf_add_hex(&output->buf, record->data, record->size);
		fprintf(out, ",\"data\":\"%s\"",
			output->buf.failed ? "" : output->buf.data);
	} else if (record->kind != DBF_RECORD_GAP) {
		fputs(",\"text\":", out);
		dbf_json_string(out, record->data, record->size);
	}
	if (record->fields) {
		fputs(",\"fields\":", out);
		output_json_fields(out, record->fields);
	} else if (record->text) {
		fputs(",\"text\":", out);
		dbf_json_string(out, record->text, strlen(record->text));
	}
	putc('}', out);
}

static void json_record(struct output *output, const struct dbf_record *record)
{
	output_json_object(output, record);
	putc('\n', output->out);
}

const struct format json_format = {
	.name = "json",
	.record = json_record,
	.incident = json_record,
	.keeps_gaps = true,
};
