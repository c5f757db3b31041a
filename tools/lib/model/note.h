/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a source tells its user, and the texts that it keeps. */
#ifndef DBF_NOTE_H
#define DBF_NOTE_H

#include "lib/libdbf.h"
#include "util/error.h"
#include "util/names.h"

/* Puts the source's name in front. Damage makes dbf(1) exit with 3. */
void dbf_report(struct dbf_source *source, enum dbf_note_kind kind,
		const char *format, ...) DBF_PRINTF(3, 4);
#define dbf_note(source, ...) dbf_report(source, DBF_NOTE_INFO, __VA_ARGS__)
#define dbf_damage(source, ...) dbf_report(source, DBF_NOTE_DAMAGE, __VA_ARGS__)

/* Fill source->error likewise, and give -1. @errnum tells only its kind. */
int dbf_refuse_as(const struct dbf_source *source, int code, int errnum,
		  const char *format, ...) DBF_PRINTF(4, 5);
#define dbf_refuse(source, ...) \
	dbf_refuse_as(source, DBF_ERR_FAILED, 0, __VA_ARGS__)

/* Cheap enough to call often. End with a NULL @what. */
void dbf_progress(struct dbf_source *source, const char *what, uint64_t done,
		  uint64_t total);

/* A copy of at most @max bytes that lasts until close(); NULL if it is empty. */
const char *dbf_keep(struct dbf_source *source, const char *text, size_t max);

/*
 * A step that fails only where nothing can go on, as without memory, need not
 * return that. It fills source->error, and leaves all fit to be used and freed.
 * Whoever returns to the library's user takes the error: -1 if there is one.
 */
int dbf_take_error(struct dbf_source *source, struct dbf_error *err);

/*
 * The item of @names for a number and a string. The first returns NULL if there is
 * none. The second adds it; without memory, it fills source->error and returns a
 * blank one.
 */
struct dbf_name *dbf_lookup(const struct dbf_names *names, uint64_t number,
			    const char *text);
struct dbf_name *dbf_intern(struct dbf_source *source, struct dbf_names *names,
			    uint64_t number, const char *text);

/* The place in @names of a number and @size bytes, which are added likewise. */
uint32_t dbf_index_of(struct dbf_source *source, struct dbf_names *names,
		      uint64_t number, const char *text, size_t size);

/* A copy that lasts as long as @log, by dbf_intern(). */
const char *dbf_log_keep(struct dbf_log *log, const char *text);

#endif /* DBF_NOTE_H */
