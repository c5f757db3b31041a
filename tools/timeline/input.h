/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One source of a timeline: its options, and the tagged entries read from it.
 *
 * A timeline is one run of the program: its memory lasts until the end, and a
 * source that is refused ends the run.
 */
#ifndef DBF_TIMELINE_INPUT_H
#define DBF_TIMELINE_INPUT_H

#include "cli/alloc.h"
#include "cli/number.h"
#include "cli/program.h"
#include "util/lines.h"

#define NO_STAMP UINT32_MAX

enum source_type {
	SOURCE_AUTO,
	SOURCE_DBF,
	SOURCE_FTRACE,
	SOURCE_CSV,
	SOURCE_LOG
};

enum tag {
	TAG_ID,
	TAG_SYNC,
	NR_TAGS
};

/* An entry that carries a tag. */
struct stamp {
	double raw; /* seconds on the source's own clock, since its origin */
	uint64_t number;
	uint32_t line; /* in a dbf source, the count of the entry */
	int16_t cpu; /* or -1 */
	uint8_t tag;
};

/* Entries were lost before one of the stamps @first to @last. */
struct loss {
	size_t first, last;
};

/* Finds a stamp by its number. */
struct key {
	uint64_t number;
	uint32_t stamp;
};

/* Counts a kind of oddity, so that it takes one warning and not thousands. */
struct oddity {
	size_t count;
	unsigned long first_line;
};

struct source {
	/* From the command line. Zero where not given. */
	const char *name, *path;
	enum source_type type;
	const char *tag_names[NR_TAGS];
	const char *field, *only, *lost_key;
	double hz, latency, resolution;
	unsigned int bits;

	/* In the order of the file. */
	ARRAY(struct stamp) stamps;
	ARRAY(struct loss) losses;
	uint64_t lost; /* the sum of the reported counts */
	bool lost_uncounted;
	const char *blind_spot; /* how it may have lost entries unseen */
	bool damaged;

	/* By number, without duplicates. */
	ARRAY(struct key) keys[NR_TAGS];

	/* The state of reading. */
	bool started;
	struct number origin;
	double origin_unit; /* seconds */
	uint64_t counter;
	double ticks; /* of a counter that wraps, since the origin */
	uint64_t days, latest_of_day; /* of times without a date */
	double finest_digit; /* seconds */
	struct oddity bad_tags, bad_json;
	struct dbf_buf words; /* see source_words() */
};

/* Where and when an entry was logged: @time counts @unit seconds. */
struct entry {
	struct number time;
	double unit;
	bool of_day; /* @time starts again at each midnight */
	unsigned long line;
	int cpu;
};

struct tags {
	bool has[NR_TAGS];
	uint64_t number[NR_TAGS];
};

/* spec.c: take NAME=PATH[,OPTION...] apart, in place. */
void source_parse_spec(struct source *source, char *spec);
extern const char *const source_type_names[];

/* load.c: recognise the file, read it and index it. */
void source_load(struct source *source);

/* read_*.c */
void read_csv(struct source *source, struct dbf_lines *lines);
bool looks_like_csv(const struct source *source, const char *head);
void read_ftrace(struct source *source, struct dbf_lines *lines);
void read_log(struct source *source, struct dbf_lines *lines);
bool starts_with_time(const struct source *source, const char *line);
void read_log_message(struct source *source, const char *text,
		      struct entry *entry, bool timed);
/* Returns false, having said why, if libdbf cannot open @path. */
bool read_dbf(struct source *source, const char *path);

/* input.c: for the readers. */
void source_note_damage(struct source *source, const struct dbf_input *in);
bool source_next_line(struct source *source, struct dbf_lines *lines);
const char *source_words(struct source *source, const char *text,
			 unsigned long line);
bool source_find_tags(struct source *source, const char *text,
		      unsigned long line, struct tags *tags);
void source_add(struct source *source, const struct entry *entry,
		const struct tags *tags);
void source_add_loss(struct source *source, size_t first_stamp);
void source_count_lost(struct source *source, uint64_t count);
void source_index(struct source *source);

/* input.c: for the analysis. */
uint32_t source_find(const struct source *source, enum tag tag,
		     uint64_t number);
double source_resolution(const struct source *source);
void source_check_order(const struct source *source);

/* "line", or "entry" where the source has no lines. */
const char *source_place(const struct source *source);

/* A message about @source, and about its @line unless that is 0. */
void source_say(const struct source *source, const char *kind,
		unsigned long line, const char *format, ...) DBF_PRINTF(4, 5);

#define source_warn(source, ...) source_say(source, "warning: ", 0, __VA_ARGS__)
#define source_fail_at(source, line, ...) \
	(source_say(source, "", line, __VA_ARGS__), exit(EXIT_FAILED))
#define source_fail(source, ...) source_fail_at(source, 0, __VA_ARGS__)

static inline void oddity_note(struct oddity *oddity, unsigned long line)
{
	if (!oddity->count++)
		oddity->first_line = line;
}

void source_warn_oddity(const struct source *source,
			const struct oddity *oddity, const char *what);

#endif
