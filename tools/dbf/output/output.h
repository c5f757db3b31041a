/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The formats of `dbf show`. */
#ifndef DBF_OUTPUT_H
#define DBF_OUTPUT_H

#include "dbf/cli.h"
#include "util/buf.h"
#include "util/names.h"
#include "util/times.h"
#include "cli/chrome_trace.h"

struct output {
	FILE *out;
	bool terminal; /* a person is looking: escape control characters */
	bool colour;
	bool verbose; /* add the context and the pid */
	bool boot_clock, local_clock;
	int name_width;
	char day[32]; /* that the short format has named last */
	bool failed; /* for the reason in @error */
	struct dbf_error error;
	struct dbf_buf buf;
	struct dbf_trace trace;
	struct dbf_names tracks;
};

/* A lack of memory shows in buf.failed, and a failed write in the stream. */
struct format {
	const char *name;
	void (*begin)(struct output *output);
	void (*record)(struct output *output, const struct dbf_record *record);
	void (*incident)(struct output *output,
			 const struct dbf_record *record);
	/* A line about the source; without this it goes to standard error. */
	void (*remark)(struct output *output, const char *text);
	void (*end)(struct output *output);
	bool keeps_gaps; /* also where a filter leaves little else */
};

extern const struct format text_format, short_format, s390dbf_format,
	json_format, csv_format, perfetto_format, journal_format;

/* Text that may hold newlines, escaped if it goes to a terminal. */
void output_lines(const struct output *output, const char *text, size_t size,
		  const char *indent);

#define OUTPUT_TIME_SIZE (DBF_TIME_SIZE + sizeof("+01:00"))

/* RFC 3339 with nine decimals, in UTC or with the local clock in its zone. */
void output_wall_time(const struct output *output, int64_t time,
		      char text[OUTPUT_TIME_SIZE]);
/* The same, or with the boot clock seconds with nine decimals. */
void output_time(const struct output *output, const struct dbf_record *record,
		 char text[OUTPUT_TIME_SIZE]);

/*
 * Any record as text, in @buf: its message, fields or hex, or "170 slots lost
 * (overwritten)", or "incident (error): reset failed".
 */
const char *output_words(struct output *output,
			 const struct dbf_record *record);
/* The same on standard error, for what a format has no place for. */
void output_warn(struct output *output, const struct dbf_record *record);

/* A record as a JSON object, without a newline; and its fields alone. */
void output_json_object(struct output *output, const struct dbf_record *record);
void output_json_fields(FILE *out, const struct dbf_value *const *fields);
/* An array of @names, which end with NULL. */
void output_json_names(FILE *out, const char *const *names);

#endif /* DBF_OUTPUT_H */
