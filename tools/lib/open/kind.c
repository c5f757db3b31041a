// SPDX-License-Identifier: GPL-2.0-or-later
/* Telling what a file is by its content, and opening it as that. */
#include "lib/open/kind.h"

#include "lib/dump/dump.h"
#include "lib/open/archive.h"
#include "lib/text/paste.h"

static void refuse(struct dbf_source *source, struct dbf_input *in)
{
	dbf_refuse(
		source, "%s",
		in->head_size ?
			"not a dump, an archive, a saved file or the text of a log" :
			"it is empty, so it holds no logs");
}

static const struct dbf_source_type no_source = { .open = refuse };

static bool is_binary(const unsigned char *head, size_t size)
{
	return memchr(head, 0, size);
}

/* Asked in this order: those with a magic number, then text, then raw memory. */
static const struct {
	const struct dbf_source_type *type;
	bool (*probe)(const unsigned char *head, size_t size);
} kinds[] = {
	[DBF_KIND_UNKNOWN] = { &no_source, NULL },
	[DBF_KIND_SAVED] = { &dbf_saved_source, dbf_is_saved },
	[DBF_KIND_DUMP] = { &dbf_dump_source, dbf_dump_has_format },
	[DBF_KIND_ARCHIVE] = { &no_source, dbf_is_archive },
	[DBF_KIND_PSTORE] = { &dbf_text_source, dbf_is_pstore_part },
	[DBF_KIND_TEXT] = { &dbf_text_source, dbf_may_be_text },
	[DBF_KIND_RAW] = { &dbf_dump_source, is_binary },
};

static enum dbf_kind probe(struct dbf_input *in)
{
	/* RAM starts with whatever was kept there, which may be text. */
	for (enum dbf_kind kind = DBF_KIND_SAVED; kind <= DBF_KIND_RAW; kind++)
		if (kinds[kind].probe(in->head, in->head_size))
			return dbf_is_text(kind) && dbf_raw_has_anchor(in) ?
				       DBF_KIND_RAW :
				       kind;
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
	struct dbf_source *source = dbf_source_new(
		in->name, kinds[dbf_kind_of(in)].type, options, err);

	if (!source) {
		dbf_input_close(in);
		return NULL;
	}
	source->input = in;
	in->progress = source->options.progress;
	in->context = source->options.context;
	source->type->open(source, in);
	/* Damaged packing is the likelier cause of whatever else went wrong. */
	if (in->damage && source->error->code)
		dbf_refuse_as(source, DBF_ERR_DAMAGED, 0,
			      "%s, and no log is left in it (copy it again)",
			      in->damage);
	else if (in->damage)
		dbf_damage(source, "%s: whatever followed is missing",
			   in->damage);
	return dbf_source_finish(source, err);
}
