/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a running system says about its logging as a whole. */
#ifndef DBF_LIVE_STATUS_H
#define DBF_LIVE_STATUS_H

#include "lib/model/source.h"

/* Fill source->info from the @keys of dbf/.status. */
void dbf_take_status(struct dbf_source *source, const struct dbf_buf *keys);

/* The same for s390's own debug feature, whose switches are in @sysctls. */
void dbf_take_native_status(struct dbf_source *source, const char *sysctls);

#endif /* DBF_LIVE_STATUS_H */
