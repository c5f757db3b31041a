// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The quick way is to probe for anchors and follow the links of the newest. If
 * anything at all is amiss, the whole dump is scanned: what is missing may be
 * the anchor of a newer load.
 */
#include "lib/dump/instance.h"

#include <inttypes.h>

#include "util/times.h"

#define OTHER_LOADS_NAMED 8

static const char *release_of(const struct dump_load *load)
{
	return dump_page_string(load->anchor,
				offsetof(struct dbf_anchor_page, release),
				DBF_UTS_LEN);
}

static uint64_t first_slot_time(const struct dump_page *page)
{
	const unsigned char *slot = page->data + DUMP_HEADER_SIZE;
	bool big = page->big_endian;
	uint64_t time;

	if (page->header.kind != DBF_PAGE_ENTRIES ||
	    page->size < DUMP_HEADER_SIZE + sizeof(struct dbf_slot) ||
	    (DBF_GET(slot, struct dbf_slot, state, big) &
	     (DBF_SLOT_BUSY | DBF_SLOT_COMMITTED)) != DBF_SLOT_COMMITTED)
		return 0;
	time = DBF_GET(slot, struct dbf_slot, time_high, big) << 32 |
	       DBF_GET(slot, struct dbf_slot, time_low, big);
	return time <= INT64_MAX ? time : 0;
}

/* Loads do not overlap in time, so any entry dates one that has no anchor. */
static bool next_load(struct dump_span *rest, struct dump_load *load)
{
	*load = (struct dump_load){ 0 };
	if (!dump_span_next(rest, DUMP_BY_LOAD, &load->pages))
		return false;
	for (size_t i = 0; i < load->pages.count && !load->anchor; i++) {
		const struct dump_page *page = load->pages.items[i];
		uint64_t time = first_slot_time(page);

		if (dump_anchor_is_sound(page)) {
			load->anchor = page;
			load->time = ANCHOR_FIELD(page, load_time);
		} else if (time && (!load->time || time < load->time)) {
			load->time = time;
		}
	}
	return true;
}

static bool is_of_another_kernel(const struct dump_memory *memory,
				 const struct dump_load *load)
{
	return load->anchor && *memory->release &&
	       strcmp(memory->release, release_of(load)) != 0;
}

/* One page alone is more likely one whose header was hit than a load. */
static bool is_a_load(const struct dump_load *load)
{
	return load->anchor || load->pages.count > 1;
}

static bool is_better(const struct dump_load *load,
		      const struct dump_load *best)
{
	if (!best->pages.count)
		return true;
	if (is_a_load(load) != is_a_load(best))
		return is_a_load(load);
	return load->time > best->time;
}

static void choose(const struct dump_memory *memory, struct dump_pages *pages,
		   struct dump_load *best)
{
	struct dump_span rest = { pages->items, pages->count };
	struct dump_load load;

	dump_pages_sort(pages);
	*best = (struct dump_load){ 0 };
	while (next_load(&rest, &load))
		if (!is_of_another_kernel(memory, &load) &&
		    is_better(&load, best))
			*best = load;
}

static int choose_and_walk(struct dump_memory *memory, struct dump_pages *pages,
			   struct dump_load *load, struct dbf_error *err)
{
	const struct dump_page *anchor;
	struct dump_walk walk = { .broken = true, .list_broken = true };

	choose(memory, pages, load);
	anchor = load->anchor;
	if (anchor) {
		if (dump_walk(memory, pages, anchor, &walk, err))
			return -1;
		/* A bad link may have led to a newer load. */
		choose(memory, pages, load);
		if (load->anchor != anchor)
			walk.broken = walk.list_broken = true;
	}
	load->walk = walk;
	return 0;
}

static void name_load(struct dbf_source *source, const struct dump_load *load)
{
	uint32_t id = load->pages.items[0]->header.load;
	char time[DBF_TIME_SIZE] = "an unknown time";

	if (load->time)
		dbf_format_time(time, (int64_t)load->time);
	if (load->anchor)
		dbf_note(source,
			 "ignoring another load of dbf.ko (%08" PRIx32
			 "), loaded at %s on kernel %s",
			 id, time, release_of(load));
	else
		dbf_note(source,
			 "ignoring %zu %s of another load of dbf.ko (%08" PRIx32
			 "), in use at %s",
			 load->pages.count,
			 load->pages.count == 1 ? "page" : "pages", id, time);
}

static void name_other_loads(struct dbf_source *source,
			     const struct dump_pages *pages,
			     const struct dump_load *chosen)
{
	struct dump_span rest = { pages->items, pages->count };
	struct dump_load load;
	size_t count = 0;

	while (next_load(&rest, &load))
		if (load.pages.items != chosen->pages.items &&
		    count++ < OTHER_LOADS_NAMED)
			name_load(source, &load);
	if (count > OTHER_LOADS_NAMED)
		dbf_note(source, "ignoring %zu more loads of dbf.ko",
			 count - OTHER_LOADS_NAMED);
}

static bool is_truncated(const struct dump_memory *memory)
{
	return memory->file && memory->file->truncated;
}

static int fail_without_load(const struct dump_memory *memory,
			     const struct dump_pages *pages,
			     struct dbf_error *err)
{
	const char *name = memory->source->info.name;
	const struct dump_file *file = memory->file;

	if (memory->undecodable)
		return dbf_fail(err, "%s: %s", name, memory->undecodable);
	if (pages->other_version)
		return dbf_fail(
			err,
			"%s: the logs have format version %u, and this dbf reads only version %d (use a newer dbf)",
			name, pages->other_version, DBF_FORMAT_VERSION);
	if (file && file->error.code)
		return dbf_fail(err, "%s: %s", name, file->error.text);
	if (is_truncated(memory) || (file && file->in->damage))
		return dbf_fail_as(
			err, DBF_ERR_DAMAGED,
			"%s: the file is truncated, and what is left of it holds no dbf logs",
			name);
	if (pages->count)
		return dbf_fail(
			err,
			"%s: no dbf logs of kernel %s in this dump, only of an earlier boot (was dbf.ko loaded?)",
			name, memory->release);
	if (memory->unrecognised)
		return dbf_fail(
			err,
			"%s: not a dump, log or archive that dbf knows; if it is raw memory, it holds no dbf logs",
			name);
	return dbf_fail(
		err, "%s: no dbf logs in this dump (was dbf.ko loaded?)", name);
}

static void report_file(const struct dump_memory *memory,
			const struct dump_pages *pages)
{
	struct dbf_source *source = memory->source;

	if (is_truncated(memory))
		dbf_damage(source, "the file is truncated");
	if (memory->file && memory->file->error.code)
		dbf_damage(source, "%s", memory->file->error.text);
	if (memory->undecodable)
		dbf_damage(source, "%s", memory->undecodable);
	if (pages->other_version)
		dbf_damage(
			source,
			"ignoring pages of format version %u, which may be newer logs (use a newer dbf)",
			pages->other_version);
}

static void report_walk(struct dbf_source *source, const struct dump_load *load)
{
	if (!load->anchor)
		dbf_damage(
			source,
			"the anchor page is missing, so the logs were rebuilt from their pages; whole logs may be missing");
	else if (load->walk.list_broken)
		dbf_damage(
			source,
			"the list of logs is broken, so the logs were rebuilt from their pages; whole logs may be missing");
	else if (load->walk.broken)
		dbf_damage(
			source,
			"pages that the logs link to are missing or damaged");
	if (load->walk.dictionary_broken)
		dbf_damage(
			source,
			"the dictionary is damaged, so formats and the names of callers may be missing");
}

int dump_find_load(struct dump_memory *memory, struct dump_pages *pages,
		   struct dump_load *load, struct dbf_error *err)
{
	bool stream = memory->file && memory->file->stream;

	if (!stream && (memory->ops->probe(memory, pages, err) ||
			choose_and_walk(memory, pages, load, err)))
		return -1;
	/* A scan would only fail to decode every page. */
	if (memory->undecodable && !pages->count)
		return fail_without_load(memory, pages, err);
	if (stream || load->walk.broken || is_truncated(memory)) {
		memory->scanned = true;
		if (memory->ops->scan(memory, pages, err) ||
		    choose_and_walk(memory, pages, load, err))
			return -1;
	}
	name_other_loads(memory->source, pages, load);
	if (!load->pages.count)
		return fail_without_load(memory, pages, err);
	report_file(memory, pages);
	report_walk(memory->source, load);
	return 0;
}
