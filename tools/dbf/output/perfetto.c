// SPDX-License-Identifier: GPL-2.0-or-later
/* Chrome trace JSON: a track for each log, and an instant for each record. */
#include "cli/chrome_trace.h"
#include "dbf/output/output.h"

/*
 * Readers take a time as a double, which holds the nanoseconds of 52 days. So
 * wall times count from this midnight.
 */
static int64_t origin;

static unsigned int track_of(const struct dbf_log *log)
{
	static struct dbf_names tracks;
	struct dbf_name *track = xchecked(dbf_names_add(
		&tracks, (uintptr_t)log, log->name, strlen(log->name)));

	if (!track->count) {
		track->count = tracks.count;
		dbf_trace_track((unsigned int)track->count, log->name);
	}
	return (unsigned int)track->count;
}

/* The wall time by the clock's last setting: a step must not fold the trace. */
static int64_t time_of(const struct dbf_record *record)
{
	uint64_t time = (uint64_t)record->time;

	if (output.boot_clock)
		return record->printk_time;
	if (record->monotonic)
		time = record->monotonic + dbf_log_state(record->log)->epoch;
	if (!origin)
		origin = (int64_t)time / DBF_DAY * DBF_DAY;
	return (int64_t)(time - (uint64_t)origin);
}

static void perfetto_record(const struct dbf_record *record)
{
	const struct dbf_buf *name = output_words(record);

	/* A gap without a time would stretch the trace back to 1970. */
	if (record->kind == DBF_RECORD_GAP && !record->time) {
		output_warn(record);
		return;
	}
	dbf_trace_event('i', track_of(record->log), time_of(record), name->data,
			name->size);
	fputs(",\"args\":", stdout);
	output_json_object(record);
}

static void perfetto_end(void)
{
	dbf_trace_end(origin);
}

const struct format perfetto_format = {
	.begin = dbf_trace_begin,
	.record = perfetto_record,
	.end = perfetto_end,
	.keeps_gaps = true,
};
