// SPDX-License-Identifier: GPL-2.0
/* One logging call of any kind, as an event or as an exception. */
#include <linux/kernel.h>
#include <linux/slab.h>

#include "command.h"

struct call {
	debug_info_t *log;
	int level;
	bool exception;
};

#define LOG(call, prefix, ...)                                    \
	((call)->exception ?                                      \
		 !!prefix##_exception((call)->log, (call)->level, \
				      __VA_ARGS__) :              \
		 !!prefix##_event((call)->log, (call)->level, __VA_ARGS__))

/*
 * Each kind takes its argument, and returns whether an entry was written, or an
 * error. They are not inlined, so that a test knows the caller's name.
 */

/* raw [HEX] */
static noinline int log_raw(const struct call *call, struct command *cmd)
{
	char *hex = take_rest(cmd);
	int length = strlen(hex) / 2;

	if (hex2bin(hex, hex, length))
		return -EINVAL;
	return LOG(call, debug, hex, length);
}

static void fill_with_letters(char *data, int length)
{
	int i;

	for (i = 0; i < length; i++)
		data[i] = 'a' + i % 26;
}

/* length N: that many letters, a to z and round again; N may be negative */
static noinline int log_length(const struct call *call, struct command *cmd)
{
	int written, length = take_number(cmd);
	char *data;

	if (!well_formed(cmd))
		return -EINVAL;
	data = kvmalloc(max(length, 1), GFP_KERNEL);
	if (!data)
		return -ENOMEM;
	fill_with_letters(data, length);
	written = LOG(call, debug, data, length);
	kvfree(data);
	return written;
}

/* fixed N: the same, for the lengths that have a path of their own if constant */
static noinline int log_fixed(const struct call *call, struct command *cmd)
{
	int length = take_number(cmd);
	char data[128];

	fill_with_letters(data, sizeof(data));
#define TRY(fixed)           \
	if (length == fixed) \
	return LOG(call, debug, data, fixed)
	TRY(4);
	TRY(8);
	TRY(16);
	TRY(24);
	TRY(32);
	TRY(64);
#undef TRY
	return -EINVAL;
}

/* text [TEXT] */
static noinline int log_text(const struct call *call, struct command *cmd)
{
	const char *text = take_rest(cmd);

	return LOG(call, debug_text, text);
}

/* int N */
static noinline int log_int(const struct call *call, struct command *cmd)
{
	unsigned int number = take_number(cmd);

	return well_formed(cmd) ? LOG(call, debug_int, number) : -EINVAL;
}

/* long N */
static noinline int log_long(const struct call *call, struct command *cmd)
{
	unsigned long number = take_number(cmd);

	return well_formed(cmd) ? LOG(call, debug_long, number) : -EINVAL;
}

/* sprintf N: the message "number N" */
static noinline int log_sprintf(const struct call *call, struct command *cmd)
{
	int number = take_number(cmd);

	if (!well_formed(cmd))
		return -EINVAL;
	return LOG(call, debug_sprintf, "number %d\n", number);
}

/* string [TEXT]: the message TEXT, from memory that is wiped and freed */
static noinline int log_string(const struct call *call, struct command *cmd)
{
	char *text = kstrdup(take_rest(cmd), GFP_KERNEL);
	int written;

	if (!text)
		return -ENOMEM;
	written = LOG(call, debug_sprintf, "%s\n", text);
	kfree_sensitive(text);
	return written;
}

/* evaluated: a message; returns how often its argument was evaluated */
static noinline int log_evaluated(const struct call *call, struct command *cmd)
{
	int count = 0;

	(void)LOG(call, debug_sprintf, "evaluated %d\n", ++count);
	return count;
}

static const struct {
	const char *name;
	int (*log)(const struct call *call, struct command *cmd);
} kinds[] = {
	{ "raw", log_raw },	  { "length", log_length },
	{ "text", log_text },	  { "int", log_int },
	{ "long", log_long },	  { "sprintf", log_sprintf },
	{ "string", log_string }, { "evaluated", log_evaluated },
	{ "fixed", log_fixed },
};

static int log_one(struct command *cmd, bool exception)
{
	struct call call = { .exception = exception };
	int result = -EINVAL;
	const char *kind;
	size_t i;

	call.log = take_log(cmd);
	call.level = take_number(cmd);
	kind = take_word(cmd);
	for (i = 0; i < ARRAY_SIZE(kinds) && !cmd->bad; i++)
		if (!strcmp(kind, kinds[i].name))
			result = kinds[i].log(&call, cmd);
	if (result < 0)
		return result;
	reply("%d\n", result);
	return 0;
}

int do_event(struct command *cmd)
{
	return log_one(cmd, false);
}

int do_exception(struct command *cmd)
{
	return log_one(cmd, true);
}
