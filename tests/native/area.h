/* SPDX-License-Identifier: GPL-2.0 */
/* A ring in a program's own memory. */
#ifndef _DBF_NATIVE_AREA_H
#define _DBF_NATIVE_AREA_H

#include "base/ring.h"

/* Processors fetch cache lines in pairs. */
#define LINE_PAIR 128
#define CACHE_ALIGNED __attribute__((aligned(LINE_PAIR)))

/* Zeroed and on cache lines of its own. Ends the program if memory is short. */
void *allocate(size_t size);

struct dbf_ring *area_create(u32 pages, u32 slots_per_page, u32 buf_size);
void area_destroy(struct dbf_ring *ring);

#endif /* _DBF_NATIVE_AREA_H */
