// SPDX-License-Identifier: GPL-2.0-or-later
/* Chrome trace JSON: a track for each log, and an instant for each record. */
#include "dbf/output/output.h"
#include "lib/render.h"

static void perfetto_begin(struct output *output)
{
	dbf_trace_begin(&output->trace, output->out);
}

static unsigned int track_of(struct output *output, const struct dbf_log *log)
{
	size_t known = output->tracks.count;
	long index = dbf_names_add(&output->tracks, (uintptr_t)log, NULL, 0);

	output->buf.failed |= index < 0;
	if (output->tracks.count > known)
		dbf_trace_track(&output->trace, (unsigned int)index + 1,
				log->name);
	return (unsigned int)index + 1;
}

static void perfetto_record(struct output *output,
			    const struct dbf_record *record)
{
	uint64_t origin = output->boot_clock ? (uint64_t)output->boot_time : 0;
	struct dbf_buf *name = &output->buf;
	unsigned int track;

	/* A gap without a time would stretch the trace back to 1970. */
	if (record->kind == DBF_RECORD_GAP && !record->time) {
		output_warn_gap(output, record);
		return;
	}
	track = track_of(output, record->log);
	name->size = 0;
	if (record->kind == DBF_RECORD_GAP)
		output_gap(output, record);
	else if (record->kind == DBF_RECORD_DATA)
		dbf_add_hex_ascii(name, record->data, record->size);
	else
		dbf_buf_add(name, record->data, record->size);
	if (name->failed)
		return;
	dbf_trace_event(&output->trace, 'i', track,
			(int64_t)((uint64_t)record->time - origin), name->data,
			name->size);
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
	.end = perfetto_end,
};
