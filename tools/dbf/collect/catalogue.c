// SPDX-License-Identifier: GPL-2.0-or-later
/* The incidents on the disk: a store's files, and dumps. */
#include "dbf/collect/catalogue.h"

#include <fnmatch.h>
#include <sys/stat.h>

#include "dbf/collect/store.h"

static const char *dumps_default(void)
{
	return cli_path("DBF_DUMPS", "/var/crash");
}

/* kdump makes a directory for each. Beside those lie its lock and reports. */
static bool may_be_dump(const char *path)
{
	const char *name = dbf_base_name(path);
	struct stat st;

	if (!strcmp(name, "lost+found") || stat(path, &st))
		return false;
	return S_ISDIR(st.st_mode) || !fnmatch("vmcore*", name, 0) ||
	       !fnmatch("dump*", name, 0) || !fnmatch("*.dbf", name, 0);
}

static void add_file(catalogue_t *files, const char *path)
{
	struct catalogue_row row = { xasprintf("%ld", store_number(path)),
				     .path = path };
	struct catalogue_row *last =
		files->count ? &files->at[files->count - 1] : NULL;

	if (last && !strncmp(last->path, path, dbf_base_name(path) - path) &&
	    !strcmp(last->number, row.number))
		last->devcoredump = path;
	else
		array_push(*files, row);
}

/*
 * Number the store's @files or the @dumps in @dir, or both, and read none: a
 * dump's number is its place. With only one of the two, @dir may be missing.
 */
static int list(const char *dir, catalogue_t *files, catalogue_t *dumps)
{
	strings_t paths = { 0 };

	if (file_list(&paths, dir, "*") &&
	    (errno != ENOENT || (files && dumps)))
		return cli_fail_access(dir);
	for (size_t i = 0; i < paths.count; i++) {
		struct catalogue_row row = { .path = paths.at[i] };
		bool of_store =
			!fnmatch(STORE_PATTERN, dbf_base_name(row.path), 0);

		if (files && of_store)
			add_file(files, row.path);
		if (dumps && !of_store && may_be_dump(row.path)) {
			row.number = xasprintf("d%zu", dumps->count + 1);
			array_push(*dumps, row);
		}
	}
	return 0;
}

/* It joins the file that was saved from it, or takes its place by time. */
static void place_dump(catalogue_t *rows, const struct catalogue_row *dump)
{
	size_t at = rows->count;

	for (size_t i = at; i--;) {
		if (rows->at[i].summary.key == dump->summary.key &&
		    !rows->at[i].dump) {
			rows->at[i].dump = dump->path;
			return;
		}
	}
	array_push(*rows, *dump);
	for (; at && rows->at[at - 1].summary.time > dump->summary.time; at--)
		rows->at[at] = rows->at[at - 1];
	rows->at[at] = *dump;
}

int catalogue_read(catalogue_t *rows, char **dirs, int count)
{
	catalogue_t dumps = { 0 };
	int status = 0;

	if (!count) {
		status = list(store_default(), rows, NULL);
		status |= list(dumps_default(), NULL, &dumps);
	}
	for (int i = 0; i < count; i++)
		status |= list(dirs[i], rows, &dumps);
	for (size_t i = 0; i < rows->count; i++) {
		if (summary_of_file(&rows->at[i].summary, rows->at[i].path)) {
			cli_error(&cli_err);
			status = cli_worse(status, EXIT_DAMAGED);
		}
	}
	for (size_t i = 0; i < dumps.count; i++) {
		/* A dump from before dbf was installed is no fault. */
		if (!summary_of_file(&dumps.at[i].summary, dumps.at[i].path))
			place_dump(rows, &dumps.at[i]);
		else if (cli_error(&cli_err) && cli_err.errnum == EACCES)
			status = EXIT_FAILED;
	}
	return status;
}

static const char *find_last(void)
{
	catalogue_t rows = { 0 };

	if (catalogue_read(&rows, NULL, 0) == EXIT_FAILED)
		cli_die("cannot tell which incident is the last");
	if (!rows.count)
		cli_die("no incidents in %s or %s", store_default(),
			dumps_default());
	return rows.at[rows.count - 1].path;
}

const char *catalogue_find(const char *number)
{
	bool is_dump = *number == 'd';
	const char *dir = is_dump ? dumps_default() : store_default();
	catalogue_t rows = { 0 };
	uint64_t value;

	if (!strcmp(number, "last"))
		return find_last();
	if (!dbf_parse_count(number + is_dump, UINT64_MAX, &value))
		cli_usage(
			"--incident: '%s' is not a number of `dbf incidents`, or last",
			number);
	if (is_dump ? list(dir, NULL, &rows) : list(dir, &rows, NULL))
		exit(EXIT_FAILED);
	for (size_t i = 0; i < rows.count; i++)
		if (strtoull(rows.at[i].number + is_dump, NULL, 10) == value)
			return rows.at[i].path;
	cli_die("no incident %s in %s (`dbf incidents` lists those that are kept)",
		number, dir);
}
