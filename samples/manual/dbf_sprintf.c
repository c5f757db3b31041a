// SPDX-License-Identifier: GPL-2.0
/* Messages, read in s390dbf/sample_sprintf/sprintf. */

#include <linux/dbf.h>
#include <linux/module.h>

static debug_info_t *log;

static int __init sample_init(void)
{
	/* One long for the format, and one for each of two arguments. */
	log = debug_register("sample_sprintf", 1, 4, 3 * sizeof(long));
	if (!log)
		return -ENOMEM;
	debug_register_view(log, &debug_sprintf_view);

	debug_sprintf_event(log, 2, "loaded at %s:%i\n", __FILE__, __LINE__);
	debug_sprintf_exception(log, 1, "the log is at %p\n", log);
	return 0;
}

static void __exit sample_exit(void)
{
	debug_unregister(log);
}

module_init(sample_init);
module_exit(sample_exit);

MODULE_DESCRIPTION("dbf sample: messages and the sprintf view");
MODULE_LICENSE("GPL");
