/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Bundles: directories and archives, which give the best source in them. */
#ifndef DBF_BUNDLE_H
#define DBF_BUNDLE_H

#include "lib/model/source.h"

/* Whether @path names a directory, or leads into an archive. */
bool dbf_path_is_bundle(const char *path);

/*
 * Open the directory @path, or else an @archive, which this takes over. Then
 * @path is NULL, or the archive's name and a path in it, to look at nothing else.
 */
struct dbf_source *dbf_open_bundle(const char *path, struct dbf_input *archive,
				   const struct dbf_options *options,
				   struct dbf_error *err);

#endif /* DBF_BUNDLE_H */
