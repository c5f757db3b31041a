/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading a log from the text of its view files. */
#ifndef DBF_TEXT_VIEWS_H
#define DBF_TEXT_VIEWS_H

#include "lib/model/source.h"

/*
 * The entries of one view, or its lines if it lacks the default header. The
 * caller frees them. A file that cannot be read is damage, not a failure.
 */
struct dbf_store dbf_parse_view(struct dbf_view *view);

/* A load() that gives each entry once, from the best view that shows it. */
void dbf_load_views(struct dbf_source *source, struct dbf_log *log);

#endif /* DBF_TEXT_VIEWS_H */
