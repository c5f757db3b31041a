// SPDX-License-Identifier: GPL-2.0-or-later
/* Putting the parts of pstore's records back in order: Part1 is the newest. */
#include "lib/text/pstore.h"

#include <ctype.h>
#include <stdlib.h>

struct dbf_pstore_part {
	unsigned long boot, record, number;
	unsigned long line; /* the number of the one before @start */
	size_t start, end;
};

/* Returns what follows "REASON#RECORD PartNUMBER", or NULL. */
static const char *parse_heading(const char *text, struct dbf_pstore_part *part)
{
	char *end = (char *)text;

	while (isalpha((unsigned char)*end))
		end++;
	if (end == text || *end != '#' || !isdigit((unsigned char)end[1]))
		return NULL;
	part->record = strtoul(end + 1, &end, 10);
	if (strncmp(end, " Part", 5) != 0 || !isdigit((unsigned char)end[5]))
		return NULL;
	part->number = strtoul(end + 5, &end, 10);
	end += strspn(end, " \t");
	return !*end || *end == '\r' || *end == '\n' ? end : NULL;
}

bool dbf_is_pstore_part(const unsigned char *head, size_t size)
{
	struct dbf_pstore_part part;
	char start[64] = "";

	memcpy(start, head, size < sizeof(start) ? size : sizeof(start) - 1);
	return parse_heading(start, &part);
}

/* Each boot counts its records from 1, so a heading that repeats starts one. */
static int add_part(struct dbf_pstore *pstore, struct dbf_pstore_part part)
{
	uint64_t key = (uint64_t)part.record << 32 ^ part.number;

	if (dbf_names_find(&pstore->seen, key, NULL, 0) >= 0) {
		dbf_names_free(&pstore->seen);
		pstore->boot++;
	}
	part.boot = pstore->boot;
	part.start = part.end = pstore->text.size;
	if (!dbf_append(pstore->parts, pstore->count, pstore->room, part))
		return -1;
	return dbf_names_add(&pstore->seen, key, NULL, 0) < 0 ? -1 : 0;
}

static int compare_parts(const void *left, const void *right)
{
	const struct dbf_pstore_part *a = left, *b = right;

	if (a->boot != b->boot)
		return a->boot < b->boot ? -1 : 1;
	if (a->record != b->record)
		return a->record < b->record ? -1 : 1;
	return (a->number < b->number) - (a->number > b->number);
}

static void check_numbers(const struct dbf_pstore *pstore,
			  struct dbf_source *source)
{
	for (size_t i = 1; i < pstore->count; i++) {
		const struct dbf_pstore_part *part = &pstore->parts[i];

		if (part->boot == part[-1].boot &&
		    part->record == part[-1].record &&
		    part->number + 1 != part[-1].number)
			dbf_damage(
				source,
				"Part%lu of pstore's record #%lu is missing, and its entries with it",
				part->number + 1, part->record);
	}
}

/* The current line is the first heading. */
static int hold_rest(struct dbf_pstore *pstore, struct dbf_lines *lines,
		     struct dbf_error *err)
{
	int more;

	do {
		struct dbf_pstore_part part = { .line = lines->number };

		if (parse_heading(lines->text, &part)) {
			if (add_part(pstore, part))
				return dbf_fail_memory(err);
			continue;
		}
		dbf_buf_add(&pstore->text, lines->text, lines->size);
		dbf_buf_add(&pstore->text, "\n", 1);
		if (pstore->text.failed)
			return dbf_fail_memory(err);
		pstore->parts[pstore->count - 1].end = pstore->text.size;
	} while ((more = dbf_lines_next(lines, err)) > 0);
	qsort(pstore->parts, pstore->count, sizeof(*pstore->parts),
	      compare_parts);
	return more;
}

static int next_held(struct dbf_pstore *pstore, struct dbf_lines *lines)
{
	for (; pstore->next < pstore->count; pstore->next++) {
		struct dbf_pstore_part *part = &pstore->parts[pstore->next];
		char *end;

		if (part->start == part->end)
			continue;
		lines->text = pstore->text.data + part->start;
		end = memchr(lines->text, '\n', part->end - part->start);
		*end = '\0';
		lines->size = (size_t)(end - lines->text);
		lines->number = ++part->line;
		lines->terminated = true;
		part->start += lines->size + 1;
		return 1;
	}
	return 0;
}

int dbf_pstore_next(struct dbf_pstore *pstore, struct dbf_lines *lines,
		    struct dbf_source *source, struct dbf_error *err)
{
	if (!pstore->count) {
		struct dbf_pstore_part part;
		int more = dbf_lines_next(lines, err);

		if (more <= 0 || !parse_heading(lines->text, &part))
			return more;
		if (hold_rest(pstore, lines, err))
			return -1;
		check_numbers(pstore, source);
	}
	return next_held(pstore, lines);
}

void dbf_pstore_free(struct dbf_pstore *pstore)
{
	dbf_buf_free(&pstore->text);
	dbf_names_free(&pstore->seen);
	free(pstore->parts);
}
