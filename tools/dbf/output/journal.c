// SPDX-License-Identifier: GPL-2.0-or-later
/* Into the journal, as native fields. It never gets an address. */
#include <ctype.h>
#include <inttypes.h>
#include <syslog.h>

#include "dbf/journal.h"
#include "dbf/output/output.h"

#define FIELD_PREFIX "DBF_FIELD_"

static int priority_of(const struct dbf_record *record)
{
	/* LOG_ERR is left to `dbf collect`: one such line for each incident. */
	static const int by_level[] = { LOG_WARNING, LOG_WARNING, LOG_NOTICE,
					LOG_INFO };

	if (record->kind == DBF_RECORD_GAP || record->incident ||
	    record->exception)
		return LOG_WARNING;
	if (record->log->kernel && record->level <= LOG_DEBUG)
		return (int)record->level;
	if (record->log->kernel || record->kind == DBF_RECORD_LINE)
		return LOG_INFO;
	return record->level < ARRAY_SIZE(by_level) ? by_level[record->level] :
						      LOG_DEBUG;
}

static void add_header(const struct dbf_record *record)
{
	if (record->log->kernel) {
		fputs("true", journal_field("DBF_KERNEL"));
	} else {
		fprintf(journal_field("DBF_AREA"), "%u", record->area);
		fputs(record->exception ? "true" : "false",
		      journal_field("DBF_EXCEPTION"));
	}
	if (record->level != DBF_NO_LEVEL)
		fprintf(journal_field("DBF_LEVEL"), "%u", record->level);
	if (record->cpu != DBF_NO_CPU)
		fprintf(journal_field("DBF_CPU"), "%u", record->cpu);
	if (record->context)
		fputs(dbf_context_name(record->context),
		      journal_field("DBF_CONTEXT"));
	if (record->log->has_pid)
		fprintf(journal_field("DBF_PID"), "%u", record->pid);
	/* The kernel names a place outside its symbols by its address. */
	if (record->symbol && strncmp(record->symbol, "0x", 2) != 0)
		fputs(record->symbol, journal_field("DBF_CALLER"));
	if (record->cut)
		fputs("true", journal_field("DBF_CUT"));
}

static void add_fields(const struct dbf_value *const *fields)
{
	output_json_fields(journal_field("DBF_FIELDS"), fields);
	for (; *fields; fields++) {
		char name[JOURNAL_NAME_MAX + 1];

		snprintf(name, sizeof(name), FIELD_PREFIX "%s",
			 (*fields)->name);
		for (unsigned char *at = (unsigned char *)name; *at; at++)
			*at = isalnum(*at) ? (unsigned char)toupper(*at) : '_';
		fputs((*fields)->text, journal_field(name));
	}
}

static void add_entry(const struct dbf_record *record)
{
	if (record->kind != DBF_RECORD_LINE)
		add_header(record);
	if (record->kind == DBF_RECORD_DATA)
		fputs(output_hex(record), journal_field("DBF_DATA"));
	else
		fwrite(record->data, 1, record->size,
		       journal_field("DBF_TEXT"));
	if (record->fields)
		add_fields(record->fields);
	else if (record->text)
		fputs(record->text, journal_field("DBF_TEXT"));
}

static void add_gap(const struct dbf_record *gap)
{
	if (gap->area != DBF_NO_AREA)
		fprintf(journal_field("DBF_AREA"), "%u", gap->area);
	fprintf(journal_field("DBF_LOST"),
		gap->lost < 0 ? "unknown" : "%" PRId64, gap->lost);
}

static void add_incident(const struct dbf_incident_info *incident)
{
	fprintf(journal_field("DBF_NUMBER"), "%" PRIu64, incident->number);
	output_json_names(journal_field("DBF_LOGS"), incident->logs);
	fputs(incident->kind, journal_field("DBF_KIND"));
	fputs(incident->words, journal_field("DBF_CAUSE"));
}

static void journal_record(const struct dbf_record *record)
{
	const char *log = record->incident ? NULL : record->log->name;
	const struct dbf_buf *words;

	if (log)
		fputs(log, journal_field("DBF_LOG"));
	if (record->time)
		fputs(DBF_TIME_TEXT(record->time), journal_field("DBF_TIME"));
	if (record->incident)
		add_incident(record->incident);
	else if (record->kind == DBF_RECORD_GAP)
		add_gap(record);
	else
		add_entry(record);
	words = output_words(record);
	journal_send(priority_of(record), log, words->data, words->size);
}

static void journal_remark(const char *text)
{
	journal_send(LOG_WARNING, NULL, text, strlen(text));
}

const struct format journal_format = {
	.record = journal_record,
	.remark = journal_remark,
	.keeps_gaps = true,
};
