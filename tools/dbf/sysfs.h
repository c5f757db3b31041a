/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What sysfs has of the running kernel: dbf's parameters, and modules' versions. */
#ifndef DBF_SYSFS_H
#define DBF_SYSFS_H

#include "dbf/cli.h"

#define SYSFS_PARAMETERS "module/dbf/parameters"

/* @name under /sys or $DBF_SYSFS. */
char *sysfs_path(const char *name);

/*
 * Give @source, as properties, dbf's parameters, and the build id and version of
 * the kernel and of each module that has logged.
 */
void sysfs_describe(struct dbf_source *source);

/*
 * The same for a boot that has ended, if this is a later one of its host and
 * kernel. A further property says so: a module may have been replaced meanwhile.
 */
void sysfs_describe_ended(struct dbf_source *source);

/* Of all its properties, leave those of the code that logged what @query chooses. */
void sysfs_narrow(struct dbf_source *source, const struct dbf_query *query);

#endif /* DBF_SYSFS_H */
