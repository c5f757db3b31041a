// SPDX-License-Identifier: GPL-2.0-or-later
/* Turning the lines of a view, or of a paste of one, into entries. */
#include "lib/text/parser.h"

#include <stdarg.h>

/* hex_ascii prints four characters for a byte; mail adds some. */
#define HEX_TEXT_MAX ((size_t)5 * DBF_MAX_BUF_SIZE)

struct dbf_log *dbf_parser_log(struct dbf_parser *parser, enum dbf_form form,
			       const char *name, struct dbf_error *err)
{
	long index = dbf_names_add(&parser->logs, form, name, strlen(name));

	if (index < 0) {
		dbf_fail_memory(err);
		return NULL;
	}
	if (!parser->logs.items[index].value)
		parser->logs.items[index].value =
			dbf_log_add(parser->source, name, err);
	return parser->logs.items[index].value;
}

struct dbf_log *dbf_parser_incidents(struct dbf_parser *parser,
				     struct dbf_error *err)
{
	struct dbf_log *list =
		dbf_parser_log(parser, DBF_FORM_INCIDENTS, "incidents", err);

	if (list) {
		dbf_log_set_flags(list, DBF_LOG_KERNEL | DBF_LOG_INCIDENT_LIST);
		dbf_log_set_text(list);
	}
	return list;
}

static bool find_first(struct dbf_parser *parser)
{
	struct dbf_lines *lines = &parser->lines;

	return dbf_find_header(lines->text, lines->text + lines->size,
			       DBF_NO_AREA, &parser->header);
}

/* Colour codes before or in a header are a terminal's; a message's are its own. */
static void uncolour_entry(struct dbf_parser *parser)
{
	struct dbf_lines *lines = &parser->lines;
	struct dbf_buf *original = &parser->bytes;

	original->size = 0;
	dbf_buf_add(original, lines->text, lines->size);
	if (original->failed)
		return;
	dbf_lines_clean(lines, DBF_CLEAN_COLOURS);
	if (find_first(parser))
		return;
	memcpy(lines->text, original->data, original->size + 1);
	lines->size = original->size;
}

bool dbf_parser_find(struct dbf_parser *parser)
{
	const struct dbf_header *header = &parser->header;
	const char *text = parser->lines.text;
	bool found = find_first(parser);

	if (memchr(text, '\033',
		   found ? (size_t)(header->start - text) :
			   parser->lines.size)) {
		uncolour_entry(parser);
		found = find_first(parser);
	}
	if (!found)
		return false;
	if (!memchr(header->start, '\xc2',
		    (size_t)(header->data - header->start)))
		return true;
	/* Whatever put them into the header did so in the message too. */
	dbf_lines_clean(&parser->lines, DBF_CLEAN_BLANKS);
	return find_first(parser);
}

/* Fill in the caller, and what it shows about the log. */
static int take_header(struct dbf_parser *parser, struct dbf_entry *entry,
		       struct dbf_error *err)
{
	const struct dbf_header *header = &parser->header;
	long caller = dbf_caller_id(parser->source, header->caller,
				    header->symbol, header->symbol_size);

	if (caller < 0)
		return dbf_fail_memory(err);
	*entry = header->entry;
	entry->caller = (uint32_t)caller;
	if (header->caller_digits > 8)
		parser->log->word_size = 8;
	else if (header->caller_digits == 8 && parser->log->word_size < 0)
		parser->log->word_size = 4;
	return 0;
}

static int add_data(struct dbf_parser *parser, struct dbf_entry *entry,
		    struct dbf_error *err)
{
	entry->kind = DBF_RECORD_DATA;
	entry->size = (uint32_t)parser->bytes.size;
	if (parser->log->buf_size < 0)
		parser->log->buf_size = (int)entry->size;
	parser->in_message = false;
	return dbf_store_add(parser->store, entry, parser->bytes.data, err);
}

int dbf_parser_add_entries(struct dbf_parser *parser, struct dbf_error *err)
{
	const char *end = parser->lines.text + parser->lines.size;
	struct dbf_header *header = &parser->header;
	bool more = true;

	dbf_parser_report(parser);
	parser->found = true;
	parser->blank_lines = 0;
	while (more) {
		char *data = header->data;
		struct dbf_entry entry;

		if (take_header(parser, &entry, err))
			return -1;
		if (dbf_parse_hex_ascii(data, end, parser->all_hex,
					&parser->bytes))
			return add_data(parser, &entry, err);
		if (parser->bytes.failed)
			return dbf_fail_memory(err);
		if (parser->all_hex)
			dbf_parser_damage(
				parser,
				"the data is not hex and ASCII, and is shown as it stands");
		more = dbf_find_header(data, end, entry.area, header);
		entry.kind = DBF_RECORD_TEXT;
		entry.size = (uint32_t)((more ? header->start : end) - data);
		entry.newline = !more && parser->lines.terminated;
		if (dbf_store_add(parser->store, &entry, data, err))
			return -1;
		parser->messages++;
		parser->in_message = true;
	}
	return 0;
}

/* Mail wraps long lines: the last message may now be whole hex and ASCII. */
static int unwrap_data(struct dbf_parser *parser, struct dbf_error *err)
{
	struct dbf_store *store = parser->store;
	struct dbf_entry *entry = dbf_store_at(store, store->last);
	struct dbf_buf line = { 0 };
	bool is_data;

	if (entry->size > HEX_TEXT_MAX ||
	    !memchr(dbf_entry_data(entry), '|', entry->size))
		return 0;
	dbf_buf_add(&line, dbf_entry_data(entry), entry->size);
	if (line.failed)
		return dbf_fail_memory(err);
	for (char *at = line.data; (at = strchr(at, '\n'));)
		*at = ' ';
	is_data = dbf_parse_hex_ascii(dbf_skip_blanks(line.data),
				      line.data + line.size, false,
				      &parser->bytes);
	dbf_buf_free(&line);
	if (!is_data)
		return 0;
	entry->kind = DBF_RECORD_DATA;
	entry->newline = false;
	entry->size = 0;
	parser->messages--;
	parser->in_message = false;
	return dbf_store_extend(store, parser->bytes.data, parser->bytes.size,
				err);
}

int dbf_parser_continue(struct dbf_parser *parser, const char *text,
			const char *end, struct dbf_error *err)
{
	for (unsigned long i = 0; i <= parser->blank_lines; i++)
		if (dbf_store_extend(parser->store, "\n", 1, err))
			return -1;
	parser->blank_lines = 0;
	if (dbf_store_extend(parser->store, text, (size_t)(end - text), err))
		return -1;
	return unwrap_data(parser, err);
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
	if (!first || parser->quiet)
		return;
	if (first == parser->last_skipped)
		dbf_note(parser->source, "%s: line %lu: skipped, not an entry",
			 name, first);
	else
		dbf_note(parser->source,
			 "%s: lines %lu-%lu: skipped, not entries", name, first,
			 parser->last_skipped);
}

int dbf_parser_check_unquoted(const struct dbf_parser *parser, const char *at,
			      struct dbf_error *err)
{
	const char *text = parser->lines.text, *quote = NULL;

	for (const char *c = text; c < at; c++)
		if (*c == '"' && (c == text || c[-1] != '\\'))
			quote = quote ? NULL : c;
	if (!quote || parser->in_message || !strchr(at, '"'))
		return 0;
	while (quote > text && quote[-1] == ' ')
		quote--;
	if (quote > text && !strchr(":,;\t", quote[-1]))
		return 0;
	return dbf_fail(
		err,
		"%s: line %lu: the log's lines are strings in JSON or CSV (take them out first, as with `jq -r .message`)",
		parser->lines.in->name, parser->lines.number);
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
	if (!parser->quiet)
		dbf_damage(parser->source, "%s: line %lu: %s",
			   parser->lines.in->name, parser->lines.number, what);
}

void dbf_parser_free(struct dbf_parser *parser)
{
	dbf_lines_free(&parser->lines);
	dbf_buf_free(&parser->bytes);
	dbf_names_free(&parser->logs);
}
