/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The kinds of source, and choosing among them. */
#ifndef DBF_OPEN_H
#define DBF_OPEN_H

#include "lib/model/source.h"

/* The kind of source that @in is, or NULL. It is only peeked at. */
const struct dbf_source_type *dbf_recognise(struct dbf_input *in);

/* Whether @type is a dump or saved file, which its first bytes prove it to be. */
bool dbf_has_magic(const struct dbf_source_type *type);

/* Whether @path names a directory, or leads into an archive. */
bool dbf_path_is_container(const char *path);

/* dbf_open() for an input, which it takes over. */
struct dbf_source *dbf_open_input(struct dbf_input *in,
				  const struct dbf_options *options,
				  struct dbf_error *err);

#endif /* DBF_OPEN_H */
