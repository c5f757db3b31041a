/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Putting the parts of pstore's records back in order: Part1 is the newest. */
#ifndef DBF_TEXT_PSTORE_H
#define DBF_TEXT_PSTORE_H

#include "lib/text/parser.h"

/* Whether @head starts with a line like "Panic#1 Part2". */
bool dbf_is_pstore_part(const unsigned char *head, size_t size);

/*
 * Make each line the parser's current one, and call @take, until something fails.
 * From the first such heading on, they come oldest first, with their own numbers.
 */
void dbf_pstore_each_line(struct dbf_parser *parser,
			  void (*take)(void *context), void *context);

#endif /* DBF_TEXT_PSTORE_H */
