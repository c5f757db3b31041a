/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How far a follower of the running system has come, as text. */
#ifndef DBF_LIVE_POSITION_H
#define DBF_LIVE_POSITION_H

#include "lib/model/source.h"

/* The caller frees the result. */
char *dbf_position_get(const struct dbf_source *source);

int dbf_position_check(const char *text, struct dbf_error *err);

/* Set the cursors of a follower that has not read yet, from a checked @text. */
int dbf_position_set(struct dbf_source *source, const char *text);

#endif /* DBF_LIVE_POSITION_H */
