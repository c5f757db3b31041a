/* SPDX-License-Identifier: GPL-2.0 */
/* A device's logs as a saved file. */
#ifndef _DBF_SAVED_H
#define _DBF_SAVED_H

#include <linux/dbf.h>

struct dbf_coredump;

/* Returns an error pointer, with -ENOENT if neither has a log. */
struct dbf_coredump *dbf_coredump_make(const struct device *dev,
				       const char *module);

/* As dev_coredumpm() takes them. */
ssize_t dbf_coredump_read(char *buffer, loff_t offset, size_t count,
			  void *coredump, size_t unused);
void dbf_coredump_free(void *coredump);

#endif /* _DBF_SAVED_H */
