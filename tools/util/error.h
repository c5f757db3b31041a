/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Filling in a struct dbf_error. All take a NULL @err, and the macros give -1. */
#ifndef DBF_UTIL_ERROR_H
#define DBF_UTIL_ERROR_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "lib/libdbf_error.h"

#define DBF_PRINTF(string, first) __attribute__((format(printf, string, first)))

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif

/*
 * Adds the text of @errnum. A negated one only tells the kind of failure: ENODATA
 * for a file read to its end without entries, ENODEV for a module not loaded.
 */
void dbf_error_set(struct dbf_error *err, int code, int errnum,
		   const char *format, ...) DBF_PRINTF(4, 5);

/* For a file that would not open; a lack of permission gets its way out. */
void dbf_error_access(struct dbf_error *err, int errnum, const char *path);

/* Inline, so that compilers and analysers see the -1. */
static inline int dbf_failed(void)
{
	return -1;
}

#define dbf_fail_as(err, code, ...) \
	(dbf_error_set(err, code, 0, __VA_ARGS__), dbf_failed())

#define dbf_fail(err, ...) dbf_fail_as(err, DBF_ERR_FAILED, __VA_ARGS__)

/* Adds ": " and the text of @errnum. */
#define dbf_fail_errno(err, errnum, ...) \
	(dbf_error_set(err, DBF_ERR_FAILED, errnum, __VA_ARGS__), dbf_failed())

#define dbf_fail_memory(err) dbf_fail(err, "out of memory")

#endif /* DBF_UTIL_ERROR_H */
