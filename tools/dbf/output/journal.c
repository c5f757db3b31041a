// SPDX-License-Identifier: GPL-2.0-or-later
/* Into the journal, as native fields. It never gets an address. */
#include <ctype.h>
#include <syslog.h>

#include "dbf/journal.h"
#include "dbf/output/output.h"
#include "lib/model/render.h"
#include "lib/model/source.h"

#define FIELD_PREFIX "DBF_FIELD_"

static int priority_of(const struct dbf_record *record)
{
	/* LOG_ERR is left to `dbf collect`: one such line for each incident. */
	static const int by_level[] = { LOG_WARNING, LOG_WARNING, LOG_NOTICE,
					LOG_INFO };

	if (record->kind == DBF_RECORD_GAP || record->exception)
		return LOG_WARNING;
	if (record->log->kernel && record->level <= LOG_DEBUG)
		return (int)record->level;
	if (record->log->kernel || record->kind == DBF_RECORD_LINE)
		return LOG_INFO;
	return record->level < ARRAY_SIZE(by_level) ? by_level[record->level] :
						      LOG_DEBUG;
}

static void add_time(struct journal_entry *entry, int64_t time)
{
	char text[DBF_TIME_SIZE];

	dbf_format_time(text, time);
	if (time)
		journal_add(entry, "DBF_TIME=%s", text);
}

static void add_header(struct journal_entry *entry,
		       const struct dbf_record *record)
{
	if (record->log->kernel) {
		journal_add(entry, "DBF_KERNEL=true");
	} else {
		journal_add(entry, "DBF_AREA=%u", record->area);
		journal_add(entry, "DBF_EXCEPTION=%s",
			    record->exception ? "true" : "false");
	}
	if (record->level != DBF_NO_LEVEL)
		journal_add(entry, "DBF_LEVEL=%u", record->level);
	if (record->cpu != DBF_NO_CPU)
		journal_add(entry, "DBF_CPU=%u", record->cpu);
	if (record->context)
		journal_add(entry, "DBF_CONTEXT=%s",
			    dbf_context_name(record->context));
	if (record->log->has_pid)
		journal_add(entry, "DBF_PID=%u", record->pid);
	/* The kernel names a place outside its symbols by its address. */
	if (record->symbol && strncmp(record->symbol, "0x", 2) != 0)
		journal_add(entry, "DBF_CALLER=%s", record->symbol);
	if (record->cut)
		journal_add(entry, "DBF_CUT=true");
}

static void add_fields(struct journal_entry *entry,
		       const struct dbf_value *const *fields)
{
	char *json = NULL;
	FILE *memory = cli_memory_stream(&json);

	output_json_fields(memory, fields);
	cli_memory_close(memory);
	journal_add(entry, "DBF_FIELDS=%s", json);
	free(json);
	for (; *fields; fields++) {
		char name[JOURNAL_NAME_MAX + 1];

		snprintf(name, sizeof(name), FIELD_PREFIX "%s",
			 (*fields)->name);
		for (unsigned char *at = (unsigned char *)name; *at; at++)
			*at = isalnum(*at) ? (unsigned char)toupper(*at) : '_';
		journal_add(entry, "%s=%s", name, (*fields)->text);
	}
}

static void add_content(struct output *output, struct journal_entry *entry,
			const struct dbf_record *record)
{
	if (record->kind != DBF_RECORD_DATA) {
		journal_add_bytes(entry, "DBF_TEXT", record->data,
				  record->size);
		return;
	}
	output->buf.size = 0;
	dbf_add_hex(&output->buf, record->data, record->size);
	journal_add_bytes(entry, "DBF_DATA", output->buf.data,
			  output->buf.size);
	if (record->fields)
		add_fields(entry, record->fields);
	else if (record->text)
		journal_add(entry, "DBF_TEXT=%s", record->text);
}

static void send(struct output *output, struct journal_entry *entry,
		 int priority, const char *log, const char *text, size_t size)
{
	struct dbf_buf message = { 0 };

	dbf_buf_printf(&message, log ? "%s: " : "", log);
	dbf_buf_add(&message, text, size);
	output->buf.failed |= message.failed;
	if (journal_send(entry, priority, message.data, message.size,
			 &output->error))
		output->failed = true;
	dbf_buf_free(&message);
}

static void journal_record(struct output *output,
			   const struct dbf_record *record)
{
	struct journal_entry entry = { 0 };

	journal_add(&entry, "DBF_LOG=%s", record->log->name);
	add_time(&entry, record->time);
	if (record->kind == DBF_RECORD_GAP) {
		if (record->area != DBF_NO_AREA)
			journal_add(&entry, "DBF_AREA=%u", record->area);
		journal_add(&entry,
			    record->lost < 0 ? "DBF_LOST=unknown" :
					       "DBF_LOST=%lld",
			    (long long)record->lost);
	} else {
		if (record->kind != DBF_RECORD_LINE)
			add_header(&entry, record);
		add_content(output, &entry, record);
	}
	output_words(output, record);
	send(output, &entry, priority_of(record), record->log->name,
	     output->buf.data, output->buf.size);
}

static void journal_incident(struct output *output,
			     const struct dbf_record *record)
{
	struct journal_entry entry = { 0 };
	char *logs = NULL;
	FILE *memory = cli_memory_stream(&logs);

	add_time(&entry, record->time);
	journal_add(&entry, "DBF_NUMBER=%llu",
		    (unsigned long long)record->incident->number);
	output_json_names(memory, record->incident->logs);
	cli_memory_close(memory);
	journal_add(&entry, "DBF_LOGS=%s", logs);
	free(logs);
	journal_add(&entry, "DBF_KIND=%s", record->incident->kind);
	journal_add(&entry, "DBF_CAUSE=%s", record->incident->words);
	output_words(output, record);
	send(output, &entry, LOG_WARNING, NULL, output->buf.data,
	     output->buf.size);
}

static void journal_remark(struct output *output, const char *text)
{
	struct journal_entry entry = { 0 };

	send(output, &entry, LOG_WARNING, NULL, text, strlen(text));
}

const struct format journal_format = {
	.name = "journal",
	.record = journal_record,
	.incident = journal_incident,
	.remark = journal_remark,
	.keeps_gaps = true,
};
