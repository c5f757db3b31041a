// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/open.h"

#include <sys/stat.h>

#include "lib/dump/dump.h"
#include "lib/live/live.h"
#include "lib/text/tree.h"

/* Kinds with a magic number first, then text, then raw memory. */
static const struct dbf_source_type *const types[] = {
	&dbf_saved_source, &dbf_dump_source, &dbf_archive_source,
	&dbf_text_source,  &dbf_raw_source,
};

const struct dbf_source_type *dbf_recognise(const unsigned char *head,
					    size_t size)
{
	for (size_t i = 0; size && i < ARRAY_SIZE(types); i++)
		if (types[i]->probe(head, size))
			return types[i];
	return NULL;
}

static const struct dbf_source_type *recognise(struct dbf_input *in,
					       struct dbf_error *err)
{
	const unsigned char *head;
	ssize_t size = dbf_input_peek(in, &head, err);
	const struct dbf_source_type *type;

	if (size < 0)
		return NULL;
	type = dbf_recognise(head, (size_t)size);
	if (type)
		return type;
	dbf_fail(
		err, "%s: %s", in->name,
		size ? "not a dump, an archive, a saved file or the text of a log" :
		       "it is empty, so it holds no logs");
	return NULL;
}

/* Damaged packing is the likelier cause of whatever else went wrong. */
static void blame_packing(const struct dbf_input *in, struct dbf_error *err)
{
	if (in->damage)
		dbf_fail_as(err, DBF_ERR_DAMAGED,
			    "%s: %s, and no log is left in it (copy it again)",
			    in->name, in->damage);
}

struct dbf_source *dbf_open_input(struct dbf_input *in,
				  const struct dbf_options *options,
				  struct dbf_error *err)
{
	const struct dbf_source_type *type = recognise(in, err);
	struct dbf_source *source = NULL;
	int status;

	if (type)
		source = dbf_source_new(in->name, type, options, err);
	if (!source) {
		blame_packing(in, err);
		dbf_input_close(in);
		return NULL;
	}
	source->input = in;
	in->progress = source->options.progress;
	in->context = source->options.context;
	status = type->open(source, in, err);
	if (status < 0)
		blame_packing(in, err);
	else if (in->damage)
		dbf_damage(source, "%s: whatever followed is missing",
			   in->damage);
	return dbf_source_finish(source, status);
}

struct dbf_source *dbf_open(const char *path, const struct dbf_options *options,
			    struct dbf_error *err)
{
	struct dbf_input *in;
	struct stat st;

	if (!path)
		return dbf_open_live(NULL, options, err);
	if (strcmp(path, "-") != 0 && !stat(path, &st) && S_ISDIR(st.st_mode))
		return dbf_is_live(path) ? dbf_open_live(path, options, err) :
					   dbf_open_tree(path, options, err);
	in = dbf_input_open(path, err);
	return in ? dbf_open_input(in, options, err) : NULL;
}
