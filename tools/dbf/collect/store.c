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
#define _GNU_SOURCE
#include "dbf/collect/store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "dbf/saving.h"
#include "util/times.h"

#define PATTERN "[0-9][0-9][0-9][0-9][0-9][0-9]-*T*Z.dbf"
#define NUMBER_DIGITS 6
#define NUMBER_MAX 999999
#define TAIL_SIZE (DBF_TIME_SIZE + sizeof("-.dbf"))
#define ANNOUNCED ".announced"
/* How many of the latest incidents are remembered without their files. */
#define REMEMBERED 1000

const char *store_default(void)
{
	return cli_path("DBF_STORE", "/var/lib/dbf");
}

bool store_owns(const char *name)
{
	return !fnmatch(PATTERN, name, 0);
}

static void add_file(struct store *store, const char *name)
{
	struct store_file file = {
		.path = xasprintf("%s/%s", store->dir, name),
		.number = strtol(name, NULL, 10),
	};
	struct stat st;

	file.name = strrchr(file.path, '/') + 1;
	file.size = stat(file.path, &st) ? 0 : st.st_size;
	array_push(store->files, file);
}

static void take_file(struct store *store, const char *name)
{
	if (store_owns(name))
		add_file(store, name);
	else if (store->fd >= 0 && !fnmatch(PATTERN SAVING_DRAFT "*", name, 0))
		unlinkat(store->fd, name, 0);
}

static void take_marker(struct store *store, const char *name)
{
	if (store_owns(name))
		array_push(store->announced, xstrdup(name));
}

static int scan(struct store *store, const char *dir,
		void (*take)(struct store *store, const char *name),
		struct dbf_error *err)
{
	struct dirent **items;
	int count = scandir(dir, &items, NULL, alphasort);

	if (count < 0)
		return dbf_fail_access(err, errno, dir);
	for (int i = 0; i < count; i++) {
		take(store, items[i]->d_name);
		free(items[i]);
	}
	free(items);
	return 0;
}

int store_read(struct store *store, const char *dir, struct dbf_error *err)
{
	*store = (struct store){ .dir = dir, .fd = -1 };
	return scan(store, dir, take_file, err);
}

static char *marker_path(const struct store *store, const char *name)
{
	return xasprintf("%s/" ANNOUNCED "/%s", store->dir, name);
}

static void forget_old_incidents(const struct store *store)
{
	for (size_t i = 0; i + REMEMBERED < store->announced.count; i++) {
		char *path = marker_path(store, store->announced.at[i]);

		if (faccessat(store->fd, store->announced.at[i], F_OK, 0))
			unlink(path);
		free(path);
	}
}

int store_lock(struct store *store, const char *dir, struct dbf_error *err)
{
	char *markers;
	int ret;

	*store = (struct store){ .dir = dir, .fd = -1 };
	if (mkdir(dir, 0700) && errno != EEXIST)
		return dbf_fail_access(err, errno, dir);
	store->fd = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (store->fd < 0)
		return dbf_fail_access(err, errno, dir);
	/* NFS locks only what is open for writing, and no directory is. */
	if (flock(store->fd, LOCK_EX) && errno != EBADF)
		return dbf_fail_errno(err, errno, "cannot lock %s", dir);
	if (mkdirat(store->fd, ANNOUNCED, 0700) && errno != EEXIST)
		return dbf_fail_errno(err, errno, "cannot write %s", dir);
	markers = marker_path(store, "");
	ret = scan(store, dir, take_file, err) ||
	      scan(store, markers, take_marker, err);
	free(markers);
	if (!ret)
		forget_old_incidents(store);
	return -ret;
}

void store_close(struct store *store)
{
	for (size_t i = 0; i < store->files.count; i++)
		free(store->files.at[i].path);
	for (size_t i = 0; i < store->announced.count; i++)
		free(store->announced.at[i]);
	free(store->files.at);
	free(store->announced.at);
	if (store->fd >= 0)
		close(store->fd);
}

/* Without the colons, which not every file system takes. */
static void format_tail(char tail[TAIL_SIZE], int64_t key)
{
	char time[DBF_TIME_SIZE];

	dbf_format_time(time, key);
	snprintf(tail, TAIL_SIZE, "-%.13s%.2s%s.dbf", time, time + 14,
		 time + 17);
}

/* Those of the files, and then of the markers; NULL past the last. */
static const char *name_at(const struct store *store, size_t index)
{
	if (index < store->files.count)
		return store->files.at[index].name;
	index -= store->files.count;
	return index < store->announced.count ? store->announced.at[index] :
						NULL;
}

long store_find(const struct store *store, int64_t key)
{
	char tail[TAIL_SIZE];
	const char *name;

	format_tail(tail, key);
	for (size_t i = 0; (name = name_at(store, i)); i++)
		if (!strcmp(name + NUMBER_DIGITS, tail))
			return strtol(name, NULL, 10);
	return 0;
}

static long next_number(const struct store *store)
{
	const char *name;
	long last = 0;

	for (size_t i = 0; (name = name_at(store, i)); i++)
		if (strtol(name, NULL, 10) > last)
			last = strtol(name, NULL, 10);
	return last + 1;
}

static int compare_files(const void *a, const void *b)
{
	return strcmp(((const struct store_file *)a)->name,
		      ((const struct store_file *)b)->name);
}

int store_add(struct store *store, struct dbf_source *source, int64_t key,
	      long number, struct dbf_error *err)
{
	long own = number ? number : next_number(store);
	char tail[TAIL_SIZE], *path;
	const char *name;
	int ret;

	if (own > NUMBER_MAX)
		return dbf_fail(err,
				"%s: its numbers have run out (move it away)",
				store->dir);
	format_tail(tail, key);
	path = xasprintf("%s/%0*ld%s", store->dir, NUMBER_DIGITS, own, tail);
	name = strrchr(path, '/') + 1;
	ret = saving_replace(source, NULL, path, err);
	if (!ret) {
		add_file(store, name);
		qsort(store->files.at, store->files.count,
		      sizeof(*store->files.at), compare_files);
	}
	if (!ret && number)
		ret = store_set_announced(store, name, err);
	free(path);
	return ret;
}

bool store_is_announced(const struct store *store, const char *name)
{
	for (size_t i = 0; i < store->announced.count; i++)
		if (!strcmp(store->announced.at[i], name))
			return true;
	return false;
}

int store_set_announced(struct store *store, const char *name,
			struct dbf_error *err)
{
	char *path = marker_path(store, name);
	int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600), ret = 0;

	/* A hook may be about to reset the machine. */
	if (fd < 0 || (fsync(fd) && errno != EINVAL))
		ret = dbf_fail_errno(err, errno, "cannot write %s", path);
	else
		array_push(store->announced, xstrdup(name));
	if (fd >= 0)
		close(fd);
	free(path);
	return ret;
}

int store_remove(struct store *store, size_t index, struct dbf_error *err)
{
	struct store_file *file = &store->files.at[index];

	if (unlink(file->path) && errno != ENOENT)
		return dbf_fail_errno(err, errno, "cannot remove %s",
				      file->path);
	free(file->path);
	memmove(file, file + 1, (--store->files.count - index) * sizeof(*file));
	return 0;
}
