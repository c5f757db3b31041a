/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Directories and archives, which give the best source that lies in them. */
#ifndef DBF_CONTAINER_H
#define DBF_CONTAINER_H

#include "lib/model/source.h"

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

#endif /* DBF_CONTAINER_H */
