// SPDX-License-Identifier: GPL-2.0-or-later
/* What the formats of `dbf show` share. */
#include "dbf/output/output.h"

#include <inttypes.h>

struct output output;

static struct dbf_buf scratch;

void output_lines(const char *text, size_t size, const char *indent)
{
	for (;;) {
		const char *newline = memchr(text, '\n', size);
		size_t line = newline ? (size_t)(newline - text) : size;

		if (output.terminal)
			dbf_terminal_text(stdout, text, line);
		else
			fwrite(text, 1, line, stdout);
		if (!newline)
			return;
		putchar('\n');
		fputs(indent, stdout);
		text += line + 1;
		size -= line + 1;
	}
}

void output_wall_time(int64_t time, char text[OUTPUT_TIME_SIZE])
{
	int minutes = output.local_clock ? dbf_local_offset(time) / 60 : 0;

	dbf_format_time(text, (int64_t)((uint64_t)time +
					(uint64_t)(minutes * 60 * DBF_SECOND)));
	if (output.local_clock)
		snprintf(strchr(text, 'Z'), sizeof("+01:00"), "%c%02d:%02d",
			 minutes < 0 ? '-' : '+', abs(minutes) / 60 % 100,
			 abs(minutes) % 60);
}

void output_time(const struct dbf_record *record, char text[OUTPUT_TIME_SIZE])
{
	bool early = record->printk_time < 0;
	uint64_t since = (uint64_t)record->printk_time;

	if (!output.boot_clock) {
		output_wall_time(record->time, text);
		return;
	}
	if (early)
		since = -since;
	snprintf(text, OUTPUT_TIME_SIZE, "%s%" PRIu64 ".%09u", early ? "-" : "",
		 since / DBF_SECOND, (unsigned int)(since % DBF_SECOND));
}

static void add_gap(struct dbf_buf *buf, const struct dbf_record *gap)
{
	static const char *const causes[] = {
		[DBF_LOSS_OVERWRITTEN] = "overwritten",
		[DBF_LOSS_DROPPED] = "dropped",
		[DBF_LOSS_UNFINISHED] = "unfinished",
		[DBF_LOSS_DAMAGED] = "damaged",
		[DBF_LOSS_OMITTED] = "omitted",
	};

	if (gap->lost < 0)
		dbf_buf_printf(buf, "an unknown number of entries lost");
	else
		dbf_buf_printf(buf, "%" PRId64 " %s lost", gap->lost,
			       gap->lost == 1 ? "slot" : "slots");
	if (gap->area != DBF_NO_AREA && !gap->log->kernel)
		dbf_buf_printf(buf, " in area %u", gap->area);
	if (gap->loss && (size_t)gap->loss < ARRAY_SIZE(causes))
		dbf_buf_printf(buf, " (%s)", causes[gap->loss]);
}

const struct dbf_buf *output_words(const struct dbf_record *record)
{
	struct dbf_buf *buf = &scratch;

	buf->size = 0;
	if (record->kind == DBF_RECORD_GAP)
		add_gap(buf, record);
	else if (record->kind == DBF_RECORD_INCIDENT)
		dbf_buf_printf(buf, "incident (%s)%s%s", record->incident->kind,
			       record->size ? ": " : "", record->data);
	else if (record->text)
		dbf_buf_add(buf, record->text, strlen(record->text));
	else if (record->kind == DBF_RECORD_DATA)
		dbf_add_hex_ascii(buf, record->data, record->size);
	else
		dbf_buf_add(buf, record->data, record->size);
	return xchecked(buf->failed ? NULL : buf);
}

const char *output_hex(const struct dbf_record *record)
{
	scratch.size = 0;
	dbf_add_hex(&scratch, record->data, record->size);
	return xchecked(scratch.failed ? NULL : scratch.data);
}

void output_warn(const struct dbf_record *record)
{
	char time[OUTPUT_TIME_SIZE];

	output_time(record, time);
	cli_warn("%s: %s",
		 record->kind == DBF_RECORD_GAP ? record->log->name : time,
		 output_words(record)->data);
}
