// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf flush`: emptying logs. */
#include "dbf/control.h"

#define ALL_AREAS (-1)

static const char help[] = "Usage: dbf flush LOG-GLOB [AREA]\n"
			   "Empty the matching logs, or one area of each.\n"
			   "\n"
			   "Examples:\n"
			   "  dbf flush '*'\n"
			   "  dbf flush cio_trace 2\n";

/* Writers may have gone on, so only an entry from before shows a failure. */
static int check_emptied(const struct dbf_log *log, int area,
			 struct dbf_names *before)
{
	const struct dbf_log_state *state = dbf_log_state(log);

	dbf_log_unload(log);
	if (dbf_load_log(state->source, log, &cli_err))
		return cli_error(&cli_err);
	dbf_for_each_entry(entry, &state->store)
		if (dbf_entry_is_timed(entry) &&
		    (area == ALL_AREAS || entry->area == area) &&
		    dbf_store_take_key(before, entry))
			return cli_fail(
				"%s: the kernel did not take the flush: area %u still has its entries",
				log->name, entry->area);
	return 0;
}

static int flush_log(const struct dbf_log *log, int area)
{
	const struct dbf_log_state *state = dbf_log_state(log);
	const char *request = area == ALL_AREAS ? "-" : xasprintf("%d", area);
	struct dbf_names before = { 0 };
	int status;

	if (log->areas > 0 && area >= log->areas)
		return cli_fail("%s: no area %d (it has areas 0 to %d)",
				log->name, area, log->areas - 1);
	if (area > 9 && !dbf_live_switches(log))
		return cli_fail(
			"%s: s390dbf reads one digit, and would not empty area %d but another (flush the whole log)",
			log->name, area);
	if (dbf_load_log(state->source, log, &cli_err))
		return cli_error(&cli_err);
	dbf_store_remember(&state->store, &before, state->source->error);
	cli_check(!dbf_take_error(state->source, &cli_err));
	status = control_write(state->dir, "flush", request) ||
		 check_emptied(log, area, &before);
	dbf_names_free(&before);
	dbf_log_unload(log);
	return status;
}

int cmd_flush(int argc, char **argv)
{
	const char *text = control_parse(argc, argv, NULL, help);
	int area = ALL_AREAS;

	if (text && strcmp(text, "-") != 0)
		area = control_number(text, DBF_MAX_AREAS - 1,
				      "the number of an area");
	return control_each(argv[optind], false, flush_log, area);
}
