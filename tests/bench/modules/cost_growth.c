// SPDX-License-Identifier: GPL-2.0
/*
 * Instructions and memory at one size and at ten times that: of entries, logs,
 * areas and the dictionary. Also, how many entries a page holds.
 */

#include <linux/dbf.h>
#include <linux/mm.h>

#include "cost.h"

#define MAX_LOGS 10000
/* What s390dbf keeps beside the data of an entry. */
#define S390DBF_HEADER 18

/* Each ending of each of these is a different constant. */
#define TEXT_LENGTH 100
#define TEN(x) x x x x x x x x x x
#define TEXT(end) TEN("constant__") #end
#define TEXTS(tens)                                                         \
	TEXT(tens##0), TEXT(tens##1), TEXT(tens##2), TEXT(tens##3),         \
		TEXT(tens##4), TEXT(tens##5), TEXT(tens##6), TEXT(tens##7), \
		TEXT(tens##8), TEXT(tens##9)

static const char *const texts[] = {
	TEXTS(a), TEXTS(b), TEXTS(c), TEXTS(d), TEXTS(e), TEXTS(f),
	TEXTS(g), TEXTS(h), TEXTS(i), TEXTS(j), TEXTS(k),
};

static debug_info_t *logs[MAX_LOGS];
static char output[PAGE_SIZE];

/* Prints nothing but counts, so that a dump reads every entry. */
static int count_entry(debug_info_t *id, struct debug_view *view, char *out_buf,
		       const char *in_buf)
{
	++*(unsigned int *)view->private_data;
	return 0;
}

static unsigned int count_entries(debug_info_t *log)
{
	unsigned int count = 0;
	struct debug_view view = {
		.format_proc = count_entry,
		.private_data = &count,
	};

	debug_dump(log, &view, output, sizeof(output), false);
	return count;
}

static void fill_and_read(debug_info_t *log, int entries, int per_area)
{
	int i;

	for (i = 1; i <= entries; i++) {
		if (i % per_area)
			debug_int_event(log, 1, i);
		else
			debug_int_exception(log, 1, i);
	}
	WARN_ON(count_entries(log) != entries);
}

/* Each of these leaves its logs for the caller to unregister. */
static void grow_entries(int entries)
{
	logs[0] = debug_register("growth", entries / (PAGE_SIZE / 32), 1, 8);
	fill_and_read(logs[0], entries, entries);
}

static void grow_areas(int areas)
{
	logs[0] = debug_register("growth", 1, areas, 8);
	fill_and_read(logs[0], areas * 100, 100);
}

static void grow_logs(int count)
{
	char name[DEBUG_MAX_NAME_LEN];

	while (count--) {
		snprintf(name, sizeof(name), "growth%d", count);
		logs[count] = debug_register(name, 1, 1, 8);
		debug_register_view(logs[count], &debug_hex_ascii_view);
	}
}

static void grow_dictionary(int count)
{
	static int used;

	logs[0] = debug_register("growth", 1, 1, 16);
	for (; count-- && used < ARRAY_SIZE(texts) * TEXT_LENGTH; used++) {
		debug_sprintf_event(logs[0], 1, "%s\n",
				    texts[used / TEXT_LENGTH] +
					    used % TEXT_LENGTH);
		/* The dictionary grows in a work item. */
		cond_resched();
	}
}

#ifdef NR_PCP_LISTS /* since Linux 5.14 */
#define pages_on_this_cpu(zone) (raw_cpu_ptr((zone)->per_cpu_pageset)->count)
#else
#define pages_on_this_cpu(zone) (raw_cpu_ptr((zone)->pageset)->pcp.count)
#endif

/* Pages on the per-CPU lists are as free as any. */
static long free_kib(void)
{
	long pages = global_zone_page_state(NR_FREE_PAGES);
	struct zone *zone = NODE_DATA(numa_node_id())->node_zones;
	int i;

	for (i = 0; i < MAX_NR_ZONES; i++)
		if (populated_zone(&zone[i]))
			pages += pages_on_this_cpu(&zone[i]);
	return pages << (PAGE_SHIFT - 10);
}

static void measure_growth(const char *what, void (*grow)(int), int size)
{
	char name[64];
	int times, i;

	for (times = 1; times <= 10; times *= 10) {
		long before = free_kib();
		u64 start = ktime_get_ns(), count;

		grow(size * times);
		count = ktime_get_ns() - start;
		snprintf(name, sizeof(name), "%s %d %ld", what, size * times,
			 before - free_kib());
		report(name, count);
		for (i = 0; i < MAX_LOGS; i++)
			debug_unregister(xchg(&logs[i], NULL));
	}
}

/* Reports for how many sizes a page holds no fewer entries than in s390dbf. */
static void measure_density(void)
{
	unsigned int sizes = 0, no_fewer = 0;
	int buf_size, i;

	for (buf_size = 4; buf_size <= 256; buf_size += 4) {
		debug_info_t *log = debug_register("density", 1, 1, buf_size);

		for (i = 0; i < PAGE_SIZE; i++)
			debug_int_event(log, 1, i);
		sizes++;
		no_fewer += count_entries(log) >=
			    PAGE_SIZE / (S390DBF_HEADER + buf_size);
		debug_unregister(log);
	}
	report("density_sizes", sizes);
	report("density_no_fewer", no_fewer);
}

static void measure(void)
{
	measure_growth("dictionary", grow_dictionary, 1000);
	measure_growth("entries", grow_entries, 100000);
	measure_growth("areas", grow_areas, 100);
	measure_growth("logs", grow_logs, MAX_LOGS / 10);
	measure_density();
}

MODULE_DESCRIPTION("How dbf's cost grows with its size");
MODULE_LICENSE("GPL");
