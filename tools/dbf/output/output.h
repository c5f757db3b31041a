/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The formats of `dbf show`. */
#ifndef DBF_OUTPUT_H
#define DBF_OUTPUT_H

#include "util/buf.h"
#include "util/names.h"
#include "util/times.h"
#include "util/chrome_trace.h"

struct output {
	FILE *out;
	bool terminal; /* a person is looking: escape control characters */
	bool colour;
	bool boot_clock;
	int64_t boot_time;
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
	/* Pass on what @record has held back: no more records are at hand. */
	void (*flush)(struct output *output);
	void (*end)(struct output *output);
};

extern const struct format text_format, s390dbf_format, json_format, csv_format,
	perfetto_format;

/* Text that may hold newlines, escaped if it goes to a terminal. */
void output_lines(const struct output *output, const char *text, size_t size,
		  const char *indent);

/* RFC 3339, or with the boot clock seconds with nine decimals. */
void output_time(const struct output *output, int64_t time,
		 char text[DBF_TIME_SIZE]);

/* "170 entries lost (overwritten)", in @buf. */
const char *output_gap(struct output *output, const struct dbf_record *gap);
/* The same on standard error, for the formats that have no place for it. */
void output_warn_gap(struct output *output, const struct dbf_record *gap);
/* A word for the cause, or NULL. */
const char *output_loss(enum dbf_loss loss);

/* A record as a JSON object, without a newline. */
void output_json_object(struct output *output, const struct dbf_record *record);

#endif /* DBF_OUTPUT_H */
