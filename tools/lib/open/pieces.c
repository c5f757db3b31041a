// SPDX-License-Identifier: GPL-2.0-or-later
/* Files that together are one source: a split dump, or pstore's parts. */
#include "lib/open/pieces.h"

#include <stdlib.h>

#include "lib/dump/dump.h"
#include "lib/open/open.h"
#include "lib/text/pstore.h"
#include "util/lines.h"

#define PSTORE_PART_LIMIT ((size_t)1 << 30)

static bool is_pstore(struct dbf_input *in)
{
	const unsigned char *head;
	ssize_t size = dbf_input_peek(in, &head, NULL);

	return size > 0 && dbf_is_pstore_part(head, (size_t)size);
}

static bool is_memory(struct dbf_input *in)
{
	const struct dbf_source_type *type = dbf_recognise(in);

	return type == &dbf_dump_source || type == &dbf_raw_source;
}

bool dbf_parts_continue(const struct dbf_parts *parts, struct dbf_input *in)
{
	if (!parts->count)
		return false;
	if (is_pstore(parts->inputs[0]))
		return is_pstore(in);
	return is_memory(parts->inputs[0]) && is_memory(in) &&
	       dbf_dump_continues(parts->inputs[0], in);
}

int dbf_parts_add(struct dbf_parts *parts, struct dbf_input *in,
		  struct dbf_error *err)
{
	struct dbf_input **inputs = dbf_array_grow(parts->inputs, &parts->room,
						   parts->count,
						   sizeof(struct dbf_input *));

	if (!inputs) {
		dbf_input_close(in);
		return dbf_fail_memory(err);
	}
	parts->inputs = inputs;
	/* pstore may have more parts than a process can have files open. */
	if (is_pstore(in) && dbf_input_hold(in, PSTORE_PART_LIMIT, err)) {
		dbf_input_close(in);
		return -1;
	}
	in = dbf_input_detach(in, err);
	if (in)
		inputs[parts->count++] = in;
	return in ? 0 : -1;
}

static int compare_names(const void *a, const void *b)
{
	return strcmp((*(struct dbf_input *const *)a)->name,
		      (*(struct dbf_input *const *)b)->name);
}

/* By name, the parts of each record are together; text/pstore.c sorts those. */
static struct dbf_source *open_pstore(struct dbf_parts *parts, const char *name,
				      const struct dbf_options *options,
				      struct dbf_error *err)
{
	struct dbf_source *source = NULL;
	struct dbf_buf text = { 0 };
	const char *damage = NULL;
	struct dbf_input *in = NULL;
	int ret = 0;

	qsort(parts->inputs, parts->count, sizeof(struct dbf_input *),
	      compare_names);
	for (size_t i = 0; !ret && i < parts->count; i++) {
		struct dbf_lines lines = { .in = parts->inputs[i] };

		ret = dbf_lines_join(&lines, &text, err);
		damage = damage ? damage : lines.in->damage;
		dbf_lines_free(&lines);
	}
	if (!ret)
		in = dbf_input_from_memory(name, text.data, text.size, err);
	if (in) {
		in->damage = damage;
		source = dbf_open_input(in, options, err);
	}
	dbf_buf_free(&text);
	dbf_parts_free(parts);
	return source;
}

struct dbf_source *dbf_parts_open(struct dbf_parts *parts, const char *name,
				  const struct dbf_options *options,
				  struct dbf_error *err)
{
	size_t count = parts->count;

	if (count > 1 && is_pstore(parts->inputs[0]))
		return open_pstore(parts, name, options, err);
	parts->count = 0;
	if (count == 1)
		return dbf_open_input(parts->inputs[0], options, err);
	return dbf_open_dump_parts(parts->inputs, count, options, err);
}

void dbf_parts_free(struct dbf_parts *parts)
{
	for (size_t i = 0; i < parts->count; i++)
		dbf_input_close(parts->inputs[i]);
	free(parts->inputs);
	*parts = (struct dbf_parts){ 0 };
}
