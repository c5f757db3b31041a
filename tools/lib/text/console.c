// SPDX-License-Identifier: GPL-2.0-or-later
/* What the lines of an excerpt say: see "DOC: console" in dbf_stream.h. */
#include "lib/text/console.h"

#include <inttypes.h>
#include <stdlib.h>

#include <uapi/dbf_stream.h>

size_t dbf_unescape(char *text, size_t size)
{
	size_t to = 0;

	for (size_t at = 0; at < size; at++) {
		int byte = -1;

		if (size - at >= 4 && text[at] == '\\' && text[at + 1] == 'x')
			byte = dbf_hex_byte(text + at + 2);
		text[to++] = (char)(byte < 0 ? text[at] : byte);
		at += byte < 0 ? 0 : 3;
	}
	text[to] = '\0';
	return to;
}

static int64_t field(const char *text, const char *key, int64_t min,
		     int64_t max)
{
	const char *at = strstr(text, key);
	long long value;
	char *end;

	if (!at)
		return DBF_UNKNOWN;
	at += strlen(key);
	value = strtoll(at, &end, 10);
	return end > at && value >= min && value <= max ? value : DBF_UNKNOWN;
}

void dbf_console_found(struct dbf_console *console, const char *start)
{
	struct dbf_parser *parser = console->parser;

	dbf_parser_check_unquoted(parser, start);
	/* The lines between an excerpt's are the kernel's own, as is to be expected. */
	parser->first_skipped = 0;
	parser->in_message = false;
	dbf_printk_line(&console->printk, parser, true);
}

void dbf_console_begin(struct dbf_console *console, const char *line)
{
	int64_t offset =
		field(line, " boot_offset=", INT64_MIN / 2, INT64_MAX / 2);

	/* A board without a clock has an offset of about 0, which stands for none. */
	if (offset != DBF_UNKNOWN)
		console->printk.offset = offset + !offset;
	if (field(line, "version=", 0, INT32_MAX) > DBF_EXCERPT_VERSION)
		dbf_refuse(
			console->parser->source,
			"the excerpt is of a newer dbf (use that release to read it)");
}

void dbf_console_end(struct dbf_console *console, const char *line)
{
	int64_t logs = field(line, "other_logs=", 0, INT32_MAX);
	int64_t slots = field(line, "omitted=", 1, INT64_MAX - 1);

	console->in_entry = console->after_loss = false;
	if (logs >= 0 && slots > 0)
		dbf_note(console->parser->source,
			 "the excerpt left out %" PRId64
			 " more logs and %" PRId64
			 " more slots (raise the module's parameter dump_kb)",
			 logs, slots);
}

bool dbf_console_choose(struct dbf_console *console, enum dbf_form form,
			const char *name)
{
	struct dbf_log *log = dbf_parser_log(console->parser, form, name);

	/* A gap that has been added to this log stands for the same loss. */
	console->after_loss &= log != console->log;
	console->in_entry = false;
	console->log = log;
	return log;
}

void dbf_console_describe(struct dbf_console *console, const char *keys)
{
	struct dbf_log *log = console->log;
	int64_t omitted = field(keys, "omitted=", 0, INT64_MAX - 1);
	int64_t flags = field(keys, "flags=", 0, UINT32_MAX);
	bool is_known = dbf_intern(console->parser->source, &console->printed,
				   (uint64_t)omitted, log->name)
				->count++;

	/* What a later excerpt omits may or may not be in an earlier one. */
	if (log->areas != DBF_UNKNOWN && omitted)
		omitted = is_known ? 0 : DBF_UNKNOWN;
	log->level = (int)field(keys, "level=", -1, 6);
	log->pages = (int)field(keys, "pages=", 0, INT32_MAX);
	log->areas = (int)field(keys, "areas=", 1, DBF_MAX_AREAS);
	log->buf_size = (int)field(keys, "buf_size=", 1, DBF_MAX_BUF_SIZE);
	if (flags > 0 && !(flags & DBF_LOG_KERNEL))
		dbf_log_set_flags(log, (uint32_t)flags);
	console->after_loss = false;
	dbf_log_gap(log, DBF_NO_AREA, omitted, DBF_LOSS_OMITTED);
}

/* Whether no earlier excerpt has printed the entry. */
static bool is_new(struct dbf_console *console, const struct dbf_record *record)
{
	char key[DBF_SYMBOL_MAX];
	struct dbf_name *printed;

	snprintf(key, sizeof(key), "%p %u %u %s", (void *)console->log,
		 record->area, record->cpu, record->symbol);
	printed = dbf_intern(console->parser->source, &console->printed,
			     (uint64_t)record->time, key);
	if (!printed->count)
		printed->count = console->excerpts + 1;
	return printed->count == console->excerpts + 1;
}

void dbf_console_entry(struct dbf_console *console, const char *word,
		       struct dbf_record *record, char *text)
{
	int64_t pid = field(word, ",pid=", 1, UINT32_MAX);

	record->newline = !dbf_starts(word, "data");
	record->kind = record->newline ? DBF_RECORD_TEXT : DBF_RECORD_DATA;
	record->pid = pid > 0 ? (unsigned int)pid : 0;
	for (int i = DBF_CONTEXT_SOFTIRQ; i <= DBF_CONTEXT_NMI; i++)
		if (strstr(word, dbf_context_name(i)))
			record->context = i;
	if (console->after_loss)
		dbf_console_lose(console);
	console->after_loss = false;
	console->log->has_pid |= pid > 0;
	if (!is_new(console, record))
		return;
	dbf_parser_append(console->log, record);
	console->in_entry = !console->parser->err->code;
	dbf_console_more(console, text);
}

static struct dbf_entry *last_entry(const struct dbf_console *console)
{
	const struct dbf_store *store = &dbf_log_state(console->log)->store;

	return dbf_store_at(store, store->last);
}

static void extend(struct dbf_console *console, const char *data, size_t size)
{
	dbf_store_extend(&dbf_log_state(console->log)->store, data, size,
			 console->parser->err);
}

void dbf_console_more(struct dbf_console *console, char *text)
{
	size_t size = strlen(text), count = 0;

	if (!console->in_entry)
		return;
	size -= size && text[size - 1] == ' ';
	console->goes_on = size && text[size - 1] == '\\';
	size -= console->goes_on;
	if (last_entry(console)->kind == DBF_RECORD_TEXT) {
		extend(console, text, dbf_unescape(text, size));
		return;
	}
	text[size] = '\0';
	for (int byte; (byte = dbf_hex_byte(text + 2 * count)) >= 0; count++)
		text[count] = (char)byte;
	extend(console, text, count);
	if (2 * count == size)
		return;
	if (strcmp(text + 2 * count, DBF_CUT_MARK) != 0)
		dbf_parser_damage(console->parser,
				  "the end of an entry's data is garbled");
	dbf_console_cut(console);
}

void dbf_console_cut(struct dbf_console *console)
{
	if (!console->in_entry)
		return;
	last_entry(console)->cut = true;
	/* Text can go on behind its mark, but bytes would be out of place. */
	console->in_entry = last_entry(console)->kind == DBF_RECORD_TEXT;
	if (console->in_entry)
		extend(console, DBF_CUT_MARK, strlen(DBF_CUT_MARK));
}

void dbf_console_lose(struct dbf_console *console)
{
	if (console->goes_on)
		dbf_console_cut(console);
	console->in_entry = false;
	console->after_loss = true;
	if (console->log && !console->log->kernel)
		dbf_log_gap(console->log,
			    last_entry(console) ? last_entry(console)->area :
						  DBF_NO_AREA,
			    DBF_UNKNOWN, DBF_LOSS_DAMAGED);
}
