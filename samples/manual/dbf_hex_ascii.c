// SPDX-License-Identifier: GPL-2.0
/* Raw entries, read in s390dbf/sample_hex_ascii/hex_ascii. */

#include <linux/dbf.h>
#include <linux/module.h>

static debug_info_t *log;

static int __init sample_init(void)
{
	static const u8 status[] = { 0x07, 0xea, 0x4a, 0x90 };

	/* Four areas of one page, with four bytes of data in each entry. */
	log = debug_register("sample_hex_ascii", 1, 4, 4);
	if (!log)
		return -ENOMEM;
	debug_register_view(log, &debug_hex_ascii_view);

	debug_text_event(log, 3, "init");
	/* This saves what area 0 holds: the next entry goes to area 1. */
	debug_int_exception(log, 1, 4711);
	debug_event(log, 3, status, sizeof(status));
	return 0;
}

static void __exit sample_exit(void)
{
	debug_unregister(log);
}

module_init(sample_init);
module_exit(sample_exit);

MODULE_DESCRIPTION("dbf sample: raw entries and the hex_ascii view");
MODULE_LICENSE("GPL");
