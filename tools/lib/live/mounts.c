// SPDX-License-Identifier: GPL-2.0-or-later
/* Finding debugfs. */
#define _DEFAULT_SOURCE
#include "lib/live/live.h"

#include <mntent.h>
#include <stdlib.h>
#include <sys/vfs.h>
#include <unistd.h>

#define USUAL_PLACE "/sys/kernel/debug"
/* As in <linux/magic.h>, which musl's compiler may not see. */
#define DEBUGFS_MAGIC 0x64626720

/* Of several mounts the usual one wins, as another may show only a part. */
void dbf_find_mount(struct dbf_path *path, const char *type)
{
	FILE *table = setmntent("/proc/self/mounts", "re");
	char line[2 * PATH_MAX];
	struct mntent mount;

	*path->text = '\0';
	while (table && getmntent_r(table, &mount, line, sizeof(line)))
		if (!strcmp(mount.mnt_type, type) &&
		    (!*path->text || !strcmp(mount.mnt_dir, USUAL_PLACE)))
			snprintf(path->text, sizeof(path->text), "%s",
				 mount.mnt_dir);
	if (table)
		endmntent(table);
	/* An initramfs may lack /proc. */
	else if (!strcmp(type, "debugfs") && !access(USUAL_PLACE, F_OK))
		strcpy(path->text, USUAL_PLACE);
}

int dbf_find_debugfs(struct dbf_path *path, struct dbf_error *err)
{
	const char *chosen = getenv("DBF_DEBUGFS");

	if (chosen && *chosen)
		snprintf(path->text, sizeof(path->text), "%s", chosen);
	else
		dbf_find_mount(path, "debugfs");
	if (*path->text)
		return 0;
	dbf_error_set(
		err, DBF_ERR_FAILED, -ENODEV,
		"debugfs is not mounted (as root: mount -t debugfs none " USUAL_PLACE
		"; or name a file with --from)");
	return -1;
}

bool dbf_is_in_debugfs(const char *path)
{
	struct statfs fs;

	return !statfs(path, &fs) && fs.f_type == DEBUGFS_MAGIC;
}
