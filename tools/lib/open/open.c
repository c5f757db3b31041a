// SPDX-License-Identifier: GPL-2.0-or-later
/* From a path to a source. */
#include <sys/stat.h>

#include "lib/live/live.h"
#include "lib/open/bundle.h"
#include "lib/open/kind.h"

/* @path leads through a file, which should be an archive. */
static struct dbf_source *open_member(const char *path,
				      const struct dbf_options *options,
				      struct dbf_error *err)
{
	char member[PATH_MAX], file[PATH_MAX], *slash;
	struct dbf_input *in;
	struct stat st;

	snprintf(member, sizeof(member), "%s", path);
	while ((slash = strrchr(member, '/')) && !slash[1])
		*slash = '\0';
	memcpy(file, member, sizeof(file));
	while (stat(file, &st) && (slash = strrchr(file, '/')))
		*slash = '\0';
	in = dbf_input_open(file, err);
	if (in && dbf_kind_of(in) == DBF_KIND_ARCHIVE)
		return dbf_open_bundle(member, in, options, err);
	if (in)
		dbf_fail_errno(err, ENOTDIR, "%s", path);
	dbf_input_close(in);
	return NULL;
}

static struct dbf_source *open_file(const char *path,
				    const struct dbf_options *options,
				    struct dbf_error *err)
{
	struct dbf_input *in = dbf_input_open(path, err);

	if (in && dbf_kind_of(in) == DBF_KIND_ARCHIVE)
		return dbf_open_bundle(NULL, in, options, err);
	return in ? dbf_open_input(in, options, err) : NULL;
}

/* The module offers the last boot's half of its region as a dump. */
static struct dbf_source *open_previous(struct dbf_source *now,
					struct dbf_error *err)
{
	const char *path = dbf_live_previous(now);
	struct dbf_options options = now->options;
	struct dbf_source *source;

	options.previous = false;
	source = path ? open_file(path, &options, err) : NULL;
	if (source)
		source->info.previous = true;
	dbf_take_error(now, err);
	dbf_close(now);
	return source;
}

struct dbf_source *dbf_open(const char *path, const struct dbf_options *options,
			    struct dbf_error *err)
{
	struct dbf_source *source;
	struct stat st;

	if (path && !dbf_path_is_bundle(path))
		return open_file(path, options, err);
	if (path && stat(path, &st))
		return open_member(path, options, err);
	if (path && !dbf_is_live(path))
		return dbf_open_bundle(path, NULL, options, err);
	source = dbf_open_live(path, options, err);
	return source && source->options.previous ? open_previous(source, err) :
						    source;
}
