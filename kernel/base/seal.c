// SPDX-License-Identifier: GPL-2.0
/*
 * The checks of all but slots; dbf_format.h defines them. What changes this
 * seldom is also written back at once, so that a reset does not take it.
 */

#include "base/region.h"
#include "base/seal.h"

/* A writer must not wait. Whoever keeps changing a line also seals it. */
#define TRIES 3

static void seal_line(struct dbf_page_header *page, u32 line)
{
	u32 *stored = (u32 *)((void *)page + DBF_LINE_CHECKS_AT) + line;
	void *bytes = (void *)page + line * DBF_LINE_SIZE;
	unsigned int tries = TRIES;
	u32 check;

	while (tries--) {
		check = data_race(dbf_check_line(page, line, bytes));
		if (check == READ_ONCE(*stored))
			return;
		WRITE_ONCE(*stored, check);
		/* Pairs with itself: of two that race, the last looks again. */
		smp_mb();
		dbf_write_back(bytes, DBF_LINE_SIZE);
		dbf_write_back(stored, sizeof(*stored));
	}
}

/* To be called after each change to the anchor or to a log's page. */
void dbf_seal(const void *start, size_t size)
{
	struct dbf_page_header *page = (void *)start - offset_in_page(start);
	u32 line = offset_in_page(start) / DBF_LINE_SIZE;

	if (!dbf_region_contains(page) || !DBF_PAGE_HAS_LINES(page->kind))
		return;
	for (; line * DBF_LINE_SIZE < offset_in_page(start) + size; line++)
		seal_line(page, line);
}

void dbf_seal_add(u64 *counter, u64 count)
{
	atomic64_add(count, (atomic64_t *)counter);
	dbf_seal_member(*counter);
}

void dbf_seal_page(const struct dbf_page_header *page)
{
	dbf_seal(page, page->kind == DBF_PAGE_LOG ?
			       sizeof(struct dbf_log_page) :
			       sizeof(struct dbf_anchor_page));
}

static void write_back(void *start, size_t size)
{
	if (dbf_region_contains(start))
		dbf_write_back(start, size);
}

/* Once the text is stored. The 4 bytes before it are left for this. */
void dbf_seal_text(struct dbf_text *text, u32 id)
{
	u32 *check = (u32 *)text - 1;

	*check = dbf_check_bytes(id, text->bytes, text->length);
	write_back(check, sizeof(*check) + sizeof(*text) + text->length);
}

/* After each change. Only the low half of caller->reserved is free for use. */
void dbf_seal_caller(struct dbf_caller *caller, u32 id)
{
	u32 check =
		dbf_check_caller(id, READ_ONCE(caller->address), caller->name);

	WRITE_ONCE(caller->reserved,
		   check << 16 | (u16)READ_ONCE(caller->reserved));
	write_back(caller, sizeof(*caller));
}
