/* SPDX-License-Identifier: GPL-2.0-or-later */
/* dbf's own JSON lines, also as the journal holds them. */
#ifndef DBF_TEXT_JSON_H
#define DBF_TEXT_JSON_H

#include "lib/text/parser.h"

/*
 * Take the parser's current line if it has such an object before @limit. Returns
 * 1 if so, 0 if not, and -1 on failure.
 */
int dbf_json_line(struct dbf_parser *parser, const char *limit,
		  struct dbf_error *err);

#endif /* DBF_TEXT_JSON_H */
