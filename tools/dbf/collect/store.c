// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The store: a directory with a saved file for each incident.
 *
 * A file's name is a serial number and the incident's key, a time. The number
 * gives the order, since many boards start each boot at the same time of day.
 * An empty file of the same name in a hidden directory says that the incident
 * has been announced. It outlasts the saved file, so that neither the incident
 * nor its number comes a second time.
 */
#include "dbf/collect/store.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "dbf/saving.h"

#define NUMBER_MAX 999999
/* How many of the latest incidents are remembered without their files. */
#define REMEMBERED 1000

static const char *store, *markers;
static int lock;

const char *store_default(void)
{
	return cli_path("DBF_STORE", "/var/lib/dbf");
}

long store_number(const char *path)
{
	return strtol(dbf_base_name(path), NULL, 10);
}

static strings_t list(const char *dir, const char *pattern)
{
	strings_t paths = { 0 };

	if (file_list(&paths, dir, pattern))
		exit(cli_fail_access(dir));
	return paths;
}

static void tidy(void)
{
	strings_t drafts = list(store, STORE_PATTERN SAVING_DRAFT "*");
	strings_t announced = list(markers, STORE_PATTERN);

	for (size_t i = 0; i < drafts.count; i++)
		unlink(drafts.at[i]);
	for (size_t i = 0; i + REMEMBERED < announced.count; i++)
		if (faccessat(lock, dbf_base_name(announced.at[i]), F_OK, 0))
			unlink(announced.at[i]);
}

void store_lock(const char *dir)
{
	store = dir;
	markers = xasprintf("%s/.announced", dir);
	if ((mkdir(dir, 0700) && errno != EEXIST) ||
	    (lock = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
		exit(cli_fail_access(dir));
	/* NFS locks only what is open for writing, and no directory is. */
	if (flock(lock, LOCK_EX) && errno != EBADF)
		exit(cli_fail_errno("cannot lock", dir));
	if (mkdir(markers, 0700) && errno != EEXIST)
		exit(cli_fail_errno("cannot write", dir));
	tidy();
}

void store_unlock(void)
{
	close(lock);
}

strings_t store_files(void)
{
	return list(store, STORE_PATTERN);
}

/* Of the files and the markers that match @pattern; 0 without any. */
static long highest_number(const char *pattern)
{
	strings_t files = list(store, pattern), marked = list(markers, pattern);
	long kept = files.count ? store_number(files.at[files.count - 1]) : 0;
	long told = marked.count ? store_number(marked.at[marked.count - 1]) :
				   0;

	return kept > told ? kept : told;
}

/* Without the colons, which not every file system takes. */
static char *name_of(const char *number, int64_t key)
{
	const char *time = DBF_TIME_TEXT(key);

	return xasprintf("%s-%.13s%.2s%s.dbf", number, time, time + 14,
			 time + 17);
}

long store_find(int64_t key)
{
	return highest_number(name_of(STORE_NUMBER, key));
}

void store_add(struct dbf_source *source, int64_t key, long number)
{
	long own = number ? number : highest_number(STORE_PATTERN) + 1;
	char *path = name_of(xasprintf("%s/%06ld", store, own), key);

	if (own > NUMBER_MAX)
		cli_die("%s: its numbers have run out (move it away)", store);
	saving_write(source, NULL, path);
	if (number)
		store_set_announced(path);
}

bool store_is_announced(const char *path)
{
	return !access(xasprintf("%s/%s", markers, dbf_base_name(path)), F_OK);
}

void store_set_announced(const char *path)
{
	char *marker = xasprintf("%s/%s", markers, dbf_base_name(path));
	int fd = open(marker, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

	/* A hook may be about to reset the machine. */
	if (fd < 0 || (fsync(fd) && errno != EINVAL))
		exit(cli_fail_errno("cannot write", marker));
	close(fd);
}
