// SPDX-License-Identifier: GPL-2.0
/*
 * Reserved memory, in which dbf's pages outlast a reset.
 *
 * Boots take turns with its two halves. A label in the last page counts them,
 * and is all that the kernel believes of what it finds there.
 */

#include <linux/bitmap.h>
#include <linux/random.h>
#include <uapi/dbf_format.h>

#include "base/region.h"
#include "base/reserved.h"

#define LABEL_MAGIC 0xdbf1abe1dbf1abe1ULL
#define LABEL_COPIES 3
/* Logs leave this share of a half to the dictionary and to the logs' own pages. */
#define ESSENTIAL_SHARE 8

struct label {
	u64 magic;
	u64 address;
	u64 size;
	/* The count that it started from, and that of the half used last. */
	u64 base;
	u64 loads;
};

static char *persist;
module_param(persist, charp, 0444);
MODULE_PARM_DESC(
	persist,
	"Keep logs across a reset in this reserved memory: its name, or SIZE@ADDRESS");

struct dbf_region dbf_region;

static struct dbf_reserved memory;
static struct label label;

/* The pages of this boot's half. */
static DECLARE_BITMAP(used, DBF_RESERVED_MAX / 2 / PAGE_SIZE);
static unsigned long nr_pages;

static u64 *label_copy(unsigned int number)
{
	return memory.start + memory.size - PAGE_SIZE + number * SZ_1K;
}

/* By vote, since a wrong count would have the last boot's half wiped. */
static bool __init read_label(void)
{
	const u64 *a = label_copy(0), *b = label_copy(1), *c = label_copy(2);
	u64 words[sizeof(label) / sizeof(u64)];
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(words); i++)
		words[i] = (a[i] & b[i]) | (a[i] & c[i]) | (b[i] & c[i]);
	memcpy(&label, words, sizeof(label));
	return label.magic == LABEL_MAGIC && label.address == memory.address &&
	       label.size == memory.size && label.base <= label.loads &&
	       label.loads < U32_MAX;
}

static void write_label(void)
{
	unsigned int i;

	for (i = 0; i < LABEL_COPIES; i++) {
		memcpy(label_copy(i), &label, sizeof(label));
		dbf_write_back(label_copy(i), sizeof(label));
	}
}

/* Each ends a page early, so that both hold as much as the one with the label. */
static struct dbf_half __init half_of(u64 loads)
{
	size_t stride = round_down(memory.size / 2, PAGE_SIZE);
	size_t offset = loads & 1 ? stride : 0;

	return (struct dbf_half){ memory.start + offset,
				  memory.address + offset, stride - PAGE_SIZE };
}

static void __init wipe(struct dbf_half half)
{
	size_t offset;

	for (offset = 0; offset < half.size; offset += PAGE_SIZE) {
		memset(half.start + offset, 0, PAGE_SIZE);
		dbf_write_back(half.start + offset, PAGE_SIZE);
		cond_resched();
	}
}

static void __init take_half(bool is_known)
{
	struct dbf_half own, other;

	if (!is_known) {
		/* A dump may hold what is left of a region that has moved. */
		u32 base = get_random_u32() >> 1;

		label = (struct label){ LABEL_MAGIC, memory.address,
					memory.size, base, base };
		wipe(half_of(base));
	}
	other = half_of(label.loads);
	if (label.loads != label.base)
		dbf_region.previous = other;
	own = half_of(++label.loads);
	wipe(own);
	write_label();

	nr_pages = own.size >> PAGE_SHIFT;
	/*
	 * The anchor gets the first page. A reader that probes for anchors must
	 * find both or neither, or it could take the last boot for this one.
	 */
	if (IS_ALIGNED(own.address, DBF_ANCHOR_ALIGN) &&
	    !IS_ALIGNED(other.address, DBF_ANCHOR_ALIGN))
		__set_bit(0, used);
	dbf_region.loads = label.loads;
	dbf_region.own = own;
}

/* Its anchor is in one of its first two pages; see take_half(). */
static bool __init holds_logs(struct dbf_half half)
{
	return half.start &&
	       (*(u32 *)half.start == DBF_PAGE_MAGIC ||
		*(u32 *)(half.start + PAGE_SIZE) == DBF_PAGE_MAGIC);
}

/* A region that cannot be used is no reason not to log. */
void __init dbf_region_init(void)
{
	bool is_known;

	if (!persist || !*persist)
		return;
	dbf_region.problem = dbf_reserved_map(&memory, persist);
	if (dbf_region.problem) {
		pr_err("persist=%s: %s; logs will not survive a reset\n",
		       persist, dbf_region.problem);
		return;
	}
	is_known = read_label();
	take_half(is_known);
	pr_info("persist=%s: %zu KiB at %pa, %s logs of the last boot\n",
		persist, memory.size >> 10, &memory.address,
		holds_logs(dbf_region.previous) ? "with" : "without");
	if (!is_known)
		pr_warn("persist=%s: the region is empty; unless it is new or the power was off, it has moved or the firmware has cleared it, and the last boot's logs are lost (see 'dbf persist')\n",
			persist);
	else if (dbf_region.previous.start && !holds_logs(dbf_region.previous))
		pr_warn("persist=%s: the last boot's logs were overwritten in the reset (see 'dbf persist')\n",
			persist);
	if (!memory.is_ram)
		pr_warn("persist=%s: this is not System RAM, so a kdump will hold no logs and hibernation is refused\n",
			persist);
}

/* The half is blank again, so the next load takes it and keeps the other. */
void dbf_region_exit(void)
{
	if (!dbf_region.own.start)
		return;
	label.loads--;
	write_label();
	dbf_reserved_unmap(&memory);
}

/* In pages, for what is not essential. */
unsigned long dbf_region_room(void)
{
	unsigned long free = nr_pages - bitmap_weight(used, nr_pages);

	return free - min(free, nr_pages / ESSENTIAL_SHARE);
}

/* Returns the lowest free page, or NULL. */
void *dbf_region_alloc(bool is_essential)
{
	unsigned long number;

	do {
		number = find_first_zero_bit(used, nr_pages);
		if (number == nr_pages || (!is_essential && !dbf_region_room()))
			return NULL;
	} while (test_and_set_bit_lock(number, used));
	return dbf_region.own.start + (number << PAGE_SHIFT);
}

/* @page has been wiped, and must not come back from memory after a reset. */
void dbf_region_free(void *page)
{
	dbf_write_back(page, PAGE_SIZE);
	clear_bit_unlock((page - dbf_region.own.start) >> PAGE_SHIFT, used);
}

/* A page that comes meanwhile waits for the next time. */
void dbf_region_write_back(bool may_sleep)
{
	unsigned long number;

	for_each_set_bit(number, used, nr_pages) {
		dbf_write_back(dbf_region.own.start + (number << PAGE_SHIFT),
			       PAGE_SIZE);
		if (may_sleep)
			cond_resched();
	}
}
