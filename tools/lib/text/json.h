/* SPDX-License-Identifier: GPL-2.0-or-later */
/* dbf's own JSON lines, also as the journal holds them. */
#ifndef DBF_TEXT_JSON_H
#define DBF_TEXT_JSON_H

#include "lib/text/parser.h"

/* Take the parser's current line if it has such an object before @limit. */
bool dbf_json_line(struct dbf_parser *parser, const char *limit);

#endif /* DBF_TEXT_JSON_H */
