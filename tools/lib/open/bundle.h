/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Bundles: directories and archives, which give the best source in them. */
#ifndef DBF_BUNDLE_H
#define DBF_BUNDLE_H

#include "lib/model/source.h"

/* Whether @path names a directory, or leads into an archive. */
bool dbf_path_is_bundle(const char *path);

struct dbf_source *dbf_open_directory(const char *path,
				      const struct dbf_options *options,
				      struct dbf_error *err);

/*
 * Takes over @in. Unless @only is NULL, it is the archive's name and a path in
 * it, and nothing else is looked at.
 */
struct dbf_source *dbf_open_archive(struct dbf_input *in, const char *only,
				    const struct dbf_options *options,
				    struct dbf_error *err);

#endif /* DBF_BUNDLE_H */
