/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What sysfs has of the running kernel: dbf's parameters, and modules' versions. */
#ifndef DBF_SYSFS_H
#define DBF_SYSFS_H

#include "dbf/cli.h"

/* @name under /sys or $DBF_SYSFS, for the caller to free. */
char *sysfs_path(const char *name);

int sysfs_set_parameter(const char *name, const char *value,
			struct dbf_error *err);

/*
 * Give @source, as properties, dbf's parameters, and the build id and version of
 * the kernel and of each module that has logged. This reads all its logs.
 */
int sysfs_describe(struct dbf_source *source, struct dbf_error *err);

/* Of all its properties, leave those of the code that logged what @query chooses. */
int sysfs_narrow(struct dbf_source *source, const struct dbf_query *query,
		 struct dbf_error *err);

#endif /* DBF_SYSFS_H */
