/* SPDX-License-Identifier: GPL-2.0 */
/* What the fuzzers do with a source once it is open. */
#ifndef FUZZ_EXERCISE_H
#define FUZZ_EXERCISE_H

#include "lib/model/source.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Open @data as a source of this kind, whatever its probe would say. */
struct dbf_source *fuzz_open(const struct dbf_source_type *type,
			     const void *data, size_t size);

/*
 * Read, filter and print all of @source, which may be NULL, and close it.
 * Aborts unless saving it and reading that back gives the same records.
 */
void fuzz_exercise(struct dbf_source *source);

#endif /* FUZZ_EXERCISE_H */
