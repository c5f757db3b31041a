// SPDX-License-Identifier: GPL-2.0
/* Adds views with sized callbacks to a log of dbf_test (share=LOG). */
#define DBF_SIZED_VIEWS

#include <linux/module.h>

#include "dbf_test.h"

static char *share = "";
module_param(share, charp, 0);
MODULE_PARM_DESC(share, "The handle of a log of dbf_test");

static debug_info_t *shared_log;

/* Writes to the last byte that it was promised, for KASAN to check. */
static int sized_prolog(debug_info_t *id, struct debug_view *view, char *out,
			size_t size)
{
	out[size - 1] = '\0';
	return scnprintf(out, size, "%s of %s\n", view->name, id->name);
}

static int sized_header(debug_info_t *id, struct debug_view *view, int area,
			debug_entry_t *entry, char *out, size_t size)
{
	out[size - 1] = '\0';
	return scnprintf(out, size, "<%d %d>", area, (int)entry->level);
}

static int sized_format(debug_info_t *id, struct debug_view *view, char *out,
			size_t size, const char *in)
{
	out[size - 1] = '\0';
	return scnprintf(out, size, "value=%d\n", *(const int *)in);
}

/* Prints as many bytes as the int says, and returns what it wanted to print. */
static int sized_wide(debug_info_t *id, struct debug_view *view, char *out,
		      size_t size, const char *in)
{
	return snprintf(out, size, "%*d\n", *(const int *)in - 1, 7);
}

static struct debug_view views[] = {
	{ "sized", sized_prolog, sized_header, sized_format, NULL, NULL },
	{ "sized_text", NULL, debug_dflt_header_fn, debug_sprintf_format_fn,
	  NULL, NULL },
	{ "sized_wide", NULL, NULL, sized_wide, NULL, NULL },
};

static void remove_views(size_t count)
{
	while (count--)
		debug_unregister_view(shared_log, &views[count]);
}

static int __init sized_init(void)
{
	size_t i;

	shared_log = dbf_test_find_log(share);
	if (!shared_log)
		return -ENOENT;
	for (i = 0; i < ARRAY_SIZE(views); i++) {
		if (debug_register_view(shared_log, &views[i])) {
			remove_views(i);
			return -ENOSPC;
		}
	}
	return 0;
}
module_init(sized_init);

static void __exit sized_exit(void)
{
	remove_views(ARRAY_SIZE(views));
}
module_exit(sized_exit);

MODULE_DESCRIPTION("A client of dbf with sized view callbacks");
MODULE_LICENSE("GPL");
