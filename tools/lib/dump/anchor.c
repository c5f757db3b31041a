// SPDX-License-Identifier: GPL-2.0-or-later
/* What an anchor page says of its machine, its clock and its end. */
#include "lib/dump/anchor.h"

#include "util/times.h"

/* From the start of an oops to that of kdump, on a slow serial console. */
#define REPORT_TIME (60 * DBF_SECOND)

#define AT(member) offsetof(struct dbf_anchor_page, member)

static bool is_uts_name(const struct dump_page *page, size_t offset)
{
	const char *name = dbf_dump_page_string(page, offset, DBF_UTS_LEN);

	if (!name || !*name)
		return false;
	while (*name >= ' ' && *name <= '~')
		name++;
	return !*name;
}

bool dbf_dump_anchor_is_sound(const struct dump_page *page)
{
	if (page->header.kind != DBF_PAGE_ANCHOR ||
	    !dbf_dump_page_has(page, 0, AT(stop)) ||
	    !is_uts_name(page, AT(release)) || !is_uts_name(page, AT(arch)) ||
	    !ANCHOR_FIELD(page, load_time) ||
	    ANCHOR_FIELD(page, load_time) > INT64_MAX)
		return false;
	if (page->header.version == 1)
		return !ANCHOR_FIELD(page, loads);
	return page->size >= sizeof(struct dbf_anchor_page) &&
	       ANCHOR_FIELD(page, nr_steps) && !ANCHOR_FIELD(page, reserved) &&
	       ANCHOR_FIELD(page, alive_time) <= INT64_MAX &&
	       ANCHOR_FIELD(page, alive_monotonic) <=
		       DBF_STAMP_TIME(UINT64_MAX);
}

const char *dbf_dump_anchor_release(const struct dump_page *anchor)
{
	return dbf_dump_page_string(anchor, AT(release), DBF_UTS_LEN);
}

uint64_t dbf_dump_anchor_alive(const struct dump_page *anchor)
{
	return anchor->header.version == 1 ? ANCHOR_FIELD(anchor, load_time) :
					     ANCHOR_FIELD(anchor, alive_time);
}

static struct dbf_incident read_incident(const struct dump_page *anchor,
					 size_t offset)
{
	const unsigned char *p = anchor->data + offset;
	struct dbf_incident incident = { 0 };

	if (!dbf_dump_page_has(anchor, offset, sizeof(incident)))
		return incident;
	memcpy(&incident, p, sizeof(incident));
#define CONVERT(member)    \
	(incident.member = \
		 DBF_GET(p, struct dbf_incident, member, anchor->big_endian))
	CONVERT(time);
	CONVERT(monotonic);
	CONVERT(ip);
	CONVERT(reason);
	CONVERT(cpu);
	CONVERT(pid);
	CONVERT(context);
#undef CONVERT
	return incident;
}

static void read_clock(const struct dump_page *anchor, struct dump_clock *clock)
{
	uint64_t made = ANCHOR_FIELD(anchor, nr_steps);
	bool big = anchor->big_endian;

	clock->count = (unsigned int)dump_min(made, DBF_MAX_CLOCK_STEPS - 1);
	for (unsigned int i = 0; i < clock->count; i++) {
		size_t place = (made - clock->count + i) % DBF_MAX_CLOCK_STEPS;
		const unsigned char *p = anchor->data + AT(steps) +
					 place * sizeof(struct dbf_clock_step);

		if (!dbf_dump_page_has(anchor, (size_t)(p - anchor->data),
				       sizeof(struct dbf_clock_step))) {
			clock->count = 0;
			return;
		}
		clock->steps[i] = (struct dbf_clock_step){
			DBF_GET(p, struct dbf_clock_step, from, big),
			(int64_t)DBF_GET(p, struct dbf_clock_step, wall, big),
			(int64_t)DBF_GET(p, struct dbf_clock_step, printk, big),
		};
	}
}

int dbf_dump_anchor_read(const struct dump_page *anchor,
			 struct dbf_source *source, struct dump_clock *clock,
			 struct dbf_error *err)
{
	uint64_t reason = ANCHOR_FIELD(anchor, stop_reason);
	struct dbf_info *info = &source->info;
	struct dbf_incident stop, end;

	info->release = dbf_dump_anchor_release(anchor);
	info->arch = dbf_dump_page_string(anchor, AT(arch), DBF_UTS_LEN);
	info->boot_time = (int64_t)ANCHOR_FIELD(anchor, boot_offset);
	info->active = reason == DBF_STOP_NONE;
	info->stop_reason = dbf_stop_reason_name((int64_t)reason);
	if (!info->active)
		info->stop_time = (int64_t)ANCHOR_FIELD(anchor, stop_time);
	if (anchor->header.version == 1)
		return 0;

	if (ANCHOR_FIELD(anchor, host[0]))
		info->host =
			dbf_dump_page_string(anchor, AT(host), DBF_UTS_LEN);
	info->clock = dbf_clock_name((int64_t)ANCHOR_FIELD(anchor, clock));
	info->taint = (int64_t)(ANCHOR_FIELD(anchor, taint) & INT64_MAX);
	info->alive_time = (int64_t)ANCHOR_FIELD(anchor, alive_time);
	info->alive_monotonic = (int64_t)ANCHOR_FIELD(anchor, alive_monotonic);
	info->shortages = (unsigned int)ANCHOR_FIELD(anchor, shortages);
	read_clock(anchor, clock);
	if (anchor->lost_lines)
		dbf_damage(
			source, "the anchor page has decayed, so %s",
			clock->count ?
				"how the boot ended may be missing" :
				"times count from the boot, as if that had been in 1970");
	stop = read_incident(anchor, AT(stop));
	end = read_incident(anchor, AT(end));
	if (stop.reason == reason && dbf_set_stop(source, &stop, err))
		return -1;
	return dbf_set_end(source, &end, err);
}

static bool explains_crash(const struct dbf_stop *stop, int64_t time)
{
	return stop && (!strcmp(stop->reason, "panic") ||
			(!strcmp(stop->reason, "oops") &&
			 stop->time > time - REPORT_TIME));
}

int dbf_dump_anchor_add_crash(struct dbf_source *source, int64_t seconds,
			      struct dbf_error *err)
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
		return 0;
	/* The time is in whole seconds; its end comes after every entry. */
	crash.time += DBF_SECOND - 1;
	if (info->alive_time)
		crash.monotonic = crash.time - (uint64_t)info->alive_time +
				  (uint64_t)info->alive_monotonic;
	return dbf_set_end(source, &crash, err);
}

int dbf_dump_clock_stamp(const struct dump_clock *clock, struct dbf_log *log,
			 struct dbf_entry *entry, uint64_t time,
			 struct dbf_error *err)
{
	const struct dbf_clock_step *step;

	if (!clock->count)
		return dbf_log_stamp(log, entry, (int64_t)time, (int64_t)time,
				     0, err);
	step = &clock->steps[clock->count - 1];
	while (step > clock->steps && step->from > time)
		step--;
	return dbf_log_stamp(
		log, entry,
		(int64_t)((time + (uint64_t)step->wall) & INT64_MAX),
		(int64_t)time, (int64_t)(time + (uint64_t)step->printk), err);
}
