// SPDX-License-Identifier: GPL-2.0-or-later
/* The lines of the views, for scripts that were written for those. */
#include "dbf/output/output.h"
#include "lib/model/render.h"

static void s390dbf_record(struct output *output,
			   const struct dbf_record *record)
{
	struct dbf_buf *lines = &output->buf;
	struct dbf_record changed;

	if (record->kind == DBF_RECORD_GAP) {
		output_warn(output, record);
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
		if (changed.level == DBF_NO_LEVEL)
			changed.level = 0;
	}
	lines->size = 0;
	dbf_add_view_lines(lines, record);
	if (lines->failed)
		return;
	if (output->terminal)
		output_lines(output, lines->data, lines->size, "");
	else
		fwrite(lines->data, 1, lines->size, output->out);
}

const struct format s390dbf_format = {
	.name = "s390dbf",
	.record = s390dbf_record,
	.incident = output_warn,
};
