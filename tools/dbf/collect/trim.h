/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeping the store within its limits. */
#ifndef DBF_COLLECT_TRIM_H
#define DBF_COLLECT_TRIM_H

#include "dbf/collect/store.h"

struct trim_limits {
	uint64_t files, bytes;
};

/* Remove files from a locked store until it fits: repeats, then the oldest. */
int trim_store(struct store *store, const struct trim_limits *limits,
	       struct dbf_error *err);

#endif /* DBF_COLLECT_TRIM_H */
