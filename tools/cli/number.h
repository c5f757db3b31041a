/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Numbers as logs and spreadsheets write them, whatever the locale. */
#ifndef DBF_UTIL_NUMBER_H
#define DBF_UTIL_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/*
 * A double cannot hold nanoseconds since 1970 or a 64-bit counter, so the
 * whole part stays an integer.
 */
struct number {
	uint64_t whole;
	double fraction; /* 0 <= fraction < 1 */
	int decimals; /* the last digit written is worth 10^-decimals */
	bool negative;
};

/*
 * Read 12, -0.5, 2.5e-3 or 0x1f at the start of @text; with @comma also 0,5.
 * Returns what follows the number, or NULL if there is none or its whole part
 * passes 64 bits.
 */
const char *number_scan(const char *text, bool comma, struct number *number);

/* The same, for a @text that holds a number and nothing else. */
bool number_parse(const char *text, bool comma, struct number *number);

double number_value(const struct number *number);

/* @a - @b, precise even where both are huge. */
double number_minus(const struct number *a, const struct number *b);

#endif
