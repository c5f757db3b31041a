// SPDX-License-Identifier: GPL-2.0-or-later
/* Files that together are one source: a split dump, or pstore's parts. */
#include "lib/open/pieces.h"

#include <stdlib.h>

#include "lib/dump/dump.h"
#include "lib/open/kind.h"
#include "util/lines.h"

#define PSTORE_PART_LIMIT ((size_t)1 << 30)

static bool is_pstore(struct dbf_input *in)
{
	return dbf_kind_of(in) == DBF_KIND_PSTORE;
}

static bool is_memory(struct dbf_input *in)
{
	return dbf_kind_of(in) == DBF_KIND_DUMP ||
	       dbf_kind_of(in) == DBF_KIND_RAW;
}

bool dbf_pieces_continue(const struct dbf_pieces *pieces, struct dbf_input *in)
{
	if (!pieces->count)
		return false;
	if (is_pstore(pieces->inputs[0]))
		return is_pstore(in);
	return is_memory(pieces->inputs[0]) && is_memory(in) &&
	       dbf_dump_continues(pieces->inputs[0], in);
}

void dbf_pieces_add(struct dbf_source *source, struct dbf_pieces *pieces,
		    struct dbf_input *in)
{
	/* pstore may have more parts than a process can have files open. */
	if (!dbf_input_detach(in, is_pstore(in) ? PSTORE_PART_LIMIT : 0,
			      source->error) &&
	    dbf_allocated(source,
			  dbf_append(pieces->inputs, pieces->count, in)))
		return;
	dbf_input_close(in);
}

static int compare_names(const void *a, const void *b)
{
	return strcmp((*(struct dbf_input *const *)a)->name,
		      (*(struct dbf_input *const *)b)->name);
}

/* By name, the parts of each record are together; text/pstore.c sorts those. */
static struct dbf_source *open_pstore(struct dbf_pieces *pieces,
				      const char *name,
				      const struct dbf_options *options,
				      struct dbf_error *err)
{
	struct dbf_source *source = NULL;
	struct dbf_buf text = { 0 };
	const char *damage = NULL;
	struct dbf_input *in = NULL;
	int ret = 0;

	qsort(pieces->inputs, pieces->count, sizeof(struct dbf_input *),
	      compare_names);
	for (size_t i = 0; !ret && i < pieces->count; i++) {
		struct dbf_lines lines = { .in = pieces->inputs[i] };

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
	dbf_pieces_free(pieces);
	return source;
}

struct dbf_source *dbf_pieces_open(struct dbf_pieces *pieces, const char *name,
				   const struct dbf_options *options,
				   struct dbf_error *err)
{
	size_t count = pieces->count;

	if (count > 1 && is_pstore(pieces->inputs[0]))
		return open_pstore(pieces, name, options, err);
	pieces->count = 0;
	if (count == 1)
		return dbf_open_input(pieces->inputs[0], options, err);
	return dbf_open_dump_parts(pieces->inputs, count, options, err);
}

void dbf_pieces_free(struct dbf_pieces *pieces)
{
	for (size_t i = 0; i < pieces->count; i++)
		dbf_input_close(pieces->inputs[i]);
	free(pieces->inputs);
	*pieces = (struct dbf_pieces){ 0 };
}
