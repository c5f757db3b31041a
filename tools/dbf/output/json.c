// SPDX-License-Identifier: GPL-2.0-or-later
/* One object a line, for jq and log shippers. */
#include <inttypes.h>

#include "dbf/output/output.h"
#include "lib/render.h"
#include "util/escape.h"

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

static void print_header(const struct output *output,
			 const struct dbf_record *record)
{
	char time[DBF_TIME_SIZE];
	FILE *out = output->out;

	dbf_format_time(time, record->time);
	fprintf(out, ",\"area\":%u,\"time\":\"%s\"", record->area, time);
	if (output->boot_clock) {
		output_time(output, record->time, time);
		fprintf(out, ",\"uptime\":%s", time);
	}
	fprintf(out,
		",\"level\":%u,\"exception\":%s,\"cpu\":%u,\"caller\":\"%0*" PRIx64
		"\"",
		record->level, record->exception ? "true" : "false",
		record->cpu, dbf_caller_digits(record->log), record->caller);
	if (record->symbol) {
		fputs(",\"symbol\":", out);
		dbf_json_string(out, record->symbol, strlen(record->symbol));
	}
	if (record->cut)
		fputs(",\"cut\":true", out);
}

void output_json_object(struct output *output, const struct dbf_record *record)
{
	FILE *out = output->out;

	fputs("{\"log\":", out);
	dbf_json_string(out, record->log->name, strlen(record->log->name));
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
	putc('}', out);
}

static void json_record(struct output *output, const struct dbf_record *record)
{
	output_json_object(output, record);
	putc('\n', output->out);
}

const struct format json_format = { .name = "json", .record = json_record };
