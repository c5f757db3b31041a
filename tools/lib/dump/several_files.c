// SPDX-License-Identifier: GPL-2.0-or-later
/* One dump in several files: split by makedumpfile, or simply cut into pieces. */
#include "lib/dump/formats.h"
#include "lib/dump/dump.h"

struct pieces {
	struct dbf_input **next, **end;
};

static bool starts_as(struct dbf_input *in,
		      bool (*probe)(const unsigned char *, size_t))
{
	const unsigned char *head;
	ssize_t size = dbf_input_peek(in, &head, NULL);

	return size > 0 && probe(head, (size_t)size);
}

bool dbf_dump_continues(struct dbf_input *first, struct dbf_input *next)
{
	if (starts_as(first, dbf_dump_is_split_kdump))
		return starts_as(next, dbf_dump_is_split_kdump);
	return !starts_as(next, dbf_dump_has_format);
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

static int open_pieces(struct dbf_source *source, struct dbf_input **parts,
		       size_t count, struct dbf_error *err)
{
	struct pieces pieces = { parts, parts + count };
	struct dbf_input *in = dbf_input_new(source->info.name, err);
	int ret;

	if (!in)
		return -1;
	in->read = read_pieces;
	in->state = &pieces;
	in->progress = source->options.progress;
	in->context = source->options.context;
	dbf_note(
		source,
		"reading %zu files as the pieces of one dump, in the order given",
		count);
	ret = dbf_dump_source.open(source, in, err);
	dbf_input_close(in);
	return ret;
}

struct dbf_source *dbf_open_dump_parts(struct dbf_input **parts, size_t count,
				       const struct dbf_options *options,
				       struct dbf_error *err)
{
	struct dbf_source *source =
		dbf_source_new(parts[0]->name, &dbf_dump_source, options, err);
	int ret = -1;

	if (source && starts_as(parts[0], dbf_dump_is_split_kdump))
		ret = dbf_dump_open(source, dbf_dump_read_headers, parts, count,
				    err);
	else if (source)
		ret = open_pieces(source, parts, count, err);
	for (size_t i = 0; i < count; i++) {
		if (source && parts[i]->damage)
			dbf_damage(source,
				   "%s: %s: whatever followed is missing",
				   parts[i]->name, parts[i]->damage);
		dbf_input_close(parts[i]);
	}
	return dbf_source_finish(source, ret);
}
