// SPDX-License-Identifier: GPL-2.0
/* Built-in code with static logs, which it writes before the allocator is up. */

#include <linux/dbf.h>
#include <linux/init.h>
#include <linux/slab.h>

#define FLOOD 5000

DEFINE_STATIC_DEBUG_INFO(story, "story", 1, 2, 32, &debug_sprintf_view);
DEFINE_STATIC_DEBUG_INFO(bytes, "bytes", 1, 1, 4, &debug_hex_ascii_view);
DEFINE_STATIC_DEBUG_INFO(flood, "flood", 32, 1, 16, &debug_sprintf_view);
DEFINE_STATIC_DEBUG_INFO(sooner, "sooner", 1, 1, 16, &debug_sprintf_view);
DEFINE_STATIC_DEBUG_INFO(refused, "refused", 1, 0, 16, &debug_sprintf_view);

static int __init before_allocator(char *word)
{
	char text[8];
	int i;

	debug_sprintf_event(&story, 1, "allocator %d\n", slab_is_available());
	strscpy(text, word, sizeof(text));
	debug_sprintf_event(&story, 2, "word %s\n", text);
	memzero_explicit(text, sizeof(text));
	debug_sprintf_event(&story, 5, "above the level\n");
	debug_set_level(&story, 5);
	debug_sprintf_exception(&story, 5, "exception at level %d\n",
				story.level);

	debug_text_event(&bytes, 1, "abcdefgh");
	debug_event(&bytes, 1, "", 0);
	debug_event(&bytes, 1, "negative", -1);

	for (i = 0; i < FLOOD; i++)
		debug_sprintf_event(&flood, 1, "%d\n", i);
	debug_sprintf_event(&sooner, 1, "early\n");
	debug_sprintf_event(&refused, 1, "early\n");
	return 0;
}
early_param("early_word", before_allocator);

static int __init before_dbf(void)
{
	debug_info_t *log = debug_register("too_soon", 1, 1, 8);
	char text[8];

	/* None of these has anything to work on yet. */
	debug_stop_all();
	debug_register_view(&story, &debug_hex_ascii_view);
	debug_unregister_view(&story, &debug_hex_ascii_view);
	debug_dump(&story, &debug_sprintf_view, text, sizeof(text), false);

	debug_sprintf_event(&story, 1, "a log before dbf starts: %d\n", !!log);
	return 0;
}
early_initcall(before_dbf);

static int __init before_registration(void)
{
	int err = debug_register_static(&sooner, 3, 2);

	debug_sprintf_event(&sooner, 1, "registered: %d\n", err);
	return 0;
}
postcore_initcall(before_registration);

static int __init after_registration(void)
{
	debug_unregister(&story);
	debug_sprintf_event(&story, 1, "registered\n");
	return 0;
}
late_initcall(after_registration);

/* By now, init memory is gone. */
static int after_boot(const char *text, const struct kernel_param *param)
{
	debug_sprintf_event(&story, 6, "level %d after boot\n", story.level);
	return debug_sprintf_event(&refused, 0, "late\n") ? -EINVAL : 0;
}
module_param_call(write, after_boot, NULL, NULL, 0200);
