/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writing untrusted bytes so that they stay text. */
#ifndef DBF_UTIL_ESCAPE_H
#define DBF_UTIL_ESCAPE_H

#include <stddef.h>
#include <stdio.h>

/*
 * A JSON string, with its quotes. A byte that is not part of valid UTF-8
 * becomes the character of that number, as in Latin-1.
 */
void dbf_json_string(FILE *out, const char *text, size_t size);

/*
 * A CSV cell, quoted if need be. An apostrophe goes before a formula, also one
 * behind a semicolon, tab or newline.
 */
void dbf_csv_cell(FILE *out, const char *text, size_t size);

/* For a terminal: controls but tab, and bytes that are not UTF-8, as \xNN. */
void dbf_terminal_text(FILE *out, const char *text, size_t size);

#endif /* DBF_UTIL_ESCAPE_H */
