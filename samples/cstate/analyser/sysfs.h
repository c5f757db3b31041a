/* SPDX-License-Identifier: GPL-2.0 */
/* The CPUs' governors and the names of their idle states. */
#ifndef CSTATE_SYSFS_H
#define CSTATE_SYSFS_H

#include "capture.h"

struct policy {
	char *directory;
	char *original; /* the governor that was found */
};

struct governors {
	struct policy *policies; /* none without a cpufreq driver */
	size_t count;
	int watch; /* an inotify descriptor, or -1 */
	bool touched;
};

void governors_open(struct governors *governors, const char *sysfs);
void governors_close(struct governors *governors);

/* These two read back what they set. On failure they say why, and go on. */
bool governors_set(struct governors *governors, const char *name);
bool governors_restore(struct governors *governors);

/* Before and after a run: they set its governor, or why it is left out. */
void governors_begin(struct governors *governors, struct run *run);
void governors_end(struct governors *governors, struct run *run);

void sysfs_name_states(const char *sysfs, struct capture *capture);

#endif
