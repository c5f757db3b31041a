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

#include "lib/dump/slot.h"
#include "util/times.h"

#define OTHERS_NAMED 8
#define ID_DIGITS 8
#define HOW_TO_READ " (--instance %08" PRIx32 " reads it)"

static uint32_t id_of(const struct dump_instance *instance)
{
	return instance->pages.items[0]->header.load;
}

static bool is_anchor(const struct dump_page *page)
{
	return page->header.kind == DBF_PAGE_ANCHOR && page->is_sound;
}

/* Only in version 1 does a slot have a wall time. */
static uint64_t first_slot_time(const struct dump_page *page)
{
	struct dump_slot slot;

	if (page->header.version != 1 ||
	    page->header.kind != DBF_PAGE_ENTRIES ||
	    page->size < DUMP_HEADER_SIZE + sizeof(struct dbf_slot))
		return 0;
	slot = dump_slot_at(page, 0, sizeof(struct dbf_slot));
	return dump_slot_is_committed(&slot) && slot.stamp <= INT64_MAX ?
		       slot.stamp :
		       0;
}

static enum dump_boot boot_of(const struct dump_memory *memory,
			      const struct dump_instance *instance)
{
	struct dump_span own = dbf_dump_span_where(
		instance->pages, DUMP_BY_OWNER, DBF_OWNER_NONE);
	bool had_witness = instance->anchor &&
			   instance->anchor->anchor->witness;

	if (memory->half.size)
		return DUMP_UNKNOWN_BOOT;
	/* KASLR may also move the memory of the witness, which then survives. */
	if (had_witness && memory->uts_address &&
	    memory->uts_address != instance->anchor->anchor->uts_address)
		return DUMP_EARLIER_BOOT;
	if (dump_span_find(own, DUMP_BY_KIND, DBF_PAGE_WITNESS))
		return DUMP_THIS_BOOT;
	/* Without its link, only a scan finds it. */
	if (!instance->anchor)
		had_witness = memory->scanned &&
			      instance->pages.items[0]->header.version >= 3;
	if (!had_witness || memory->flaws.truncated || dbf_dump_flaw(memory) ||
	    (memory->misplaced && memory->scanned))
		return DUMP_UNKNOWN_BOOT;
	return DUMP_EARLIER_BOOT;
}

/*
 * A witness alone is passed over. Instances do not overlap in time, so any entry
 * dates one without an anchor.
 */
static bool next_instance(const struct dump_memory *memory,
			  struct dump_span *rest, struct dump_instance *next)
{
	*next = (struct dump_instance){ 0 };
	do {
		if (!dbf_dump_span_next(rest, DUMP_BY_INSTANCE, &next->pages))
			return false;
	} while (next->pages.count == 1 &&
		 next->pages.items[0]->header.kind == DBF_PAGE_WITNESS);
	for (size_t i = 0; i < next->pages.count && !next->anchor; i++) {
		const struct dump_page *page = next->pages.items[i];
		uint64_t time = first_slot_time(page);

		if (is_anchor(page)) {
			next->anchor = page;
			next->alive = page->anchor->alive_time;
			next->loads = page->anchor->loads;
		} else if (time && (!next->alive || time < next->alive)) {
			next->alive = time;
		}
	}
	next->boot = boot_of(memory, next);
	return true;
}

/* The instance that has this count in a reserved region; it may have no pages. */
static struct dump_instance find_by_loads(const struct dump_memory *memory,
					  struct dump_span rest, uint32_t loads)
{
	struct dump_instance instance;

	while (loads && next_instance(memory, &rest, &instance))
		if (instance.loads == loads)
			return instance;
	return (struct dump_instance){ 0 };
}

static bool is_candidate(const struct dump_memory *memory,
			 const struct dump_instance *instance)
{
	const char *wanted = memory->source->options.instance;

	if (wanted)
		return strtoul(wanted, NULL, 16) == id_of(instance);
	return !instance->anchor || !*memory->release ||
	       !strcmp(memory->release, instance->anchor->anchor->release);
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

static struct dump_instance choose(struct dump_memory *memory)
{
	const struct dbf_options *options = &memory->source->options;
	struct dump_span all = dbf_dump_pages_sort(&memory->pages), rest = all;
	struct dump_instance instance, best = { 0 };

	while (next_instance(memory, &rest, &instance))
		if (is_candidate(memory, &instance) &&
		    is_better(memory, &instance, &best))
			best = instance;
	if (options->instance || memory->half.size)
		return best;
	/* Within a reserved region, the count is surer than a clock. */
	instance = find_by_loads(memory, all, best.loads ? best.loads + 1 : 0);
	if (instance.anchor && is_candidate(memory, &instance))
		best = instance;
	/* If this boot has not loaded dbf.ko, the newest is the previous one. */
	if (options->previous &&
	    (best.boot != DUMP_EARLIER_BOOT || !best.loads))
		return find_by_loads(memory, all,
				     best.loads ? best.loads - 1 : 0);
	return best;
}

static void choose_and_walk(struct dump_memory *memory,
			    struct dump_instance *chosen)
{
	struct dbf_dump_walk walk = { 0 };
	const struct dump_page *anchor;

	/* Witnesses lie at no page's start, where a probe would find them. */
	for (size_t i = 0, count = memory->pages.count; i < count; i++)
		if (is_anchor(memory->pages.items[i]))
			dbf_dump_fetch(memory,
				       memory->pages.items[i]->anchor->witness &
					       -(uint64_t)DUMP_HEADER_SIZE);
	anchor = choose(memory).anchor;
	if (anchor)
		walk = dbf_dump_walk(memory, anchor);
	/* A bad link may have led to a newer instance. */
	*chosen = choose(memory);
	if (!anchor || chosen->anchor != anchor)
		walk.broken = walk.list_broken = true;
	chosen->walk = walk;
}

static void name_instance(struct dbf_source *source,
			  const struct dump_instance *instance)
{
	const char *time = DBF_TIME_TEXT((int64_t)instance->alive);
	size_t count = instance->pages.count;

	if (instance->anchor)
		dbf_note(
			source,
			"ignoring another instance of dbf.ko, which ran at %s on kernel %s" HOW_TO_READ,
			time, instance->anchor->anchor->release,
			id_of(instance));
	else
		dbf_note(
			source,
			"ignoring %zu page%s of another instance of dbf.ko, which %s%s" HOW_TO_READ,
			count, count == 1 ? "" : "s",
			instance->alive ?
				"ran at " :
				"has lost its anchor page and may be older or newer",
			instance->alive ? time : "", id_of(instance));
}

static void name_others(const struct dump_memory *memory,
			const struct dump_instance *chosen)
{
	struct dump_span rest = { memory->pages.items, memory->pages.count };
	struct dbf_source *source = memory->source;
	struct dump_instance instance;
	size_t count = 0;

	while (next_instance(memory, &rest, &instance))
		if (instance.pages.items != chosen->pages.items &&
		    count++ < OTHERS_NAMED)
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
			   struct dump_instance *chosen)
{
	const char *wanted = memory->source->options.instance;
	struct dump_pages *pages = &memory->pages;
	bool is_hopeless;

	if (wanted && (strlen(wanted) != ID_DIGITS ||
		       strspn(wanted, "0123456789abcdefABCDEF") != ID_DIGITS))
		return dbf_fail_as(
			memory->source->error, DBF_ERR_USAGE,
			"'%s' is no instance (give the %d hex digits by which a note names it)",
			wanted, ID_DIGITS);
	pages->only_checked = memory->source->info.previous;
	pages->checks_lines = pages->only_checked || wanted;
	if (!memory->file.stream)
		dbf_dump_probe(memory);
	choose_and_walk(memory, chosen);
	/* A scan would fail on each page that cannot be decoded, or read all RAM. */
	is_hopeless = !pages->count &&
		      ((!expected && !wanted) || memory->flaws.undecodable ||
		       memory->running);
	/* A region is small, and a reset may have taken the link to a page. */
	if (!is_hopeless &&
	    (memory->half.size || chosen->walk.broken ||
	     is_left_over(memory, chosen) || memory->flaws.truncated)) {
		dbf_dump_scan(memory);
		choose_and_walk(memory, chosen);
	}
	if (!dbf_allocated(memory->source, !pages->failed))
		return -1;
	if (is_left_over(memory, chosen))
		dbf_note(
			memory->source,
			"these logs are left over from an earlier boot; the kernel that was dumped has none here (was dbf.ko loaded?)");
	if (chosen->pages.count && chosen->boot == DUMP_EARLIER_BOOT)
		memory->source->info.previous = true;
	name_others(memory, chosen);
	if (chosen->pages.count)
		report_walk(memory->source, chosen);
	return 0;
}
