// SPDX-License-Identifier: GPL-2.0-or-later
/* What an anchor page says of its machine, its clock and its end. */
#include "lib/dump/anchor.h"

#include "util/times.h"

/* From the start of an oops to that of kdump, on a slow serial console. */
#define REPORT_TIME (60 * DBF_SECOND)

static void read_clock(const struct dump_page *page, struct dump_clock *clock)
{
	uint32_t made = page->anchor->nr_steps;
	uint32_t count = (uint32_t)dbf_min(made, DBF_MAX_CLOCK_STEPS - 1);

	for (uint32_t i = count; i--;) {
		size_t place = (made - count + i) % DBF_MAX_CLOCK_STEPS;

		if (!DUMP_HAS(page, page->anchor->steps[place]))
			return;
		clock->steps[i] = page->anchor->steps[place];
	}
	clock->count = count;
}

void dbf_dump_anchor_read(const struct dump_page *page,
			  struct dbf_source *source, struct dump_clock *clock)
{
	const struct dbf_anchor_page *anchor = page->anchor;
	struct dbf_info *info = &source->info;

	info->release = anchor->release;
	info->arch = anchor->arch;
	info->boot_time = anchor->boot_offset;
	info->active = anchor->stop_reason == DBF_STOP_NONE;
	info->stop_reason = dbf_stop_reason_name(anchor->stop_reason);
	if (!info->active)
		info->stop_time = (int64_t)anchor->stop_time;
	if (page->header.version == 1)
		return;

	info->host = DUMP_STRING(page, anchor->host);
	info->clock = dbf_clock_name(anchor->clock);
	info->taint = (int64_t)(anchor->taint & INT64_MAX);
	info->alive_time = (int64_t)anchor->alive_time;
	info->alive_monotonic = (int64_t)anchor->alive_monotonic;
	info->shortages = anchor->shortages;
	read_clock(page, clock);
	if (page->lost_lines)
		dbf_damage(
			source, "the anchor page has decayed, so %s",
			clock->count ?
				"how the boot ended may be missing" :
				"times count from the boot, as if that had been in 1970");
	if (DUMP_HAS(page, anchor->stop) &&
	    anchor->stop.reason == anchor->stop_reason)
		dbf_set_stop(source, false, &anchor->stop);
	if (DUMP_HAS(page, anchor->end))
		dbf_set_stop(source, true, &anchor->end);
}

static bool explains_crash(const struct dbf_stop *stop, int64_t time)
{
	return stop && (!strcmp(stop->reason, "panic") ||
			(!strcmp(stop->reason, "oops") &&
			 stop->time > time - REPORT_TIME));
}

void dbf_dump_anchor_add_crash(struct dbf_source *source, int64_t seconds)
{
	const struct dbf_info *info = &source->info;
	int64_t time = seconds * DBF_SECOND;
	struct dbf_incident crash = {
		.time = (uint64_t)time,
		.reason = DBF_STOP_PANIC,
		.cpu = UINT32_MAX,
		.pid = UINT32_MAX,
		.context = UINT32_MAX,
		.words = "the kernel crashed and started kdump",
	};

	if (explains_crash(info->stop, time) || explains_crash(info->end, time))
		return;
	/* The time is in whole seconds; its end comes after every entry. */
	crash.time += DBF_SECOND - 1;
	if (info->alive_time)
		crash.monotonic = crash.time - (uint64_t)info->alive_time +
				  (uint64_t)info->alive_monotonic;
	dbf_set_stop(source, true, &crash);
}

void dbf_dump_clock_stamp(const struct dump_clock *clock, struct dbf_log *log,
			  struct dbf_entry *entry, uint64_t time)
{
	const struct dbf_clock_step *step =
		clock->steps + (clock->count ? clock->count - 1 : 0);

	while (step > clock->steps && step->from > time)
		step--;
	dbf_log_stamp(log, entry,
		      (int64_t)((time + (uint64_t)step->wall) & INT64_MAX),
		      (int64_t)time,
		      clock->count ? (int64_t)(time + (uint64_t)step->printk) :
				     0);
}
