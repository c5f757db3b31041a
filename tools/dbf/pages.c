// SPDX-License-Identifier: GPL-2.0-or-later
/* `dbf pages`: the size of a log. */
#include "dbf/control.h"

static const char help[] =
	"Usage: dbf pages [OPTION...] LOG-GLOB [N [--discard]]\n"
	"Print how many pages each ring of the matching logs has, or resize them on this\n"
	"system. The newest entries are kept, unless --discard is given.\n"
	"\n" CLI_SOURCE_HELP
	"  --discard         drop the entries at a resize\n"
	"\n"
	"Examples:\n"
	"  dbf pages '*'\n"
	"  dbf pages cio_trace 64\n";

/* s390dbf has no "keep": it keeps what it can, whether asked to or not. */
static int set_pages(const struct control *control, const struct dbf_log *log,
		     struct dbf_error *err)
{
	const char *dir = dbf_log_state(log)->dir;
	bool native = dbf_live_is_native(log);
	char pages[16], request[24];

	snprintf(pages, sizeof(pages), "%d", control->value);
	snprintf(request, sizeof(request), "%s%s", pages,
		 native || control->discard ? "" : " keep");
	if (control_write(dir, "pages", request, err) ||
	    control_check(dir, "pages", pages, err))
		return -1;
	return native && control->discard ?
		       control_write(dir, "flush", "-", err) :
		       0;
}

static int get_pages(const struct dbf_log *log)
{
	return log->pages;
}

int cmd_pages(int argc, char **argv)
{
	struct control control = { .current = get_pages };

	control_parse(&control, argc, argv, help, true);
	if (control.discard && !control.text)
		return cli_usage(argv[0], "--discard needs a number of pages");
	if (control.text) {
		control.change = set_pages;
		control_number(&control, argv[0], INT32_MAX,
			       "a number of pages");
	}
	return control_run(&control);
}
