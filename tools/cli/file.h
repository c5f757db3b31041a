/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Small files and directories, each taken whole. Why a read fails is in cli_err. */
#ifndef DBF_CLI_FILE_H
#define DBF_CLI_FILE_H

#include "cli/alloc.h"
#include "util/text.h"

/* Its content, decompressed and with a NUL behind it, or NULL. @size may be NULL. */
char *file_read(const char *path, size_t *size);

/* The same for a text without which the program ends. */
char *file_must_read(const char *path);

/* The first line of @dir/@name, without its end; or NULL. */
char *file_line(const char *dir, const char *name);

/* The bytes of a file, or of all in a directory. */
int64_t file_size(const char *path);

/* The rest return -1 with errno. This makes one write(); @flags are open()'s. */
int file_write(const char *path, int flags, const char *text);

/* By way of @path.new, so that nobody sees a part. A NULL @text removes both. */
int file_replace(const char *path, const char *text);

/* Add the paths of those in @dir that match @pattern and are not hidden, sorted. */
int file_list(strings_t *paths, const char *dir, const char *pattern);

#endif /* DBF_CLI_FILE_H */
