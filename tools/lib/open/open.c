// SPDX-License-Identifier: GPL-2.0-or-later
/* The kinds of source, and choosing among them. */
#include "lib/open/open.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "lib/open/bundle.h"
#include "lib/dump/dump.h"
#include "lib/live/live.h"

/* Kinds with a magic number first, then text, then raw memory. */
static const struct dbf_source_type *const types[] = {
	&dbf_saved_source, &dbf_dump_source, &dbf_archive_source,
	&dbf_text_source,  &dbf_raw_source,
};

const struct dbf_source_type *dbf_recognise(struct dbf_input *in)
{
	const unsigned char *head;
	ssize_t size = dbf_input_peek(in, &head, NULL);

	for (size_t i = 0; size > 0 && i < ARRAY_SIZE(types); i++) {
		if (!types[i]->probe(head, (size_t)size))
			continue;
		/* RAM starts with whatever was kept there, which may be text. */
		if (types[i] == &dbf_text_source && dbf_raw_has_anchor(in))
			return &dbf_raw_source;
		return types[i];
	}
	return NULL;
}

bool dbf_has_magic(const struct dbf_source_type *type)
{
	return type == &dbf_saved_source || type == &dbf_dump_source;
}

static const struct dbf_source_type *recognise(struct dbf_input *in,
					       struct dbf_error *err)
{
	const unsigned char *head;
	ssize_t size = dbf_input_peek(in, &head, err);
	const struct dbf_source_type *type;

	if (size < 0)
		return NULL;
	type = dbf_recognise(in);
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

	if (type == &dbf_archive_source)
		return dbf_open_archive(in, NULL, options, err);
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

bool dbf_path_is_container(const char *path)
{
	struct stat st;

	if (!strcmp(path, "-"))
		return false;
	return stat(path, &st) ? errno == ENOTDIR : S_ISDIR(st.st_mode);
}

/* @path leads through a file, which should be an archive. */
static struct dbf_source *open_member(const char *path,
				      const struct dbf_options *options,
				      struct dbf_error *err)
{
	char *member = strdup(path), *file = strdup(path), *slash;
	struct dbf_source *source = NULL;
	struct dbf_input *in = NULL;
	struct stat st;

	if (member && file) {
		while ((slash = strrchr(member, '/')) && !slash[1])
			*slash = '\0';
		while (stat(file, &st) && (slash = strrchr(file, '/')))
			*slash = '\0';
		in = dbf_input_open(file, err);
	} else {
		dbf_fail_memory(err);
	}
	if (in && dbf_recognise(in) == &dbf_archive_source) {
		source = dbf_open_archive(in, member, options, err);
	} else if (in) {
		dbf_fail_errno(err, ENOTDIR, "%s", path);
		dbf_input_close(in);
	}
	free(member);
	free(file);
	return source;
}

struct dbf_source *dbf_open(const char *path, const struct dbf_options *options,
			    struct dbf_error *err)
{
	struct dbf_input *in;
	struct stat st;

	if (!path)
		return dbf_open_live(NULL, options, err);
	if (!dbf_path_is_container(path)) {
		in = dbf_input_open(path, err);
		return in ? dbf_open_input(in, options, err) : NULL;
	}
	if (stat(path, &st))
		return open_member(path, options, err);
	return dbf_is_live(path) ? dbf_open_live(path, options, err) :
				   dbf_open_directory(path, options, err);
}
