// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finding the logs of the built-in s390dbf, and reading their areas.
 *
 * The logs form a list that is linked both ways. Only being in that list tells a
 * log from one that was freed, or from the copy that an open view makes.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "lib/dump/s390/entry.h"

/* A log, as Linux 6.1, 6.12 and 7.2 have it without the debugging of locks. */
enum {
	NEXT_AT = 0,
	PREVIOUS_AT = 8,
	SHAPE_AT = 24,
	AREAS_AT = 48, /* a pointer to pointers to pointers to pages */
	ACTIVE_PAGES_AT =
		64, /* for each area, an int: where its next slot lies */
	ACTIVE_OFFSETS_AT = 72,
	VIEWS_AT = 168,
	NAME_AT = 248,
};
#define VIEWS 10
/* Of the function that prints an entry; "level" and its like have none. */
#define VIEW_FORMAT_AT 80
#define VERSION_2_SLOT_HEADER 16
#define LOGS_MAX 65536

/* The five ints behind a log's lock, and where they were found. */
struct shape {
	int32_t level, areas, pages, buf_size, slot_size;
	size_t at;
};

struct area {
	struct s390_decoder *decoder;
	const struct shape *shape;
	/* The physical addresses of all pages so far, which cannot repeat. */
	struct dbf_names *seen;
	unsigned int number;
	/* In slots: missing before the area's first entry, and in the whole log. */
	uint64_t blank, damaged;
	bool started;
	struct dbf_error *err;
};

static bool read_shape(struct s390_kernel *kernel, uint64_t log,
		       struct shape *shape)
{
	unsigned char bytes[NAME_AT];

	if (!dbf_s390_read(kernel, log, bytes, sizeof(bytes)))
		return false;
	for (size_t at = SHAPE_AT; at + 20 <= sizeof(bytes); at += 4) {
		int32_t ints[5];

		for (size_t i = 0; i < ARRAY_SIZE(ints); i++)
			ints[i] = (int32_t)dbf_get32(bytes + at + 4 * i, true);
		*shape = (struct shape){ ints[0], ints[1], ints[2],
					 ints[3], ints[4], at };
		if (shape->level >= -1 && shape->level <= 6 &&
		    shape->areas > 0 && shape->areas <= DBF_MAX_AREAS &&
		    shape->pages >= 0 && shape->buf_size > 0 &&
		    shape->buf_size < S390_PAGE_SIZE - S390_SLOT_HEADER + 1 &&
		    (shape->slot_size == shape->buf_size + S390_SLOT_HEADER ||
		     shape->slot_size ==
			     shape->buf_size + VERSION_2_SLOT_HEADER))
			return true;
	}
	return false;
}

/* The log behind @log, if that one links back to it; else 0. */
static uint64_t next_log(struct s390_kernel *kernel, uint64_t log)
{
	uint64_t next = s390_word(kernel, log + NEXT_AT);

	return s390_word(kernel, next + PREVIOUS_AT) == log ? next : 0;
}

/* Of the list that @log starts. Nothing links back to the first, so it has no loop. */
static size_t count_logs(struct s390_kernel *kernel, uint64_t log)
{
	struct shape shape;
	size_t count = 0;

	for (; log && count < LOGS_MAX && read_shape(kernel, log, &shape);
	     log = next_log(kernel, log))
		count++;
	return count;
}

/* Every s390x kernel has several logs, and the longest list is theirs. */
static int search_first_log(struct s390_kernel *kernel, uint64_t *first,
			    struct dbf_error *err)
{
	struct dbf_names tried = { 0 };
	uint64_t address = 0, log;
	size_t most = 1;
	int ret = 0;

	while (!ret && (log = dbf_s390_next_pointer(kernel, &address))) {
		size_t count;

		if (s390_word(kernel, log + PREVIOUS_AT) ||
		    !next_log(kernel, log) ||
		    dbf_names_find(&tried, log, "", 0) >= 0)
			continue;
		if (dbf_names_add(&tried, log, "", 0) < 0)
			ret = dbf_fail_memory(err);
		count = count_logs(kernel, log);
		if (count > most) {
			most = count;
			*first = log;
		}
	}
	dbf_names_free(&tried);
	return ret;
}

static const char *check_layout(struct s390_kernel *kernel, uint64_t log)
{
	char name[DBF_NAME_LEN];
	struct shape shape;

	if (!read_shape(kernel, log, &shape))
		return "are damaged, or of an unknown layout";
	if (shape.slot_size != shape.buf_size + S390_SLOT_HEADER)
		return "are of version 2, and dbf reads only version 3";
	if (shape.at != SHAPE_AT)
		return "have a larger lock than dbf knows, as with lock debugging";
	if (!dbf_s390_name(kernel, log + NAME_AT, name, sizeof(name)))
		return "are damaged, or have their names in an unknown place";
	return NULL;
}

int dbf_s390_find_logs(struct s390_native *native, struct dbf_error *err)
{
	struct s390_kernel *kernel = &native->kernel;
	uint64_t first =
		s390_word(kernel, dbf_s390_address_of(&native->symbols,
						      "debug_area_first"));
	const char *flaw;

	if (!first && search_first_log(kernel, &first, err))
		return -1;
	flaw = check_layout(kernel, first);
	if (!flaw && s390_word(kernel, first + PREVIOUS_AT))
		flaw = "are in a damaged list";
	if (flaw)
		snprintf(
			native->problem, sizeof(native->problem),
			"the s390dbf logs of kernel %s %s (try the command s390dbf of crash)",
			kernel->release, flaw);
	else
		native->first_log = first;
	return 0;
}

static int lose(struct area *area, uint64_t slots)
{
	area->damaged += slots;
	return dbf_log_gap(area->decoder->log, area->number, (int64_t)slots,
			   DBF_LOSS_DAMAGED, area->err);
}

/* An entry at or behind the place of the next shows that the area has wrapped. */
static int start_area(struct area *area, bool wrapped)
{
	area->started = true;
	if (!wrapped)
		return 0;
	if (dbf_log_gap(area->decoder->log, area->number, DBF_UNKNOWN,
			DBF_LOSS_OVERWRITTEN, area->err))
		return -1;
	return lose(area, area->blank);
}

/*
 * Reads the slots from @first to @end of a page, which is NULL if it is missing.
 * They are @ahead if they lie at or behind the place of the next entry.
 */
static int read_slots(struct area *area, const unsigned char *page,
		      size_t first, size_t end, bool ahead)
{
	/* A dump may leave out pages of zeros, so these may never have been used. */
	if (!page && ahead && !area->started) {
		area->blank += end - first;
		return 0;
	}
	if (!page)
		return lose(area, end - first);
	for (size_t i = first; i < end; i++) {
		const unsigned char *slot =
			page + i * (size_t)area->shape->slot_size;

		if (dbf_s390_slot_is_empty(slot))
			continue;
		if (!area->started && start_area(area, ahead))
			return -1;
		if (dbf_s390_slot_is_sound(slot) ?
			    dbf_s390_add_entry(area->decoder, area->number,
					       slot, area->err) :
			    lose(area, 1))
			return -1;
	}
	return 0;
}

/* Returns 1 with the page that @link points to, and 0 if there is none. */
static int fetch_page(struct area *area, uint64_t link, unsigned char *page)
{
	struct s390_kernel *kernel = &area->decoder->native->kernel;
	uint64_t address = s390_word(kernel, link), physical;
	size_t known = area->seen->count;

	if (!dbf_s390_read(kernel, address, page, S390_PAGE_SIZE) ||
	    !dbf_s390_translate(kernel, address, &physical))
		return 0;
	if (dbf_names_add(area->seen, physical / S390_PAGE_SIZE, "", 0) < 0)
		return dbf_fail_memory(area->err);
	return area->seen->count > known;
}

/* From the place of the next entry, round the area and up to that place again. */
static int read_area(struct area *area, uint64_t log, uint64_t *budget)
{
	struct s390_kernel *kernel = &area->decoder->native->kernel;
	uint64_t pages = (uint64_t)area->shape->pages, number = area->number;
	size_t per_page = S390_PAGE_SIZE / (size_t)area->shape->slot_size;
	uint64_t links = s390_word(kernel, s390_word(kernel, log + AREAS_AT) +
						   8 * number);
	uint64_t active = dbf_s390_number(
		kernel, s390_word(kernel, log + ACTIVE_PAGES_AT) + 4 * number,
		4);
	uint64_t next =
		dbf_s390_number(kernel,
				s390_word(kernel, log + ACTIVE_OFFSETS_AT) +
					4 * number,
				4) /
		(size_t)area->shape->slot_size;
	unsigned char split[S390_PAGE_SIZE], page[S390_PAGE_SIZE];
	int has_split;

	if (!links || pages > *budget || active >= pages || next > per_page)
		return lose(area, pages * per_page);
	*budget -= pages;
	has_split = fetch_page(area, links + 8 * active, split);
	if (has_split < 0 ||
	    read_slots(area, has_split ? split : NULL, next, per_page, true))
		return -1;
	for (uint64_t i = active + 1; i < active + pages; i++) {
		int found = fetch_page(area, links + 8 * (i % pages), page);

		if (found < 0 || read_slots(area, found ? page : NULL, 0,
					    per_page, i < pages))
			return -1;
	}
	return read_slots(area, has_split ? split : NULL, 0, next, false);
}

static int add_views(struct s390_decoder *decoder, uint64_t log,
		     struct dbf_error *err)
{
	struct s390_kernel *kernel = &decoder->native->kernel;
	char name[DBF_NAME_LEN];

	for (uint64_t i = 0; i < VIEWS; i++) {
		uint64_t view = s390_word(kernel, log + VIEWS_AT + 8 * i);

		if (dbf_s390_name(kernel, view, name, sizeof(name)) &&
		    s390_word(kernel, view + VIEW_FORMAT_AT) &&
		    dbf_log_add_view(decoder->log, name, err))
			return -1;
	}
	decoder->sprintf = dbf_log_view(decoder->log, DBF_SPRINTF);
	decoder->hex_ascii = dbf_log_view(decoder->log, DBF_HEX_ASCII);
	return 0;
}

static int add_log(struct s390_decoder *decoder, uint64_t log,
		   struct dbf_names *seen, uint64_t *budget,
		   struct dbf_error *err)
{
	struct s390_kernel *kernel = &decoder->native->kernel;
	struct dbf_source *source = kernel->memory->source;
	struct shape shape;
	struct area area = {
		.decoder = decoder, .shape = &shape, .seen = seen, .err = err
	};
	char name[DBF_NAME_LEN];

	if (check_layout(kernel, log) || !read_shape(kernel, log, &shape) ||
	    !dbf_s390_name(kernel, log + NAME_AT, name, sizeof(name))) {
		dbf_damage(source,
			   "the s390dbf log at 0x%" PRIx64 " is damaged", log);
		return 0;
	}
	decoder->lost_formats = 0;
	decoder->log = dbf_log_add(source, name, err);
	if (!decoder->log || add_views(decoder, log, err))
		return -1;
	decoder->log->level = shape.level;
	decoder->log->areas = shape.areas;
	decoder->log->pages = shape.pages;
	decoder->log->buf_size = shape.buf_size;
	decoder->log->word_size = sizeof(uint64_t);
	for (; shape.pages && (int)area.number < shape.areas; area.number++) {
		area.started = false;
		area.blank = 0;
		if (read_area(&area, log, budget))
			return -1;
	}
	if (area.damaged)
		dbf_damage(source,
			   "log %s: %" PRIu64
			   " of its slots are missing or damaged",
			   name, area.damaged);
	if (decoder->lost_formats)
		dbf_note(
			source,
			"log %s: for %" PRIu64
			" of its messages the format is gone, perhaps with a module; raw values stand in",
			name, decoder->lost_formats);
	return 0;
}

int dbf_s390_add_logs(struct s390_native *native, struct dbf_error *err)
{
	struct s390_decoder *decoder = calloc(1, sizeof(*decoder));
	struct s390_kernel *kernel = &native->kernel;
	const struct dump_memory *memory = kernel->memory;
	struct dbf_names seen = { 0 };
	uint64_t log = native->first_log, last = log, budget = 0;
	int ret = 0;

	if (!decoder)
		return dbf_fail_memory(err);
	decoder->native = native;
	/* No dump is smaller than the links to its logs' pages. */
	for (size_t i = 0; i < memory->nr_files; i++)
		budget += memory->file[i].in->size / sizeof(uint64_t);
	for (size_t i = 0; log && !ret && i < LOGS_MAX; i++) {
		ret = add_log(decoder, log, &seen, &budget, err);
		last = log;
		log = next_log(kernel, log);
	}
	if (!ret && s390_word(kernel, last + NEXT_AT))
		dbf_damage(
			memory->source,
			"the list of s390dbf's logs is broken, so whole logs may be missing");
	dbf_names_free(&seen);
	free(decoder);
	return ret;
}
