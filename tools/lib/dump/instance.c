// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finding the instance of dbf.ko that was running at the crash.
 *
 * The quick way is to probe for anchors and follow the links of the one whose
 * witness is there. If anything at all is amiss, the whole dump is scanned: what
 * is missing may be the anchor of a newer instance. Clocks get set, so they
 * decide only where nothing else does.
 */
#include "lib/dump/instance.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/dump/anchor.h"
#include "util/times.h"

#define OTHERS_NAMED 8
#define ID_DIGITS 8

static uint32_t id_of(const struct dump_instance *instance)
{
	return instance->pages.items[0]->header.load;
}

/* Only in version 1 does a slot have a wall time. */
static uint64_t first_slot_time(const struct dump_page *page)
{
	const unsigned char *slot = page->data + DUMP_HEADER_SIZE;
	bool big = page->big_endian;
	uint64_t time;

	if (page->header.version != 1 ||
	    page->header.kind != DBF_PAGE_ENTRIES ||
	    page->size < DUMP_HEADER_SIZE + sizeof(struct dbf_slot) ||
	    (DBF_GET(slot, struct dbf_slot, state, big) &
	     (DBF_SLOT_BUSY | DBF_SLOT_COMMITTED)) != DBF_SLOT_COMMITTED)
		return 0;
	time = DBF_GET(slot, struct dbf_slot, time_high, big) << 32 |
	       DBF_GET(slot, struct dbf_slot, time_low, big);
	return time <= INT64_MAX ? time : 0;
}

/* Instances do not overlap in time, so any entry dates one without an anchor. */
static bool next_instance(struct dump_span *rest, struct dump_instance *next)
{
	*next = (struct dump_instance){ 0 };
	if (!dbf_dump_span_next(rest, DUMP_BY_INSTANCE, &next->pages))
		return false;
	for (size_t i = 0; i < next->pages.count && !next->anchor; i++) {
		const struct dump_page *page = next->pages.items[i];
		uint64_t time = first_slot_time(page);

		if (dbf_dump_anchor_is_sound(page)) {
			next->anchor = page;
			next->alive = dbf_dump_anchor_alive(page);
			next->loads = (uint32_t)ANCHOR_FIELD(page, loads);
		} else if (time && (!next->alive || time < next->alive)) {
			next->alive = time;
		}
	}
	return true;
}

static uint64_t witness_of(const struct dump_page *anchor)
{
	return anchor && anchor->header.version >= 3 ?
		       ANCHOR_FIELD(anchor, witness) :
		       0;
}

static enum dump_boot boot_of(const struct dump_memory *memory,
			      const struct dump_instance *instance)
{
	struct dump_span own = dbf_dump_span_where(
		instance->pages, DUMP_BY_OWNER, DBF_OWNER_NONE);
	bool had_witness = witness_of(instance->anchor);

	if (memory->half.size)
		return DUMP_UNKNOWN_BOOT;
	/* KASLR may also move the memory of the witness, which then survives. */
	if (had_witness && memory->uts_address &&
	    memory->uts_address != ANCHOR_FIELD(instance->anchor, uts_address))
		return DUMP_EARLIER_BOOT;
	if (dbf_dump_span_where(own, DUMP_BY_KIND, DBF_PAGE_WITNESS).count)
		return DUMP_THIS_BOOT;
	/* Without its link, only a scan finds it. */
	if (!instance->anchor)
		had_witness = memory->scanned &&
			      instance->pages.items[0]->header.version >= 3;
	return had_witness && dbf_dump_memory_is_whole(memory) ?
		       DUMP_EARLIER_BOOT :
		       DUMP_UNKNOWN_BOOT;
}

/* They lie at no page's start, where a probe would find them. */
static int fetch_witnesses(struct dump_memory *memory, struct dump_pages *pages,
			   struct dbf_error *err)
{
	for (size_t i = 0, count = pages->count; i < count; i++) {
		const struct dump_page *page = pages->items[i];

		if (dbf_dump_anchor_is_sound(page) && witness_of(page) &&
		    witness_of(page) < DUMP_NUMBER_MAX &&
		    dbf_dump_memory_fetch(memory,
					  witness_of(page) & -DUMP_HEADER_SIZE,
					  DUMP_HEADER_SIZE, pages, err))
			return -1;
	}
	return 0;
}

/* Finds the instance that has this count in a reserved region. */
static bool find_by_loads(const struct dump_pages *pages, uint32_t loads,
			  struct dump_instance *found)
{
	struct dump_span rest = { pages->items, pages->count };

	while (loads && next_instance(&rest, found))
		if (found->loads == loads)
			return true;
	*found = (struct dump_instance){ 0 };
	return false;
}

static bool is_only_a_witness(const struct dump_instance *instance)
{
	return instance->pages.count == 1 &&
	       instance->pages.items[0]->header.kind == DBF_PAGE_WITNESS;
}

static bool is_candidate(const struct dump_memory *memory,
			 const struct dump_instance *instance)
{
	const char *wanted = memory->source->options.instance;

	if (is_only_a_witness(instance))
		return false;
	if (wanted)
		return strtoul(wanted, NULL, 16) == id_of(instance);
	return !instance->anchor || !*memory->release ||
	       !strcmp(memory->release,
		       dbf_dump_anchor_release(instance->anchor));
}

/* One page alone is more likely to have a damaged header than to be the last. */
static bool is_an_instance(const struct dump_instance *instance)
{
	return instance->anchor || instance->pages.count > 1;
}

static bool is_better(const struct dump_memory *memory,
		      const struct dump_instance *instance,
		      const struct dump_instance *best)
{
	if (is_an_instance(instance) != is_an_instance(best))
		return is_an_instance(instance);
	/* Whatever else is in the half of a region comes of a decayed header. */
	if (memory->half.size && instance->pages.count != best->pages.count)
		return instance->pages.count > best->pages.count;
	if (instance->boot != best->boot)
		return instance->boot > best->boot;
	if (instance->alive != best->alive)
		return instance->alive > best->alive;
	return instance->pages.count > best->pages.count;
}

static void choose(const struct dump_memory *memory, struct dump_pages *pages,
		   struct dump_instance *best)
{
	const struct dbf_options *options = &memory->source->options;
	struct dump_span rest = { pages->items, pages->count };
	struct dump_instance instance;

	dbf_dump_pages_sort(pages);
	*best = (struct dump_instance){ 0 };
	while (next_instance(&rest, &instance)) {
		instance.boot = boot_of(memory, &instance);
		if (is_candidate(memory, &instance) &&
		    is_better(memory, &instance, best))
			*best = instance;
	}
	if (options->instance || memory->half.size)
		return;
	/* Within a reserved region, the count is surer than a clock. */
	if (best->loads && find_by_loads(pages, best->loads + 1, &instance) &&
	    is_candidate(memory, &instance))
		*best = instance;
	if (best->pages.count)
		best->boot = boot_of(memory, best);
	/* If this boot has not loaded dbf.ko, the newest is the previous one. */
	if (options->previous &&
	    (best->boot != DUMP_EARLIER_BOOT || !best->loads))
		find_by_loads(pages, best->loads ? best->loads - 1 : 0, best);
}

static int choose_and_walk(struct dump_memory *memory, struct dump_pages *pages,
			   struct dump_instance *chosen, struct dbf_error *err)
{
	const struct dump_page *anchor;
	struct dbf_dump_walk walk = { .broken = true, .list_broken = true };

	if (fetch_witnesses(memory, pages, err))
		return -1;
	choose(memory, pages, chosen);
	anchor = chosen->anchor;
	if (anchor) {
		if (dbf_dump_walk(memory, pages, anchor, &walk, err))
			return -1;
		/* A bad link may have led to a newer instance. */
		choose(memory, pages, chosen);
		if (chosen->anchor != anchor)
			walk.broken = walk.list_broken = true;
	}
	chosen->walk = walk;
	return 0;
}

static void name_instance(struct dbf_source *source,
			  const struct dump_instance *instance)
{
	char time[DBF_TIME_SIZE], what[256];
	size_t count = instance->pages.count;

	dbf_format_time(time, (int64_t)instance->alive);
	if (instance->anchor)
		snprintf(
			what, sizeof(what),
			"another instance of dbf.ko, which ran at %s on kernel %s",
			time, dbf_dump_anchor_release(instance->anchor));
	else
		snprintf(
			what, sizeof(what),
			"%zu page%s of another instance of dbf.ko, which %s%s",
			count, count == 1 ? "" : "s",
			instance->alive ?
				"ran at " :
				"has lost its anchor page and may be older or newer",
			instance->alive ? time : "");
	dbf_note(source, "ignoring %s (--instance %08" PRIx32 " reads it)",
		 what, id_of(instance));
}

static void name_others(struct dbf_source *source,
			const struct dump_pages *pages,
			const struct dump_instance *chosen)
{
	struct dump_span rest = { pages->items, pages->count };
	struct dump_instance instance;
	size_t count = 0;

	while (next_instance(&rest, &instance))
		if (instance.pages.items != chosen->pages.items &&
		    !is_only_a_witness(&instance) && count++ < OTHERS_NAMED)
			name_instance(source, &instance);
	if (count > OTHERS_NAMED)
		dbf_note(source, "ignoring %zu more instances of dbf.ko",
			 count - OTHERS_NAMED);
}

static void report_walk(struct dbf_source *source,
			const struct dump_instance *instance)
{
	if (!instance->anchor)
		dbf_damage(
			source,
			"the anchor page is missing, so the logs were rebuilt from their pages; whole logs may be missing%s",
			instance->pages.items[0]->header.version == 1 ?
				"" :
				", and times count from the boot, as if that had been in 1970");
	else if (instance->walk.list_broken)
		dbf_damage(
			source,
			"the list of logs is broken, so the logs were rebuilt from their pages; whole logs may be missing");
	else if (instance->walk.broken)
		dbf_damage(
			source,
			"pages that the logs link to are missing or damaged");
	if (instance->walk.dictionary_broken)
		dbf_damage(
			source,
			"the dictionary is damaged, so formats and the names of callers may be missing");
}

/* It is of an earlier boot, and that was not asked for. */
static bool is_left_over(const struct dump_memory *memory,
			 const struct dump_instance *instance)
{
	const struct dbf_options *options = &memory->source->options;

	return instance->pages.count && instance->boot == DUMP_EARLIER_BOOT &&
	       !options->previous && !options->instance;
}

int dbf_dump_find_instance(struct dump_memory *memory, bool expected,
			   struct dump_pages *pages,
			   struct dump_instance *chosen, struct dbf_error *err)
{
	const char *wanted = memory->source->options.instance;
	bool stream = memory->file && memory->file->stream;

	if (wanted && (strlen(wanted) != ID_DIGITS ||
		       strspn(wanted, "0123456789abcdefABCDEF") != ID_DIGITS))
		return dbf_fail_as(
			err, DBF_ERR_USAGE,
			"'%s' is no instance (give the %d hex digits by which a note names it)",
			wanted, ID_DIGITS);
	pages->only_checked = memory->source->info.previous;
	pages->checks_lines = pages->only_checked || wanted;
	if (!stream && (memory->ops->probe(memory, pages, err) ||
			choose_and_walk(memory, pages, chosen, err)))
		return -1;
	/* Where pages cannot be decoded, a scan would only fail on each. */
	if (!pages->count && ((!expected && !wanted) || memory->undecodable))
		return 0;
	/* A region is small, and a reset may have taken the link to a page. */
	if (stream || memory->half.size || chosen->walk.broken ||
	    is_left_over(memory, chosen) ||
	    dbf_dump_memory_is_truncated(memory)) {
		memory->scanned = true;
		if (memory->ops->scan(memory, pages, err) ||
		    choose_and_walk(memory, pages, chosen, err))
			return -1;
	}
	if (is_left_over(memory, chosen))
		dbf_note(
			memory->source,
			"these logs are left over from an earlier boot; the kernel that was dumped has none here (was dbf.ko loaded?)");
	if (chosen->pages.count && chosen->boot == DUMP_EARLIER_BOOT)
		memory->source->info.previous = true;
	name_others(memory->source, pages, chosen);
	if (chosen->pages.count)
		report_walk(memory->source, chosen);
	return 0;
}
