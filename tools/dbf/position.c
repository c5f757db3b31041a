// SPDX-License-Identifier: GPL-2.0-or-later
/* How far a follower has come, kept in a file between its runs. */
#include "dbf/position.h"

#include <errno.h>

#include "cli/alloc.h"

int position_load(const char *path, struct dbf_query *query,
		  struct dbf_error *err)
{
	FILE *file = fopen(path, "re");
	char *text = NULL;
	int ret = 0;

	if (!file)
		return errno == ENOENT ? 0 : dbf_fail_access(err, errno, path);
	if (getdelim(&text, &(size_t){ 0 }, '\0', file) > 0)
		ret = dbf_query_set(query, "position", text, NULL) ? -1 : 1;
	if (ferror(file))
		ret = dbf_fail_errno(err, errno, "cannot read %s", path);
	else if (ret < 0)
		dbf_fail(
			err,
			"%s: it holds no position (remove it, or name another file)",
			path);
	fclose(file);
	free(text);
	return ret;
}

int position_store(const char *path, struct dbf_reader *reader,
		   struct dbf_error *err)
{
	char *text = dbf_reader_position(reader, err), *draft;
	FILE *file;
	int ret = 0;

	if (!text)
		return -1;
	draft = xasprintf("%s.new", path);
	file = fopen(draft, "we");
	if (file)
		fputs(text, file);
	if (!file || ferror(file) | fclose(file) || rename(draft, path))
		ret = dbf_fail_errno(err, errno, "cannot write %s", path);
	free(draft);
	free(text);
	return ret;
}
