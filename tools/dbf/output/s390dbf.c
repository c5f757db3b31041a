// SPDX-License-Identifier: GPL-2.0-or-later
/* The lines of the views, for scripts that were written for those. */
#include "dbf/output/output.h"
#include "lib/render.h"

/* A call to stdio costs a good part of what a line does. */
#define BATCH_SIZE 65536

static void s390dbf_flush(struct output *output)
{
	struct dbf_buf *lines = &output->buf;

	if (!lines->size || lines->failed)
		return;
	if (output->terminal)
		output_lines(output, lines->data, lines->size, "");
	else
		fwrite(lines->data, 1, lines->size, output->out);
	lines->size = 0;
}

static void s390dbf_record(struct output *output,
			   const struct dbf_record *record)
{
	struct dbf_buf *lines = &output->buf;
	struct dbf_record changed;

	if (record->kind == DBF_RECORD_GAP) {
		s390dbf_flush(output);
		output_warn_gap(output, record);
		lines->size = 0;
		return;
	}
	if (output->boot_clock || record->log->kernel) {
		changed = *record;
		record = &changed;
	}
	/* The column has no sign. */
	if (output->boot_clock)
		changed.time = record->printk_time < 0 ? 0 :
							 record->printk_time;
	if (record->log->kernel) {
		changed.caller = 0;
		changed.symbol = "printk";
	}
	dbf_add_view_lines(lines, record);
	if (lines->size >= BATCH_SIZE)
		s390dbf_flush(output);
}

const struct format s390dbf_format = {
	.name = "s390dbf",
	.record = s390dbf_record,
	.flush = s390dbf_flush,
};
