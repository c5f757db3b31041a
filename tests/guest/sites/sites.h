/* SPDX-License-Identifier: GPL-2.0 */
/* A driver that logs once from each of its many call sites, when it is loaded. */
#include <linux/dbf.h>
#include <linux/module.h>

#define TIMES_10(x, n)                                                  \
	x(n##0) x(n##1) x(n##2) x(n##3) x(n##4) x(n##5) x(n##6) x(n##7) \
		x(n##8) x(n##9)
/* The same again, since a macro cannot expand within itself. */
/* clang-format off */
#define CALLS_10(n) \
	CALL(n##0) CALL(n##1) CALL(n##2) CALL(n##3) CALL(n##4) \
	CALL(n##5) CALL(n##6) CALL(n##7) CALL(n##8) CALL(n##9)
/* clang-format on */

#define CALL(n) \
	debug_sprintf_event(log, 1, "this is call site number " #n "\n");
#define DEFINE_100_SITES(n)                               \
	static noinline void sites_##n(debug_info_t *log) \
	{                                                 \
		TIMES_10(CALLS_10, n)                     \
	}
#define CALL_100_SITES(n) sites_##n(log);

FOR_EACH_100(DEFINE_100_SITES)

static debug_info_t *log;

static int __init sites_init(void)
{
	log = debug_register("sites", 64, 1, sizeof(long));
	if (!log)
		return -ENOMEM;
	/* No work item can help out: a request for one is an interrupt. */
	local_irq_disable();
	FOR_EACH_100(CALL_100_SITES)
	local_irq_enable();
	return 0;
}
module_init(sites_init);

static void __exit sites_exit(void)
{
	debug_unregister(log);
}
module_exit(sites_exit);

MODULE_DESCRIPTION("Logs from many call sites");
MODULE_LICENSE("GPL");
