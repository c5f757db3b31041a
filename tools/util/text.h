/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Words and paths. */
#ifndef DBF_UTIL_TEXT_H
#define DBF_UTIL_TEXT_H

#include <limits.h>

#include "util/buf.h"

static inline bool dbf_is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool dbf_starts(const char *text, const char *word)
{
	return !strncmp(text, word, strlen(word));
}

/* As strsep(), but at the end *@text becomes "" and not NULL. */
char *dbf_take_word(char **text, const char *ends);

/* The start of what ends at @end in @text, behind one of the @separators. */
const char *dbf_word_before(const char *text, const char *end,
			    const char *separators);

/* What follows the last slash. */
const char *dbf_base_name(const char *path);

/* One that is cut short here is still too long for the kernel to take. */
struct dbf_path {
	char text[PATH_MAX + 1];
};

/* Set @path to @dir/@name, and return its text. */
const char *dbf_join(struct dbf_path *path, const char *dir, const char *name);

/* Whether @name is "." or "..". */
bool dbf_is_dots(const char *name);

#endif /* DBF_UTIL_TEXT_H */
