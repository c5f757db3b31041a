// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/text/parser.h"

static bool find_first(struct dbf_parser *parser)
{
	struct dbf_lines *lines = &parser->lines;

	return dbf_find_header(lines->text, lines->text + lines->size,
			       DBF_NO_AREA, &parser->header);
}

bool dbf_parser_find(struct dbf_parser *parser)
{
	const struct dbf_header *header = &parser->header;

	if (!find_first(parser))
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
		parser->has_text = true;
		parser->in_message = true;
	}
	return 0;
}

int dbf_parser_continue(struct dbf_parser *parser, const char *text,
			const char *end, struct dbf_error *err)
{
	for (unsigned long i = 0; i <= parser->blank_lines; i++)
		if (dbf_store_extend(parser->store, "\n", 1, err))
			return -1;
	parser->blank_lines = 0;
	return dbf_store_extend(parser->store, text, (size_t)(end - text), err);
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

void dbf_parser_damage(struct dbf_parser *parser, const char *what)
{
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
}
