// SPDX-License-Identifier: GPL-2.0-or-later
/* The incidents on the disk: a store's files, and dumps. */
#include "dbf/collect/catalogue.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <ftw.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "dbf/collect/store.h"
#include "util/times.h"

struct paths {
	char **at;
	size_t count;
};

static const char *dumps_default(void)
{
	return cli_path("DBF_DUMPS", "/var/crash");
}

/* kdump makes a directory for each. Beside those lie its lock and reports. */
static bool may_be_dump(const char *path, const char *name)
{
	struct stat st;

	if (*name == '.' || store_owns(name) || !strcmp(name, "lost+found") ||
	    stat(path, &st))
		return false;
	return S_ISDIR(st.st_mode) || !fnmatch("vmcore*", name, 0) ||
	       !fnmatch("dump*", name, 0) || !fnmatch("*.dbf", name, 0);
}

/* A dump's number is its place among these, so none has to be read for it. */
static int list_dumps(struct paths *paths, const char *dir,
		      struct dbf_error *err)
{
	struct dirent **items;
	int count = scandir(dir, &items, NULL, alphasort);

	if (count < 0)
		return dbf_fail_access(err, errno, dir);
	for (int i = 0; i < count; i++) {
		char *path = xasprintf("%s/%s", dir, items[i]->d_name);

		if (may_be_dump(path, items[i]->d_name))
			array_push(*paths, path);
		else
			free(path);
		free(items[i]);
	}
	free(items);
	return 0;
}

static void free_paths(struct paths *paths)
{
	while (paths->count--)
		free(paths->at[paths->count]);
	free(paths->at);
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

static int add_file(struct catalogue *catalogue, const struct store_file *file)
{
	struct catalogue_row *row =
		APPEND(catalogue->rows.at, catalogue->rows.count);
	struct dbf_error err;

	snprintf(row->number, sizeof(row->number), "%ld", file->number);
	row->path = xstrdup(file->path);
	row->size = file->size;
	if (!summary_of_file(&row->summary, file->path, &err))
		return 0;
	cli_error(&err);
	return EXIT_DAMAGED;
}

static int add_store(struct catalogue *catalogue, const char *dir)
{
	struct dbf_error err;
	struct store store;
	int status = store_read(&store, dir, &err) ? cli_error(&err) : 0;

	for (size_t i = 0; i < store.files.count; i++) {
		const struct store_file *file = &store.files.at[i];
		struct catalogue_row *last;

		if (!i || file->number != file[-1].number) {
			status = cli_worse(status, add_file(catalogue, file));
			continue;
		}
		last = &catalogue->rows.at[catalogue->rows.count - 1];
		free(last->devcoredump);
		last->devcoredump = xstrdup(file->path);
	}
	store_close(&store);
	return status;
}

static void free_row(struct catalogue_row *row)
{
	summary_free(&row->summary);
	free(row->path);
	free(row->dump);
	free(row->devcoredump);
}

/* It joins the file that was saved from it, or takes its place by time. */
static void place_dump(struct catalogue *catalogue, struct catalogue_row *dump)
{
	struct catalogue_row *rows = catalogue->rows.at;
	size_t at = catalogue->rows.count;

	for (size_t i = at; i--;) {
		if (rows[i].summary.key == dump->summary.key && !rows[i].dump) {
			rows[i].dump = xstrdup(dump->path);
			free_row(dump);
			return;
		}
	}
	array_push(catalogue->rows, *dump);
	rows = catalogue->rows.at;
	for (; at && rows[at - 1].summary.time > dump->summary.time; at--)
		rows[at] = rows[at - 1];
	rows[at] = *dump;
}

/* A dump from before dbf was installed is no fault. */
static int add_dump(struct catalogue *catalogue, const char *path)
{
	struct catalogue_row row = { .path = xstrdup(path) };
	struct dbf_error err;

	snprintf(row.number, sizeof(row.number), "d%u", ++catalogue->dumps);
	if (summary_of_file(&row.summary, path, &err)) {
		cli_error(&err);
		free_row(&row);
		return err.errnum == EACCES ? EXIT_FAILED : 0;
	}
	bytes_counted = 0;
	nftw(path, count_bytes, 8, FTW_PHYS);
	row.size = bytes_counted;
	place_dump(catalogue, &row);
	return 0;
}

static bool is_missing(const char *path)
{
	return access(path, F_OK) && errno == ENOENT;
}

int catalogue_read(struct catalogue *catalogue, char **dirs, int count)
{
	struct paths dumps = { 0 };
	struct dbf_error err;
	int status = 0;

	if (!count && !is_missing(store_default()))
		status = add_store(catalogue, store_default());
	if (!count && !is_missing(dumps_default()) &&
	    list_dumps(&dumps, dumps_default(), &err))
		status = cli_error(&err);
	for (int i = 0; i < count; i++)
		status = cli_worse(status,
				   list_dumps(&dumps, dirs[i], &err) ?
					   cli_error(&err) :
					   add_store(catalogue, dirs[i]));
	for (size_t i = 0; i < dumps.count; i++)
		status = cli_worse(status, add_dump(catalogue, dumps.at[i]));
	free_paths(&dumps);
	return status;
}

void catalogue_free(struct catalogue *catalogue)
{
	for (size_t i = 0; i < catalogue->rows.count; i++)
		free_row(&catalogue->rows.at[i]);
	free(catalogue->rows.at);
}

static char *find_last(struct dbf_error *err)
{
	struct catalogue catalogue = { 0 };
	char *path = NULL;

	if (catalogue_read(&catalogue, NULL, 0) == EXIT_FAILED)
		dbf_fail(err, "cannot tell which incident is the last");
	else if (!catalogue.rows.count)
		dbf_fail(err, "no incidents in %s or %s", store_default(),
			 dumps_default());
	else
		path = xstrdup(
			catalogue.rows.at[catalogue.rows.count - 1].path);
	catalogue_free(&catalogue);
	return path;
}

/* These two return 0 without @path if there is no such number. */
static int find_dump(char **path, uint64_t number, struct dbf_error *err)
{
	struct paths dumps = { 0 };
	int ret = list_dumps(&dumps, dumps_default(), err);

	if (number && number <= dumps.count)
		*path = xstrdup(dumps.at[number - 1]);
	free_paths(&dumps);
	return ret;
}

static int find_file(char **path, uint64_t number, struct dbf_error *err)
{
	struct store store;
	int ret = store_read(&store, store_default(), err);

	for (size_t i = 0; i < store.files.count && !*path; i++)
		if ((uint64_t)store.files.at[i].number == number)
			*path = xstrdup(store.files.at[i].path);
	store_close(&store);
	return ret;
}

char *catalogue_find(const char *number, struct dbf_error *err)
{
	bool is_dump = *number == 'd';
	char *path = NULL;
	uint64_t value;
	int ret;

	if (!strcmp(number, "last"))
		return find_last(err);
	if (!dbf_parse_count(number + is_dump, UINT64_MAX, &value)) {
		dbf_fail_as(
			err, DBF_ERR_USAGE,
			"--incident: '%s' is not a number of `dbf incidents`, or last",
			number);
		return NULL;
	}
	ret = is_dump ? find_dump(&path, value, err) :
			find_file(&path, value, err);
	if (!path && (!ret || err->errnum == ENOENT))
		dbf_fail(
			err,
			"no incident %s in %s (`dbf incidents` lists those that are kept)",
			number, is_dump ? dumps_default() : store_default());
	return path;
}
