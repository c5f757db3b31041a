// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finding the logs of the built-in s390dbf, and reading their areas.
 *
 * The logs form a list that is linked both ways. Only being in that list tells a
 * log from one that was freed, or from the copy that an open view makes.
 */
#include <inttypes.h>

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

/* The five ints behind a log's lock, where they were found, and its name. */
struct shape {
	int32_t level, areas, pages, buf_size, slot_size;
	size_t at;
	char name[DBF_NAME_LEN];
};

static bool read_shape(struct s390_kernel *kernel, uint64_t log,
		       struct shape *shape)
{
	unsigned char bytes[NAME_AT];

	if (!dbf_s390_read(kernel, log, bytes, sizeof(bytes)))
		return false;
	for (size_t at = SHAPE_AT; at + 20 <= sizeof(bytes); at += 4) {
		shape->at = at;
		shape->level = (int32_t)dbf_get32(bytes + at, true);
		shape->areas = (int32_t)dbf_get32(bytes + at + 4, true);
		shape->pages = (int32_t)dbf_get32(bytes + at + 8, true);
		shape->buf_size = (int32_t)dbf_get32(bytes + at + 12, true);
		shape->slot_size = (int32_t)dbf_get32(bytes + at + 16, true);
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
static uint64_t search_first_log(struct s390_native *native)
{
	struct s390_kernel *kernel = &native->kernel;
	uint64_t address = 0, first = 0, log;
	struct dbf_names tried = { 0 };
	size_t most = 1, count;

	while ((log = dbf_s390_next_pointer(kernel, &address))) {
		if (s390_word(kernel, log + PREVIOUS_AT) ||
		    !next_log(kernel, log) ||
		    dbf_intern(native->source, &tried, log, "")->count++)
			continue;
		count = count_logs(kernel, log);
		if (count > most) {
			most = count;
			first = log;
		}
	}
	dbf_names_free(&tried);
	return first;
}

/* Fills @shape, or returns what is amiss with logs like this one. */
static const char *check_layout(struct s390_kernel *kernel, uint64_t log,
				struct shape *shape)
{
	if (!read_shape(kernel, log, shape))
		return "are damaged, or of an unknown layout";
	if (shape->slot_size != shape->buf_size + S390_SLOT_HEADER)
		return "are of version 2, and dbf reads only version 3";
	if (shape->at != SHAPE_AT)
		return "have a larger lock than dbf knows, as with lock debugging";
	if (!dbf_s390_name(kernel, log + NAME_AT, shape->name, DBF_NAME_LEN))
		return "are damaged, or have their names in an unknown place";
	return NULL;
}

void dbf_s390_find_logs(struct s390_native *native)
{
	struct s390_kernel *kernel = &native->kernel;
	uint64_t first =
		s390_word(kernel, dbf_s390_address_of(&native->symbols,
						      "debug_area_first"));
	struct shape shape;
	const char *flaw;

	if (!first)
		first = search_first_log(native);
	flaw = check_layout(kernel, first, &shape);
	if (!flaw && s390_word(kernel, first + PREVIOUS_AT))
		flaw = "are in a damaged list";
	if (flaw)
		snprintf(
			native->problem, sizeof(native->problem),
			"the s390dbf logs of kernel %s %s (try the command s390dbf of crash)",
			kernel->release, flaw);
	else
		native->first_log = first;
}

static void lose(struct s390_decoder *decoder, int64_t slots,
		 enum dbf_loss loss)
{
	if (loss == DBF_LOSS_DAMAGED)
		decoder->damaged += (uint64_t)slots;
	dbf_log_gap(decoder->log, decoder->area, slots, loss);
}

/*
 * Reads the slots from @first to @end of a page, which is NULL if it is missing.
 * They are @ahead if they lie at or behind the place of the next entry.
 */
static void read_slots(struct s390_decoder *decoder, const unsigned char *page,
		       size_t first, size_t end, bool ahead)
{
	size_t slot_size = S390_SLOT_HEADER + (size_t)decoder->log->buf_size;

	/* A dump may leave out pages of zeros, so these may never have been used. */
	if (!page && ahead && !decoder->started)
		decoder->blank += end - first;
	else if (!page)
		lose(decoder, (int64_t)(end - first), DBF_LOSS_DAMAGED);
	for (size_t i = first; page && i < end; i++) {
		if (!s390_slot_time(page + i * slot_size))
			continue;
		/* An entry there shows that the area has wrapped. */
		if (ahead && !decoder->started) {
			lose(decoder, DBF_UNKNOWN, DBF_LOSS_OVERWRITTEN);
			lose(decoder, (int64_t)decoder->blank,
			     DBF_LOSS_DAMAGED);
		}
		decoder->started = true;
		if (!dbf_s390_add_entry(decoder, page + i * slot_size))
			lose(decoder, 1, DBF_LOSS_DAMAGED);
	}
}

/* Returns @page with what @link points to, or NULL. */
static unsigned char *fetch_page(struct s390_decoder *decoder, uint64_t link,
				 unsigned char *page)
{
	struct s390_kernel *kernel = &decoder->native->kernel;
	uint64_t address = s390_word(kernel, link);
	uint64_t frame = dbf_s390_translate(kernel, address) / S390_PAGE_SIZE;

	if (!dbf_s390_read(kernel, address, page, S390_PAGE_SIZE))
		return NULL;
	return dbf_intern(decoder->native->source, &decoder->seen, frame, "")
			       ->count++ ?
		       NULL :
		       page;
}

/* The current area's item, of @size bytes, in the array that @pointer points to. */
static uint64_t of_area(struct s390_decoder *decoder, uint64_t pointer,
			size_t size)
{
	struct s390_kernel *kernel = &decoder->native->kernel;

	return dbf_s390_number(
		kernel, s390_word(kernel, pointer) + size * decoder->area,
		size);
}

/* From the place of the next entry, round the area and up to that place again. */
static void read_area(struct s390_decoder *decoder, uint64_t log,
		      size_t slot_size)
{
	uint64_t pages = (uint64_t)decoder->log->pages;
	uint64_t links = of_area(decoder, log + AREAS_AT, 8);
	uint64_t active = of_area(decoder, log + ACTIVE_PAGES_AT, 4);
	uint64_t next =
		of_area(decoder, log + ACTIVE_OFFSETS_AT, 4) / slot_size;
	unsigned char pair[2][S390_PAGE_SIZE], *split;
	size_t per_page = S390_PAGE_SIZE / slot_size;

	decoder->started = false;
	decoder->blank = 0;
	if (!links || pages > decoder->budget || active >= pages ||
	    next > per_page) {
		lose(decoder, (int64_t)(pages * per_page), DBF_LOSS_DAMAGED);
		return;
	}
	decoder->budget -= pages;
	split = fetch_page(decoder, links + 8 * active, pair[0]);
	read_slots(decoder, split, next, per_page, true);
	for (uint64_t i = active + 1; i < active + pages; i++)
		read_slots(decoder,
			   fetch_page(decoder, links + 8 * (i % pages),
				      pair[1]),
			   0, per_page, i < pages);
	read_slots(decoder, split, 0, next, false);
}

static void add_views(struct s390_decoder *decoder, uint64_t log)
{
	struct s390_native *native = decoder->native;
	char name[DBF_NAME_LEN];

	for (uint64_t i = 0; i < VIEWS; i++) {
		uint64_t view =
			s390_word(&native->kernel, log + VIEWS_AT + 8 * i);

		if (dbf_s390_name(&native->kernel, view, name, sizeof(name)) &&
		    s390_word(&native->kernel, view + VIEW_FORMAT_AT))
			dbf_log_add_view(decoder->log, name, NULL);
	}
	decoder->sprintf = dbf_log_view(decoder->log, DBF_SPRINTF);
	decoder->hex_ascii = dbf_log_view(decoder->log, DBF_HEX_ASCII);
}

static void add_log(struct s390_decoder *decoder, uint64_t log)
{
	struct s390_native *native = decoder->native;
	struct shape shape;

	if (check_layout(&native->kernel, log, &shape)) {
		dbf_damage(native->source,
			   "the s390dbf log at 0x%" PRIx64 " is damaged", log);
		return;
	}
	decoder->lost_formats = decoder->damaged = decoder->area = 0;
	decoder->log = dbf_log_add(native->source, shape.name);
	if (!decoder->log)
		return;
	add_views(decoder, log);
	decoder->log->level = shape.level;
	decoder->log->areas = shape.areas;
	decoder->log->pages = shape.pages;
	decoder->log->buf_size = shape.buf_size;
	decoder->log->word_size = sizeof(uint64_t);
	for (; shape.pages && (int)decoder->area < shape.areas; decoder->area++)
		read_area(decoder, log, (size_t)shape.slot_size);
	if (decoder->damaged)
		dbf_damage(native->source,
			   "log %s: %" PRIu64
			   " of its slots are missing or damaged",
			   shape.name, decoder->damaged);
	if (decoder->lost_formats)
		dbf_note(
			native->source,
			"log %s: for %" PRIu64
			" of its messages the format is gone, perhaps with a module; raw values stand in",
			shape.name, decoder->lost_formats);
}

void dbf_s390_add_logs(struct s390_native *native)
{
	struct s390_decoder decoder = { .native = native };
	struct s390_kernel *kernel = &native->kernel;
	uint64_t log = native->first_log, last = log;

	/* No dump is smaller than the links to its logs' pages. */
	for (size_t i = 0; i < kernel->memory->nr_inputs; i++)
		decoder.budget +=
			kernel->memory->inputs[i]->size / sizeof(uint64_t);
	for (size_t i = 0; log && i < LOGS_MAX; i++) {
		add_log(&decoder, log);
		last = log;
		log = next_log(kernel, log);
	}
	if (s390_word(kernel, last + NEXT_AT))
		dbf_damage(
			native->source,
			"the list of s390dbf's logs is broken, so whole logs may be missing");
	dbf_names_free(&decoder.seen);
}
