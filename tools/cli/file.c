// SPDX-License-Identifier: GPL-2.0-or-later
/* Small files and directories, each taken whole. */
#include "cli/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <unistd.h>

#include "cli/program.h"
#include "util/input.h"

#define SIZE_LIMIT ((size_t)1 << 30)

char *file_read(const char *path, size_t *size)
{
	struct dbf_input *in = dbf_input_open(path, &cli_err);
	struct dbf_buf all = { 0 };

	if (in && dbf_input_slurp(in, &all, SIZE_LIMIT, &cli_err))
		dbf_buf_free(&all);
	dbf_input_close(in);
	if (size)
		*size = all.size;
	return all.data;
}

char *file_must_read(const char *path)
{
	char *text = file_read(path, NULL);

	cli_check(text);
	return text;
}

char *file_line(const char *dir, const char *name)
{
	char *text = file_read(xasprintf("%s/%s", dir, name), NULL);

	if (text)
		text[strcspn(text, "\n")] = '\0';
	return text;
}

static int64_t bytes_counted;

static int count_bytes(const char *path, const struct stat *st, int kind,
		       struct FTW *place)
{
	(void)path;
	(void)place;
	bytes_counted += kind == FTW_F ? st->st_size : 0;
	return 0;
}

int64_t file_size(const char *path)
{
	bytes_counted = 0;
	nftw(path, count_bytes, 8, FTW_PHYS);
	return bytes_counted;
}

int file_write(const char *path, int flags, const char *text)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC | flags, 0644);
	ssize_t size = (ssize_t)strlen(text);

	if (fd < 0)
		return -1;
	/* For a write that is short. */
	errno = ENOSPC;
	return (write(fd, text, (size_t)size) != size) | close(fd) ? -1 : 0;
}

int file_replace(const char *path, const char *text)
{
	char *draft = xasprintf("%s.new", path);
	bool failed;

	unlink(draft);
	if (text)
		failed = file_write(draft, O_CREAT | O_TRUNC, text) ||
			 rename(draft, path);
	else
		failed = unlink(path) && errno != ENOENT;
	free(draft);
	return -failed;
}

int file_list(strings_t *paths, const char *dir, const char *pattern)
{
	struct dirent **items;
	int count = scandir(dir, &items, NULL, alphasort);

	if (count < 0)
		return -1;
	for (int i = 0; i < count; i++) {
		if (!fnmatch(pattern, items[i]->d_name, FNM_PERIOD))
			array_push(*paths,
				   xasprintf("%s/%s", dir, items[i]->d_name));
		free(items[i]);
	}
	free(items);
	return 0;
}
