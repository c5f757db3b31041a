/* SPDX-License-Identifier: GPL-2.0 */
/* A device's logs as a saved file. */
#ifndef _DBF_SAVED_H
#define _DBF_SAVED_H

#include <linux/dbf.h>

/* Returns memory of vmalloc(), or an error pointer. Needs CONFIG_CRC32. */
void *dbf_saved_make(const struct device *dev, size_t *size);

#endif /* _DBF_SAVED_H */
