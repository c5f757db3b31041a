// SPDX-License-Identifier: GPL-2.0-or-later
/* One dump in several files: split by makedumpfile, or simply cut into pieces. */
#include "lib/dump/formats.h"

struct pieces {
	struct dbf_input **next, **end;
};

bool dbf_dump_continues(struct dbf_input *first, struct dbf_input *next)
{
	if (dbf_dump_is_split_kdump(first->head, first->head_size))
		return dbf_dump_is_split_kdump(next->head, next->head_size);
	return !dbf_dump_has_format(next->head, next->head_size);
}

static ssize_t read_pieces(struct dbf_input *in, void *to, size_t size,
			   struct dbf_error *err)
{
	struct pieces *pieces = in->state;
	ssize_t got = 0;

	while (pieces->next < pieces->end &&
	       !(got = dbf_input_read(*pieces->next, to, size, err)))
		pieces->next++;
	return got;
}

static void open_pieces(struct dbf_source *source, struct dbf_input **parts,
			size_t count)
{
	struct pieces pieces = { parts, parts + count };
	struct dbf_input *in = dbf_input_new(source->info.name, source->error);

	if (!in)
		return;
	in->read = read_pieces;
	in->state = &pieces;
	in->progress = source->options.progress;
	in->context = source->options.context;
	dbf_note(
		source,
		"reading %zu files as the pieces of one dump, in the order given",
		count);
	if (!dbf_input_peek(in, source->error))
		dbf_dump_source.open(source, in);
	dbf_input_close(in);
}

struct dbf_source *dbf_open_dump_parts(struct dbf_input **parts, size_t count,
				       const struct dbf_options *options,
				       struct dbf_error *err)
{
	struct dbf_source *source =
		dbf_source_new(parts[0]->name, &dbf_dump_source, options, err);

	if (source &&
	    dbf_dump_is_split_kdump(parts[0]->head, parts[0]->head_size))
		dbf_dump_open(source, dbf_dump_read_headers, parts, count);
	else if (source)
		open_pieces(source, parts, count);
	for (size_t i = 0; i < count; i++) {
		if (source && parts[i]->damage)
			dbf_damage(source,
				   "%s: %s: whatever followed is missing",
				   parts[i]->name, parts[i]->damage);
		dbf_input_close(parts[i]);
	}
	return source ? dbf_source_finish(source, err) : NULL;
}
