// SPDX-License-Identifier: GPL-2.0-or-later
/* Finding debugfs. */
#define _DEFAULT_SOURCE
#include "lib/live/mounts.h"

#include <errno.h>
#include <limits.h>
#include <mntent.h>
#include <stdlib.h>
#include <sys/vfs.h>
#include <unistd.h>

#define USUAL_PLACE "/sys/kernel/debug"
/* As in <linux/magic.h>, which musl's compiler may not see. */
#define DEBUGFS_MAGIC 0x64626720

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
	return dbf_fail_kind(
		err, ENODEV,
		"debugfs is not mounted (as root: mount -t debugfs none " USUAL_PLACE
		"; or name a file with --from)");
}

bool dbf_is_in_debugfs(const char *path)
{
	struct statfs fs;

	return !statfs(path, &fs) && fs.f_type == DEBUGFS_MAGIC;
}
