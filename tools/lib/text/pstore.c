// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Putting the parts of pstore's records back in order. Each line is held as an
 * entry whose time is its boot, its record and its part, so a merge sorts them.
 */
#include "lib/text/paste.h"

#include <stdlib.h>

#include "lib/model/merge.h"

/* More than the six digits of a heading's numbers can count. */
#define RANGE INT64_C(1000000)

/* The place of "REASON#RECORD PartNUMBER" within its boot, or -1. */
static int64_t parse_heading(const char *text)
{
	char record[7], part[7], next = '\n';
	int end = 0;

	if (!strchr(text, '#') ||
	    sscanf(text, "%*[A-Za-z]#%6[0-9] Part%6[0-9]%n%*[ \t]%c", record,
		   part, &end, &next) < 2 ||
	    !strchr(" \t\r\n", text[end]) || !strchr("\r\n", next))
		return -1;
	return strtol(record, NULL, 10) * RANGE + RANGE - 1 -
	       strtol(part, NULL, 10);
}

bool dbf_is_pstore_part(const unsigned char *head, size_t size)
{
	char start[64] = "";

	memcpy(start, head, size < sizeof(start) ? size : sizeof(start) - 1);
	return parse_heading(start) >= 0;
}

static void take_held(struct dbf_parser *parser, const struct dbf_store *held,
		      void (*take)(void *context), void *context)
{
	struct dbf_merge merge = { 0 };
	struct dbf_pick pick;

	dbf_merge_add(&merge, held, 0, parser->err);
	for (int64_t last = INT64_MAX;
	     !parser->err->code && dbf_merge_next(&merge, &pick);
	     last = pick.entry->time) {
		int64_t place = pick.entry->time;

		if (place / RANGE == last / RANGE && place > last + 1)
			dbf_damage(
				parser->source,
				"Part%d of pstore's record #%d is missing, and its entries with it",
				(int)(RANGE - place % RANGE),
				(int)(place / RANGE % RANGE));
		parser->lines.text = dbf_entry_data(pick.entry);
		parser->lines.size = pick.entry->size;
		parser->lines.number = pick.entry->pid;
		parser->lines.terminated = true;
		if (pick.entry->kind == DBF_RECORD_LINE)
			take(context);
	}
	dbf_merge_free(&merge);
}

void dbf_pstore_each_line(struct dbf_parser *parser,
			  void (*take)(void *context), void *context)
{
	struct dbf_lines *lines = &parser->lines;
	struct dbf_store held = { .by_time = true };
	struct dbf_entry entry = { 0 };
	struct dbf_names seen = { 0 };
	uint64_t boot = 1;

	while (!parser->err->code && dbf_lines_next(lines, parser->err) > 0) {
		int64_t place = parse_heading(lines->text);

		if (place >= 0) {
			struct dbf_name *heading = dbf_intern(
				parser->source, &seen, (uint64_t)place, "");

			/* Each boot counts its records from 1. */
			boot += heading->count == boot;
			heading->count = boot;
			entry.time =
				(int64_t)(boot % RANGE) * RANGE * RANGE + place;
		}
		entry.kind = place < 0 ? DBF_RECORD_LINE : DBF_RECORD_TEXT;
		entry.size = (uint32_t)lines->size;
		entry.pid = (uint32_t)lines->number;
		if (seen.count)
			dbf_store_add(&held, &entry, lines->text, parser->err);
		else
			take(context);
	}
	take_held(parser, &held, take, context);
	dbf_store_free(&held);
	dbf_names_free(&seen);
}
