// SPDX-License-Identifier: GPL-2.0
/* debug_dump(): a view's text in the caller's buffer. */

#include <linux/slab.h>

#include "base/alloc.h"
#include "view/printer.h"

struct dumper {
	struct dbf_printer printer;
	char *buf;
	size_t room; /* without the NUL */
	size_t length;
};

static bool append(struct dumper *dumper, size_t length)
{
	if (length > dumper->room - dumper->length)
		return false;
	memcpy(dumper->buf + dumper->length, dumper->printer.out, length);
	dumper->length += length;
	return true;
}

/* Appends all of an entry or nothing. */
static bool append_entry(struct dumper *dumper, const struct dbf_entry *entry)
{
	struct dbf_printer *printer = &dumper->printer;
	size_t before = dumper->length;

	cond_resched();
	dbf_printer_start(printer, entry);
	while (dbf_printer_has_next(printer)) {
		if (!append(dumper, dbf_printer_next(printer))) {
			dumper->length = before;
			return false;
		}
	}
	return true;
}

static void append_forwards(struct dumper *dumper)
{
	const struct dbf_snapshot *snapshot = dumper->printer.snapshot;
	const struct dbf_entry *entry = snapshot->first;

	while (entry != snapshot->end && append_entry(dumper, entry))
		entry = dbf_snapshot_next(entry);
}

/* The entries of one area that are still to come. */
struct stack {
	const struct dbf_entry **entries;
	size_t count;
};

/* An area's own order counts for more than time, which may have stepped. */
static const struct dbf_entry *pop_newest(struct stack *stacks, int nr_areas)
{
	struct stack *newest = NULL, *stack;

	for (stack = stacks; stack != stacks + nr_areas; stack++)
		if (stack->count &&
		    (!newest ||
		     stack->entries[stack->count - 1]->time >=
			     newest->entries[newest->count - 1]->time))
			newest = stack;
	return newest ? newest->entries[--newest->count] : NULL;
}

static int append_newest_first(struct dumper *dumper, int nr_areas)
{
	const struct dbf_snapshot *snapshot = dumper->printer.snapshot;
	const struct dbf_entry *entry, **next;
	struct stack *stacks;
	size_t count = 0;

	for (entry = snapshot->first; entry != snapshot->end;
	     entry = dbf_snapshot_next(entry))
		count++;
	stacks = dbf_alloc(nr_areas * sizeof(*stacks) + count * sizeof(*next));
	if (!stacks)
		return -ENOMEM;

	next = (void *)(stacks + nr_areas);
	for (entry = snapshot->first; entry != snapshot->end;
	     entry = dbf_snapshot_next(entry)) {
		if (!stacks[entry->area].count++)
			stacks[entry->area].entries = next;
		*next++ = entry;
	}
	do {
		entry = pop_newest(stacks, nr_areas);
	} while (entry && append_entry(dumper, entry));
	kvfree(stacks);
	return 0;
}

ssize_t dbf_dump(debug_info_t *id, struct debug_view *view, bool sized,
		 char *buf, size_t size, bool reverse)
{
	struct dumper dumper = { .buf = buf, .room = size - 1 };
	int err;

	if (!size)
		return 0;
	*buf = '\0';
	if (!id || !view)
		return 0;

	err = dbf_printer_init(&dumper.printer, dbf_log_of(id), view, sized,
			       true);
	if (!err && append(&dumper, dbf_printer_prolog(&dumper.printer))) {
		if (reverse)
			err = append_newest_first(&dumper, id->nr_areas);
		else
			append_forwards(&dumper);
	}
	dbf_printer_destroy(&dumper.printer);
	buf[dumper.length] = '\0';
	return err ?: (ssize_t)dumper.length;
}
EXPORT_SYMBOL(dbf_dump);
