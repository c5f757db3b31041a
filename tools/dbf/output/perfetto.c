// SPDX-License-Identifier: GPL-2.0-or-later
/* Chrome trace JSON: a track for each log, and an instant for each record. */
#include "dbf/output/output.h"
#include "lib/model/source.h"

#define DAY (86400 * DBF_SECOND)

static void perfetto_begin(struct output *output)
{
	dbf_trace_begin(&output->trace, output->out);
}

static unsigned int track_of(struct output *output, const struct dbf_log *log)
{
	size_t known = output->tracks.count;
	long index = dbf_names_add(&output->tracks, (uintptr_t)log, log->name,
				   strlen(log->name));

	output->buf.failed |= index < 0;
	if (output->tracks.count > known)
		dbf_trace_track(&output->trace, (unsigned int)index + 1,
				log->name);
	return (unsigned int)index + 1;
}

/* The wall time by the clock's last setting: a step must not fold the trace. */
static int64_t time_of(struct output *output, const struct dbf_record *record)
{
	int64_t time = record->time;

	if (output->boot_clock)
		return record->printk_time;
	if (record->monotonic)
		time = (int64_t)((uint64_t)record->monotonic +
				 dbf_log_state(record->log)->epoch);
	if (!output->trace.origin)
		output->trace.origin = time - time % DAY;
	return time;
}

static void perfetto_record(struct output *output,
			    const struct dbf_record *record)
{
	struct dbf_buf *name = &output->buf;
	unsigned int track;

	/* A gap without a time would stretch the trace back to 1970. */
	if (record->kind == DBF_RECORD_GAP && !record->time) {
		output_warn(output, record);
		return;
	}
	track = track_of(output, record->log);
	output_words(output, record);
	if (name->failed)
		return;
	dbf_trace_event(&output->trace, 'i', track, time_of(output, record),
			name->data, name->size);
	fputs(",\"args\":", output->out);
	output_json_object(output, record);
}

static void perfetto_end(struct output *output)
{
	dbf_trace_end(&output->trace);
}

const struct format perfetto_format = {
	.name = "perfetto",
	.begin = perfetto_begin,
	.record = perfetto_record,
	.incident = perfetto_record,
	.end = perfetto_end,
	.keeps_gaps = true,
};
