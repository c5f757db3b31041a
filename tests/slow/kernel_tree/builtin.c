// SPDX-License-Identifier: GPL-2.0
/* A built-in driver with ordinary logs. */

#include <linux/dbf.h>
#include <linux/init.h>

#define LONG_TEXT "a text that is much longer than the sixteen bytes of a slot"

static const char init_text[] __initconst = "freed with init memory";
static char sealed_text[] __ro_after_init = "first";

#define TIMES_4(x) x x x x
#define TIMES_64(x) TIMES_4(TIMES_4(TIMES_4(x)))
#define TIMES_3072(x) TIMES_64(TIMES_4(TIMES_4(x x x)))

static debug_info_t *__init create(const char *name, int pages)
{
	debug_info_t *log = debug_register(name, pages, 1, 2 * sizeof(long));

	debug_register_view(log, &debug_sprintf_view);
	return log;
}

/* Each takes one slot only if it is known for a constant. */
static void __init log_constants(debug_info_t *log)
{
	int i;

	for (i = 0; i < 2; i++) {
		debug_sprintf_event(log, 1, LONG_TEXT " %d\n", i);
		debug_sprintf_event(log, 1, "%s\n", LONG_TEXT);
	}
}

static void __init log_changing_texts(debug_info_t *log)
{
	debug_sprintf_event(log, 1, "%s\n", init_text);
	debug_sprintf_event(log, 1, "%s\n", sealed_text);
	strscpy(sealed_text, "then", sizeof(sealed_text));
	debug_sprintf_event(log, 1, "%s\n", sealed_text);
}

/* More call sites than the dictionary keeps room for, before it can grow. */
static void __init log_from_many_sites(debug_info_t *log)
{
#if DBF_ENABLED
	if (!log)
		return;
	local_irq_disable();
	TIMES_3072(dbf_return(dbf_message_0(log, 1, "site\n"));)
	local_irq_enable();
#endif
}

static int __init start(void)
{
	log_constants(create("constants", 1));
	log_changing_texts(create("changing", 1));
	log_from_many_sites(create("sites", 32));
	return 0;
}
postcore_initcall(start);
