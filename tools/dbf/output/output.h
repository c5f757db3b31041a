/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The formats of `dbf show`. */
#ifndef DBF_OUTPUT_H
#define DBF_OUTPUT_H

#include "lib/libdbf.h"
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
	struct dbf_buf buf;
	struct dbf_trace trace;
	struct dbf_names tracks;
};

/* A lack of memory shows in buf.failed, and a failed write in the stream. */
struct format {
	const char *name;
	void (*begin)(struct output *output);
	void (*record)(struct output *output, const struct dbf_record *record);
	/* A line about the source; without this it goes to standard error. */
	void (*remark)(struct output *output, const char *text);
	void (*end)(struct output *output);
};

extern const struct format text_format, s390dbf_format, json_format, csv_format,
	perfetto_format;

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

/* "170 slots lost (overwritten)", in @buf. */
const char *output_gap(struct output *output, const struct dbf_record *gap);
/* The same on standard error, for the formats that have no place for it. */
void output_warn_gap(struct output *output, const struct dbf_record *gap);
/* A word for the cause, or NULL. */
const char *output_loss(enum dbf_loss loss);

/* A record as a JSON object, without a newline. */
void output_json_object(struct output *output, const struct dbf_record *record);

#endif /* DBF_OUTPUT_H */
