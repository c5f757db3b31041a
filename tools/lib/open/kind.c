// SPDX-License-Identifier: GPL-2.0-or-later
/* Telling what a file is by its content, and opening it as that. */
#include "lib/open/kind.h"

#include "lib/dump/dump.h"
#include "lib/open/archive.h"
#include "lib/text/pstore.h"

/* Asked in this order: those with a magic number, then text, then raw memory. */
static const struct {
	const struct dbf_source_type *type;
	/* In place of the type's own. */
	bool (*probe)(const unsigned char *head, size_t size);
} kinds[] = {
	[DBF_KIND_SAVED] = { &dbf_saved_source, NULL },
	[DBF_KIND_DUMP] = { &dbf_dump_source, NULL },
	[DBF_KIND_ARCHIVE] = { NULL, dbf_is_archive },
	[DBF_KIND_PSTORE] = { &dbf_text_source, dbf_is_pstore_part },
	[DBF_KIND_TEXT] = { &dbf_text_source, NULL },
	[DBF_KIND_RAW] = { &dbf_raw_source, NULL },
};

static enum dbf_kind probe(struct dbf_input *in)
{
	const unsigned char *head;
	ssize_t size = dbf_input_peek(in, &head, NULL);

	for (enum dbf_kind kind = DBF_KIND_SAVED;
	     size > 0 && kind <= DBF_KIND_RAW; kind++) {
		if (kinds[kind].probe ?
			    !kinds[kind].probe(head, (size_t)size) :
			    !kinds[kind].type->probe(head, (size_t)size))
			continue;
		/* RAM starts with whatever was kept there, which may be text. */
		return dbf_is_text(kind) && dbf_raw_has_anchor(in) ?
			       DBF_KIND_RAW :
			       kind;
	}
	return DBF_KIND_UNKNOWN;
}

enum dbf_kind dbf_kind_of(struct dbf_input *in)
{
	if (!in->kind)
		in->kind = (int)probe(in);
	return (enum dbf_kind)in->kind;
}

struct dbf_source *dbf_open_input(struct dbf_input *in,
				  const struct dbf_options *options,
				  struct dbf_error *err)
{
	const unsigned char *head;
	ssize_t size = dbf_input_peek(in, &head, err);
	const struct dbf_source_type *type =
		size < 0 ? NULL : kinds[dbf_kind_of(in)].type;
	struct dbf_source *source = NULL;
	int status = -1;

	if (type)
		source = dbf_source_new(in->name, type, options, err);
	else if (size >= 0)
		dbf_fail(
			err, "%s: %s", in->name,
			size ? "not a dump, an archive, a saved file or the text of a log" :
			       "it is empty, so it holds no logs");
	if (source) {
		source->input = in;
		in->progress = source->options.progress;
		in->context = source->options.context;
		status = type->open(source, in, err);
	}
	/* Damaged packing is the likelier cause of whatever else went wrong. */
	if (in->damage && status < 0)
		dbf_fail_as(err, DBF_ERR_DAMAGED,
			    "%s: %s, and no log is left in it (copy it again)",
			    in->name, in->damage);
	else if (in->damage)
		dbf_damage(source, "%s: whatever followed is missing",
			   in->damage);
	if (!source)
		dbf_input_close(in);
	return dbf_source_finish(source, status);
}
