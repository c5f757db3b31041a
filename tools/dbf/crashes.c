// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A directory with the saved logs of the last few boots that ended badly.
 *
 * A file's name is a serial number and its boot's last sign of life. The number
 * gives the order, since many boards start each boot at the same time of day.
 */
#define _GNU_SOURCE
#include "dbf/crashes.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/error.h"
#include "util/times.h"

#define PATTERN "[0-9][0-9][0-9][0-9][0-9][0-9]-*T*Z.dbf"
#define SERIAL_DIGITS 6
#define SERIAL_MAX 999999
#define TAINT_DIE (1 << 7)

bool crashes_ended_badly(const struct dbf_info *info)
{
	/* An orderly reboot may have been the answer to an oops. */
	return !info->end || strcmp(info->end->reason, "reboot") != 0 ||
	       (info->taint > 0 && info->taint & TAINT_DIE);
}

static int is_ours(const struct dirent *item)
{
	return !fnmatch(PATTERN, item->d_name, 0);
}

/* Oldest first. */
static int list_files(const char *dir, struct dirent ***files,
		      struct dbf_error *err)
{
	int count = scandir(dir, files, is_ours, alphasort);

	return count < 0 ? dbf_fail_errno(err, errno, "cannot read %s", dir) :
			   count;
}

static void free_files(struct dirent **files, int count)
{
	while (count--)
		free(files[count]);
	free(files);
}

int crashes_choose_path(struct dbf_buf *path, const char *dir,
			const struct dbf_info *info, struct dbf_error *err)
{
	char time[DBF_TIME_SIZE], tail[DBF_TIME_SIZE + sizeof("-.dbf")];
	struct dirent **files;
	int count = list_files(dir, &files, err);
	bool exists = false;
	long serial = 0;

	if (count < 0)
		return -1;
	dbf_format_time(time, info->alive_time);
	/* Without the colons, which not every file system takes. */
	snprintf(tail, sizeof(tail), "-%.13s%.2s%s.dbf", time, time + 14,
		 time + 17);
	for (int i = 0; i < count && !exists; i++) {
		serial = strtol(files[i]->d_name, NULL, 10);
		exists = !strcmp(files[i]->d_name + SERIAL_DIGITS, tail);
	}
	free_files(files, count);
	if (!exists && ++serial > SERIAL_MAX)
		return dbf_fail(
			err,
			"%s: its files' numbers have run out (move them away)",
			dir);
	dbf_buf_printf(path, "%s/%0*ld%s", dir, SERIAL_DIGITS, serial, tail);
	return path->failed ? dbf_fail_memory(err) : exists;
}

static int remove_oldest(int fd, const char *dir, uint64_t keep,
			 struct dbf_error *err)
{
	struct dirent **files;
	int count = list_files(dir, &files, err), ret = 0;

	if (count < 0)
		return -1;
	for (int i = 0; !ret && (uint64_t)(count - i) > keep; i++)
		if (unlinkat(fd, files[i]->d_name, 0))
			ret = dbf_fail_errno(err, errno, "cannot remove %s/%s",
					     dir, files[i]->d_name);
	free_files(files, count);
	return ret;
}

int crashes_trim(const char *dir, uint64_t keep, struct dbf_error *err)
{
	int fd = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC), ret;

	/* The next hang may be seconds away. */
	if (fd < 0 || syncfs(fd))
		ret = dbf_fail_errno(err, errno, "cannot write %s", dir);
	else
		ret = remove_oldest(fd, dir, keep, err);
	if (fd >= 0)
		close(fd);
	return ret;
}
