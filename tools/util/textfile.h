/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A whole text file in memory, rid of the habits of whatever saved it. */
#ifndef DBF_COMMON_TEXTFILE_H
#define DBF_COMMON_TEXTFILE_H

#include <stddef.h>

/*
 * @text is one string. UTF-16 has become UTF-8, every line end LF and every
 * no-break space a blank; byte-order marks, colour codes and NULs are gone.
 */
struct textfile {
	char *text;
	size_t size;
	size_t position; /* of the next line */
	unsigned long line; /* the number of the line last returned */
};

/* Read @path, or standard input for "-". Returns 0 or a negative errno. */
int textfile_load(struct textfile *file, const char *path);

/* The same for @size bytes and a NUL from malloc(), which @file takes over. */
int textfile_adopt(struct textfile *file, char *bytes, size_t size);

/* The next line, or NULL. Overwrites the line's end in @text with a NUL. */
char *textfile_next_line(struct textfile *file);

void textfile_free(struct textfile *file);

#endif
