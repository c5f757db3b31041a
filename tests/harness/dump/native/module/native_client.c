// SPDX-License-Identifier: GPL-2.0
/* A driver that logs synthetic entries to the built-in s390dbf of an s390x kernel. */
#include <linux/module.h>
#include <asm/debug.h>

#ifdef _LINUX_DBF_H
#error "this must be the kernel's own asm/debug.h"
#endif

static debug_info_t *make_log(const char *name, int pages, int areas, int size,
			      struct debug_view *view)
{
	debug_info_t *log = debug_register(name, pages, areas, size);

	debug_register_view(log, view);
	return log;
}

/* Not among the init functions, whose names are freed with them. */
static noinline void fill_logs(void)
{
	debug_info_t *log;

	log = make_log("client_areas", 2, 3, 16, &debug_sprintf_view);
	for (int i = 1; i <= 300; i++)
		debug_sprintf_event(log, 1, "number %d\n", i);
	debug_sprintf_exception(log, 0, "number %d\n", 301);
	debug_sprintf_event(log, 3, "number %d\n", 302);

	log = make_log("client_formats", 1, 1, 40, &debug_sprintf_view);
	debug_sprintf_event(log, 1, "%s [%-6s] [%.2s] %s\n", __func__, "ab",
			    "cdef", (char *)NULL);
	debug_sprintf_event(log, 1, "%d %lu %#06x %hhd\n", -1, ULONG_MAX, 171,
			    0x180);
	debug_sprintf_event(log, 1, "%c [%*d] 100%%\n", 'x', 4, 2);
	debug_sprintf_event(log, 1, "no room %d %d %d %d %d\n", 1, 2, 3, 4, 5);
	debug_sprintf_event(log, 1, "%px %ps %pS\n", (void *)0x1234, fill_logs,
			    (char *)schedule + 2);

	log = make_log("client_plain", 1, 1, 8, &debug_sprintf_view);
	debug_sprintf_event(log, 2, "not formatted: %d\n", 1);

	log = make_log("client_raw", 1, 1, 5, &debug_hex_ascii_view);
	debug_text_event(log, 2, "in three slots");
	debug_int_exception(log, 0, 0x41424344);
}

static int __init client_init(void)
{
	fill_logs();
	return 0;
}
module_init(client_init);

MODULE_DESCRIPTION("Entries for the built-in s390dbf");
MODULE_LICENSE("GPL");
