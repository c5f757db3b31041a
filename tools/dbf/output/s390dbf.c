// SPDX-License-Identifier: GPL-2.0-or-later
/* The lines of the views, for scripts that were written for those. */
#include "dbf/output/output.h"

static void s390dbf_record(const struct dbf_record *record)
{
	static struct dbf_buf lines;
	struct dbf_record shown = *record;

	if (record->kind == DBF_RECORD_GAP || record->incident) {
		output_warn(record);
		return;
	}
	/* The column has no sign. */
	if (output.boot_clock)
		shown.time = record->printk_time < 0 ? 0 : record->printk_time;
	if (record->log->kernel) {
		shown.caller = 0;
		shown.symbol = "printk";
	}
	lines.size = 0;
	dbf_add_view_lines(&lines, &shown);
	output_lines(xchecked(lines.failed ? NULL : lines.data), lines.size,
		     "");
}

const struct format s390dbf_format = { .record = s390dbf_record };
