/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The formats of `dbf show`. */
#ifndef DBF_OUTPUT_H
#define DBF_OUTPUT_H

#include "dbf/cli.h"
#include "lib/model/render.h"
#include "lib/model/source.h"

/* How standard output is to look. */
extern struct output {
	bool terminal; /* a person is looking: escape control characters */
	bool colour;
	int verbose; /* add the context and the pid */
	bool brief; /* the short form of text */
	bool boot_clock, local_clock;
	int name_width;
} output;

/* A failed write shows in the stream. */
struct format {
	void (*begin)(void);
	void (*record)(const struct dbf_record *record);
	/* A line about the source; without this it goes to standard error. */
	void (*remark)(const char *text);
	void (*end)(void);
	bool keeps_gaps; /* also where a filter leaves little else */
};

extern const struct format text_format, s390dbf_format, json_format, csv_format,
	perfetto_format, journal_format;

/* Text that may hold newlines, escaped if it goes to a terminal. */
void output_lines(const char *text, size_t size, const char *indent);

#define OUTPUT_TIME_SIZE (DBF_TIME_SIZE + sizeof("+01:00"))

/* RFC 3339 with nine decimals, in UTC or with the local clock in its zone. */
void output_wall_time(int64_t time, char text[OUTPUT_TIME_SIZE]);
/* The same, or with the boot clock seconds with nine decimals. */
void output_time(const struct dbf_record *record, char text[OUTPUT_TIME_SIZE]);

/*
 * Any record as text, until the next call: its message, fields or hex, or "170 slots lost
 * (overwritten)", or "incident (error): reset failed".
 */
const struct dbf_buf *output_words(const struct dbf_record *record);
/* Its raw bytes in hex, likewise. */
const char *output_hex(const struct dbf_record *record);
/* Its words on standard error, for what a format has no place for. */
void output_warn(const struct dbf_record *record);

/* A record as a JSON object, without a newline; and its fields alone. */
void output_json_object(const struct dbf_record *record);
void output_json_fields(FILE *out, const struct dbf_value *const *fields);
/* An array of @names, which end with NULL. */
void output_json_names(FILE *out, const char *const *names);

#endif /* DBF_OUTPUT_H */
