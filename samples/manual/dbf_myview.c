// SPDX-License-Identifier: GPL-2.0
/* A view of the driver's own, read in s390dbf/sample_myview/myview. */

#define DBF_SIZED_VIEWS
#include <linux/dbf.h>
#include <linux/module.h>

static debug_info_t *log;

/* The driver logs only a number; the words cost nothing until they are read. */
static int format_code(debug_info_t *id, struct debug_view *view, char *out_buf,
		       size_t out_buf_size, const char *in_buf)
{
	static const char *const meanings[] = {
		"all is well",	     "link is down",	 "queue is full",
		"request timed out", "device was reset",
	};
	unsigned int code;

	memcpy(&code, in_buf, sizeof(code));
	if (code < ARRAY_SIZE(meanings))
		return scnprintf(out_buf, out_buf_size, "%s\n", meanings[code]);
	return scnprintf(out_buf, out_buf_size, "data: %08x\n", code);
}

static struct debug_view myview = {
	.name = "myview",
	.header_proc = debug_dflt_header_fn,
	.format_proc = format_code,
};

static int __init sample_init(void)
{
	unsigned int code;

	log = debug_register("sample_myview", 1, 4, sizeof(code));
	if (!log)
		return -ENOMEM;
	debug_register_view(log, &myview);

	for (code = 0; code < 10; code++)
		debug_int_event(log, 1, code);
	return 0;
}

static void __exit sample_exit(void)
{
	debug_unregister(log);
}

module_init(sample_init);
module_exit(sample_exit);

MODULE_DESCRIPTION("dbf sample: a custom view");
MODULE_LICENSE("GPL");
