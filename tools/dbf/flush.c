// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf flush`: emptying logs. */
#include <uapi/dbf_format.h>

#include "dbf/control.h"

#define ALL_AREAS (-1)

static const char help[] = "Usage: dbf flush LOG-GLOB [AREA]\n"
			   "Empty the matching logs, or one area of each.\n"
			   "\n"
			   "Examples:\n"
			   "  dbf flush '*'\n"
			   "  dbf flush cio_trace 2\n";

static int check_area(const struct dbf_log *log, int area,
		      struct dbf_error *err)
{
	if (log->areas > 0 && area >= log->areas)
		return dbf_fail(err, "%s: no area %d (it has areas 0 to %d)",
				log->name, area, log->areas - 1);
	if (area > 9 && dbf_live_is_native(log))
		return dbf_fail(
			err,
			"%s: s390dbf reads one digit, and would not empty area %d but another (flush the whole log)",
			log->name, area);
	return 0;
}

/* Writers may have gone on, so only an entry from before shows a failure. */
static int check_emptied(const struct dbf_log *log, int area,
			 struct dbf_names *before, struct dbf_error *err)
{
	const struct dbf_log_state *state = dbf_log_state(log);
	const struct dbf_entry *entry;

	dbf_log_unload(log);
	if (dbf_load_log(state->source, log, err))
		return -1;
	entry = dbf_store_at(&state->store, 0);
	for (; entry; entry = dbf_store_next(&state->store, entry))
		if (dbf_entry_is_timed(entry) &&
		    (area == ALL_AREAS || entry->area == area) &&
		    dbf_store_take_key(before, entry))
			return dbf_fail(
				err,
				"%s: the kernel did not take the flush: area %u still has its entries",
				log->name, entry->area);
	return 0;
}

static int flush_log(const struct control *control, const struct dbf_log *log,
		     struct dbf_error *err)
{
	const struct dbf_log_state *state = dbf_log_state(log);
	struct dbf_names before = { 0 };
	char request[16] = "-";
	int ret;

	if (control->value != ALL_AREAS)
		snprintf(request, sizeof(request), "%d", control->value);
	ret = check_area(log, control->value, err) ||
	      dbf_load_log(state->source, log, err) ||
	      dbf_store_remember(&state->store, &before, err) ||
	      control_write(state->dir, "flush", request, err) ||
	      check_emptied(log, control->value, &before, err);
	dbf_names_free(&before);
	dbf_log_unload(log);
	return -ret;
}

int cmd_flush(int argc, char **argv)
{
	struct control control = { .change = flush_log, .value = ALL_AREAS };

	control_parse(&control, argc, argv, help, false);
	if (control.text && strcmp(control.text, "-") != 0)
		control_number(&control, argv[0], DBF_MAX_AREAS - 1,
			       "the number of an area");
	return control_run(&control);
}
