// SPDX-License-Identifier: GPL-2.0-or-later
#include "lib/live/mounts.h"

#include <stdlib.h>
#include <unistd.h>

#define USUAL_PLACE "/sys/kernel/debug"

/* The table writes a blank in a path as \040. */
static void set_path(struct dbf_buf *path, const char *field)
{
	path->size = 0;
	for (; *field; field++) {
		char byte = *field;

		if (byte == '\\' && strspn(field + 1, "01234567") >= 3) {
			byte = (char)((field[1] & 3) << 6 |
				      (field[2] & 7) << 3 | (field[3] & 7));
			field += 3;
		}
		dbf_buf_add(path, &byte, 1);
	}
}

/* Of several mounts the usual one wins, as another may show only a part. */
static void search(FILE *table, struct dbf_buf *path)
{
	char *line = NULL, *rest;
	size_t room = 0;

	while (getline(&line, &room, table) > 0) {
		const char *device = strtok_r(line, " ", &rest);
		const char *place = device ? strtok_r(NULL, " ", &rest) : NULL;
		const char *type = place ? strtok_r(NULL, " ", &rest) : NULL;

		if (type && !strcmp(type, "debugfs") &&
		    (!path->size || !strcmp(place, USUAL_PLACE)))
			set_path(path, place);
	}
	free(line);
}

int dbf_find_debugfs(struct dbf_buf *path, struct dbf_error *err)
{
	const char *chosen = getenv("DBF_DEBUGFS");
	FILE *table = NULL;

	path->size = 0;
	if (chosen && *chosen)
		dbf_buf_printf(path, "%s", chosen);
	else if ((table = fopen("/proc/self/mounts", "re")))
		search(table, path);
	else if (!access(USUAL_PLACE, F_OK)) /* an initramfs may lack /proc */
		set_path(path, USUAL_PLACE);
	if (table)
		fclose(table);
	if (path->failed)
		return dbf_fail_memory(err);
	if (path->size)
		return 0;
	return dbf_fail(
		err,
		"debugfs is not mounted (as root: mount -t debugfs none " USUAL_PLACE
		"; or name a file with --from)");
}
