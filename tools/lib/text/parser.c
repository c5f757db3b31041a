// SPDX-License-Identifier: GPL-2.0-or-later
/* Turning the lines of a view, or of a paste of one, into entries. */
#include "lib/text/parser.h"

#include <stdarg.h>

/* hex_ascii prints four characters for a byte; mail adds some. */
#define HEX_TEXT_MAX ((size_t)5 * DBF_MAX_BUF_SIZE)

struct dbf_log *dbf_parser_log(struct dbf_parser *parser, enum dbf_form form,
			       const char *name)
{
	struct dbf_name *known =
		dbf_intern(parser->source, &parser->logs, form, name);
	struct dbf_log *log = known->value;

	if (log)
		return log;
	log = known->value = dbf_log_add(parser->source, name);
	/* Only an excerpt tells the order in which entries were written. */
	if (log && form != DBF_FORM_EXCERPT)
		dbf_log_set_text(log);
	if (log && form == DBF_FORM_KERNEL)
		dbf_log_set_flags(log, DBF_LOG_KERNEL | DBF_LOG_DMESG);
	if (log && form == DBF_FORM_INCIDENTS)
		dbf_log_set_flags(log, DBF_LOG_KERNEL | DBF_LOG_INCIDENT_LIST);
	return log;
}

void dbf_parser_append(struct dbf_log *log, const struct dbf_record *record)
{
	if (!log->kernel && record->kind != DBF_RECORD_GAP)
		dbf_log_add_view(log,
				 record->newline ? DBF_SPRINTF : DBF_HEX_ASCII,
				 NULL);
	dbf_log_append(log, record);
}

static bool find_first(struct dbf_parser *parser)
{
	struct dbf_lines *lines = &parser->lines;

	return dbf_find_header(lines->text, lines->text + lines->size,
			       DBF_NO_AREA, &parser->header);
}

/*
 * Colour codes and no-break spaces before or in a header are a terminal's or a
 * mailer's, and then so are those in the message. Otherwise they are its own.
 */
bool dbf_parser_find(struct dbf_parser *parser)
{
	struct dbf_lines *lines = &parser->lines;
	struct dbf_buf *original = &parser->bytes;
	bool found = find_first(parser);
	size_t size = found ? (size_t)(parser->header.data - lines->text) :
			      lines->size;
	unsigned int what = 0;

	if (memchr(lines->text, '\033', size))
		what |= DBF_CLEAN_COLOURS;
	if (memchr(lines->text, '\xc2', size))
		what |= DBF_CLEAN_BLANKS;
	if (!what)
		return found;
	original->size = 0;
	dbf_buf_add(original, lines->text, lines->size);
	if (!dbf_allocated(parser->source, !original->failed))
		return false;
	dbf_lines_clean(lines, what);
	if (find_first(parser))
		return true;
	memcpy(lines->text, original->data, original->size + 1);
	lines->size = original->size;
	return false;
}

/* The entry with its caller; and what that shows about the log. */
static struct dbf_entry take_header(struct dbf_parser *parser)
{
	const struct dbf_header *header = &parser->header;
	struct dbf_entry entry = header->entry;

	entry.caller = dbf_index_of(parser->source, &parser->source->callers,
				    header->caller, header->symbol,
				    strlen(header->symbol));
	if (header->caller_digits > 8)
		parser->log->word_size = 8;
	else if (header->caller_digits == 8 && parser->log->word_size < 0)
		parser->log->word_size = 4;
	return entry;
}

void dbf_parser_add_entries(struct dbf_parser *parser)
{
	const char *end = parser->lines.text + parser->lines.size;
	struct dbf_header *header = &parser->header;
	struct dbf_buf *bytes = &parser->bytes;

	dbf_parser_report(parser);
	parser->found = true;
	parser->blank_lines = 0;
	for (bool more = true; more;) {
		struct dbf_entry entry = take_header(parser);
		char *data = header->data;

		if (dbf_parse_hex_ascii(data, end, parser->all_hex, bytes)) {
			entry.kind = DBF_RECORD_DATA;
			entry.size = (uint32_t)bytes->size;
			if (parser->log->buf_size < 0)
				parser->log->buf_size = (int)entry.size;
			parser->in_message = false;
			dbf_store_add(parser->store, &entry, bytes->data,
				      parser->err);
			return;
		}
		dbf_allocated(parser->source, !bytes->failed);
		if (parser->all_hex)
			dbf_parser_damage(
				parser,
				"the data is not hex and ASCII, and is shown as it stands");
		more = dbf_find_header(data, end, entry.area, header);
		entry.kind = DBF_RECORD_TEXT;
		entry.size = (uint32_t)((more ? header->start : end) - data);
		entry.newline = !more && parser->lines.terminated;
		dbf_store_add(parser->store, &entry, data, parser->err);
		parser->messages++;
		parser->in_message = true;
	}
}

/* Mail wraps long lines: the last message may now be whole hex and ASCII. */
static void unwrap_data(struct dbf_parser *parser)
{
	struct dbf_store *store = parser->store;
	struct dbf_entry *entry = dbf_store_at(store, store->last);
	char line[HEX_TEXT_MAX + 1];

	if (entry->size > HEX_TEXT_MAX ||
	    !memchr(dbf_entry_data(entry), '|', entry->size))
		return;
	memcpy(line, dbf_entry_data(entry), entry->size + 1);
	for (char *at = line; (at = strchr(at, '\n'));)
		*at = ' ';
	if (!dbf_parse_hex_ascii(dbf_skip_blanks(line), line + entry->size,
				 false, &parser->bytes))
		return;
	entry->kind = DBF_RECORD_DATA;
	entry->newline = false;
	entry->size = 0;
	parser->messages--;
	parser->in_message = false;
	dbf_store_extend(store, parser->bytes.data, parser->bytes.size,
			 parser->err);
}

void dbf_parser_continue(struct dbf_parser *parser, const char *text,
			 const char *end)
{
	for (unsigned long i = 0; i <= parser->blank_lines; i++)
		dbf_store_extend(parser->store, "\n", 1, parser->err);
	parser->blank_lines = 0;
	dbf_store_extend(parser->store, text, (size_t)(end - text),
			 parser->err);
	unwrap_data(parser);
}

void dbf_parser_skip(struct dbf_parser *parser)
{
	if (!parser->first_skipped)
		parser->first_skipped = parser->lines.number;
	parser->last_skipped = parser->lines.number;
	parser->in_message = false;
}

void dbf_parser_report(struct dbf_parser *parser)
{
	unsigned long first = parser->first_skipped;
	const char *name = parser->lines.in->name;

	parser->first_skipped = 0;
	if (!first || parser->quiet || parser->err->code)
		return;
	if (first == parser->last_skipped)
		dbf_note(parser->source, "%s: line %lu: skipped, not an entry",
			 name, first);
	else
		dbf_note(parser->source,
			 "%s: lines %lu-%lu: skipped, not entries", name, first,
			 parser->last_skipped);
}

void dbf_parser_check_unquoted(const struct dbf_parser *parser, const char *at)
{
	const char *text = parser->lines.text, *quote = NULL;

	for (const char *c = text; c < at; c++)
		if (*c == '"' && (c == text || c[-1] != '\\'))
			quote = quote ? NULL : c;
	if (!quote || parser->in_message || !strchr(at, '"'))
		return;
	while (quote > text && quote[-1] == ' ')
		quote--;
	if (quote == text || strchr(":,;\t", quote[-1]))
		dbf_refuse(
			parser->source,
			"line %lu: the log's lines are strings in JSON or CSV (take them out first, as with `jq -r .message`)",
			parser->lines.number);
}

void dbf_parser_damage(struct dbf_parser *parser, const char *format, ...)
{
	char what[128];
	va_list args;

	va_start(args, format);
	vsnprintf(what, sizeof(what), format, args);
	va_end(args);
	dbf_parser_report(parser);
	parser->in_message = false;
	if (!parser->quiet && !parser->err->code)
		dbf_damage(parser->source, "%s: line %lu: %s",
			   parser->lines.in->name, parser->lines.number, what);
}

void dbf_parser_free(struct dbf_parser *parser)
{
	dbf_lines_free(&parser->lines);
	dbf_buf_free(&parser->bytes);
	dbf_names_free(&parser->logs);
}
