// SPDX-License-Identifier: GPL-2.0-or-later
/* Finding debugfs. */
#define _DEFAULT_SOURCE
#include "lib/live/mounts.h"

#include <limits.h>
#include <mntent.h>
#include <stdlib.h>
#include <unistd.h>

#define USUAL_PLACE "/sys/kernel/debug"

/* Of several mounts the usual one wins, as another may show only a part. */
static void search(FILE *table, struct dbf_buf *path)
{
	char line[2 * PATH_MAX];
	struct mntent mount;

	while (getmntent_r(table, &mount, line, sizeof(line))) {
		if (strcmp(mount.mnt_type, "debugfs") != 0 ||
		    (path->size && strcmp(mount.mnt_dir, USUAL_PLACE) != 0))
			continue;
		path->size = 0;
		dbf_buf_printf(path, "%s", mount.mnt_dir);
	}
	endmntent(table);
}

int dbf_find_debugfs(struct dbf_buf *path, struct dbf_error *err)
{
	const char *chosen = getenv("DBF_DEBUGFS");
	FILE *table;

	path->size = 0;
	if (chosen && *chosen)
		dbf_buf_printf(path, "%s", chosen);
	else if ((table = setmntent("/proc/self/mounts", "re")))
		search(table, path);
	else if (!access(USUAL_PLACE, F_OK)) /* an initramfs may lack /proc */
		dbf_buf_printf(path, USUAL_PLACE);
	if (path->failed)
		return dbf_fail_memory(err);
	if (path->size)
		return 0;
	return dbf_fail(
		err,
		"debugfs is not mounted (as root: mount -t debugfs none " USUAL_PLACE
		"; or name a file with --from)");
}
