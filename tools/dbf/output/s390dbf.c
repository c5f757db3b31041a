// SPDX-License-Identifier: GPL-2.0-or-later
/* The lines of the views, for scripts that were written for those. */
#include "output.h"
#include "render.h"

static void s390dbf_record(struct output *output,
			   const struct dbf_record *record)
{
	struct dbf_buf *lines = &output->buf;
	struct dbf_record shifted;

	if (record->kind == DBF_RECORD_GAP) {
		output_warn_gap(output, record);
		return;
	}
	if (output->boot_clock) {
		shifted = *record;
		/* The column has no sign. */
		shifted.time = record->time < output->boot_time ?
				       0 :
				       (int64_t)((uint64_t)record->time -
						 (uint64_t)output->boot_time);
		record = &shifted;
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
};
