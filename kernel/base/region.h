/* SPDX-License-Identifier: GPL-2.0 */
/* Reserved memory, in which dbf's pages outlast a reset. */
#ifndef _DBF_REGION_H
#define _DBF_REGION_H

#include <linux/types.h>

bool dbf_region_contains(const void *page);

#endif /* _DBF_REGION_H */
