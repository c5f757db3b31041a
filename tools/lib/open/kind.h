/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Telling what a file is by its content, and opening it as that. */
#ifndef DBF_KIND_H
#define DBF_KIND_H

#include "lib/model/source.h"

enum dbf_kind {
	DBF_KIND_UNKNOWN = 1,
	DBF_KIND_SAVED,
	DBF_KIND_DUMP,
	DBF_KIND_ARCHIVE,
	DBF_KIND_PSTORE, /* text that starts as a part of pstore's does */
	DBF_KIND_TEXT,
	DBF_KIND_RAW,
};

/* By the head of @in, which keeps the answer. */
enum dbf_kind dbf_kind_of(struct dbf_input *in);

/* Whether the first bytes prove it to be a source. */
static inline bool dbf_has_magic(enum dbf_kind kind)
{
	return kind == DBF_KIND_SAVED || kind == DBF_KIND_DUMP;
}

static inline bool dbf_is_text(enum dbf_kind kind)
{
	return kind == DBF_KIND_PSTORE || kind == DBF_KIND_TEXT;
}

/* dbf_open() for an input that is no archive, which it takes over. */
struct dbf_source *dbf_open_input(struct dbf_input *in,
				  const struct dbf_options *options,
				  struct dbf_error *err);

#endif /* DBF_KIND_H */
