// SPDX-License-Identifier: GPL-2.0-or-later
/* Words and paths. */
#include "util/text.h"

char *dbf_take_word(char **text, const char *ends)
{
	char *word = *text;

	*text += strcspn(word, ends);
	if (**text)
		*(*text)++ = '\0';
	return word;
}

const char *dbf_word_before(const char *text, const char *end,
			    const char *separators)
{
	while (end > text && !strchr(separators, end[-1]))
		end--;
	return end;
}

const char *dbf_base_name(const char *path)
{
	return dbf_word_before(path, path + strlen(path), "/");
}

const char *dbf_join(struct dbf_path *path, const char *dir, const char *name)
{
	snprintf(path->text, sizeof(path->text), "%s%s%s", dir,
		 *dir && dir[strlen(dir) - 1] == '/' ? "" : "/", name);
	return path->text;
}

bool dbf_is_dots(const char *name)
{
	return !strcmp(name, ".") || !strcmp(name, "..");
}
