/* SPDX-License-Identifier: GPL-2.0 */
/* Printing a log's text, which may hold any bytes, and its times. */
#ifndef CQE_PRINT_H
#define CQE_PRINT_H

#include <stdint.h>
#include <stdio.h>

/* Both need a UTF-8 locale, and escape controls and what is not UTF-8. */
void print_escaped(FILE *stream, const char *text);
void print_json_string(const char *text);

/* Nanoseconds since 1970 as RFC 3339, in UTC. */
void print_time(FILE *stream, int64_t time);

#endif
