/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From a path to a source. */
#ifndef DBF_OPEN_H
#define DBF_OPEN_H

#include "lib/model/source.h"

/* Whether @path names a directory, or leads into an archive. */
bool dbf_path_is_bundle(const char *path);

#endif /* DBF_OPEN_H */
