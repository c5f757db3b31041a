// SPDX-License-Identifier: GPL-2.0
/*
 * Groups of debug_sprintf_event() calls of level 1. The reply is what the
 * kernel's snprintf() made of the same arguments, which is what to expect.
 */
#include <linux/slab.h>
#include <linux/string.h>

#include "command.h"

#define MESSAGE(log, ...)                                 \
	do {                                              \
		debug_sprintf_event(log, 1, __VA_ARGS__); \
		reply(__VA_ARGS__);                       \
	} while (0)

static void log_integers(debug_info_t *log)
{
	MESSAGE(log, "no arguments, 100%%\n");
	MESSAGE(log, "%d %i %u\n", INT_MIN, -1, UINT_MAX);
	MESSAGE(log, "%x %X %#x %o %#o\n", 0xbeefU, 0xbeefU, 255U, 8U, 8U);
	MESSAGE(log, "%hhd %hhu %hd %hu\n", -128, 255, -32768, 65535);
	MESSAGE(log, "%ld %lu %lx\n", LONG_MIN, ULONG_MAX, ULONG_MAX);
	MESSAGE(log, "%zu %zd %td\n", SIZE_MAX, (ssize_t)-2, (ptrdiff_t)-3);
	MESSAGE(log, "[%5d] [%-5d] [%05d] [%+d] [% d] [%.3d]\n", 1, 2, -3, 4, 5,
		6);
	MESSAGE(log, "[%c] [%3c] [%-3c]\n", 'a', 'b', 'c');
}

static void log_64bit(debug_info_t *log)
{
	MESSAGE(log, "%lld %llu\n", LLONG_MIN, ULLONG_MAX);
	MESSAGE(log, "%d %llx %d %llx\n", 1, 0x0123456789abcdefULL, 2,
		0xfedcba9876543210ULL);
}

static void log_stars(debug_info_t *log)
{
	MESSAGE(log, "[%*d] [%*d] [%.*d]\n", 6, 1, -6, 2, 4, 3);
	MESSAGE(log, "[%*.*s] %d\n", 8, 3, "constant", 4);
}

static void log_many(debug_info_t *log)
{
	MESSAGE(log, "%d %d %d %d %d %d %d %d %d %d %d %d %d %d\n", 1, 2, 3, 4,
		5, 6, 7, 8, 9, 10, 11, 12, 13, 14);
}

static void log_constant(debug_info_t *log)
{
	MESSAGE(log, "%s: %s\n", __func__,
		"a constant string that is far longer than a slot");
}

static void log_strings(debug_info_t *log)
{
	char unterminated[4] = { 'w', 'x', 'y', 'z' };
	char first[] = "first", second[] = "second", empty[] = "";
	const char *null = NULL;

	OPTIMIZER_HIDE_VAR(null);
	MESSAGE(log, "%s %d %s %s\n", first, 7, "constant", second);
	MESSAGE(log, "[%8s] [%-8s] [%.2s] [%s]\n", first, first, first, empty);
	MESSAGE(log, "[%.4s] [%.*s]\n", unterminated, 3, unterminated);
	MESSAGE(log, "%s\n", null);
	memzero_explicit(first, sizeof(first));
	memzero_explicit(second, sizeof(second));
}

/* Writable data of the module keeps its address, but is not constant. */
static void log_changing(debug_info_t *log)
{
	static char state[8];

	strscpy(state, "before", sizeof(state));
	MESSAGE(log, "state %s\n", state);
	strscpy(state, "after", sizeof(state));
	MESSAGE(log, "state %s\n", state);
	memzero_explicit(state, sizeof(state));
}

static void log_extensions(debug_info_t *log)
{
	u8 bytes[] = { 192, 0, 2, 1, 0xab, 0xcd };
	dma_addr_t address = 0x12345678;

	MESSAGE(log, "dma %pad\n", &address);
	MESSAGE(log, "ip %pI4 mac %pM\n", bytes, bytes);
	MESSAGE(log, "bytes %*ph, then %d\n", (int)sizeof(bytes), bytes, 9);
	MESSAGE(log, "%ps\n", log_extensions);
	memzero_explicit(bytes, sizeof(bytes));
	memzero_explicit(&address, sizeof(address));
}

static __printf(2, 3) void wrap(debug_info_t *log, const char *fmt, ...)
{
	struct va_format inner = { .fmt = fmt };
	char outer[] = "outer";
	va_list args;

	va_start(args, fmt);
	inner.va = &args;
	MESSAGE(log, "%s <%pV> %llx %s\n", outer, &inner, 1ULL << 40, outer);
	va_end(args);
}

static void log_nested(debug_info_t *log)
{
	char format[] = "%d %llx %s %*pI4", text[] = "inner";

	wrap(log, "no arguments");
	wrap(log, "%d %llx %s %s %pM", 1, -2ULL, text, "constant", text);
	wrap(log, format, 1, -2ULL, text, 20, text);
}

static void log_pointer(debug_info_t *log)
{
	MESSAGE(log, "%p %px\n", (void *)0x12345678, (void *)0x12345678);
}

/* Two formats at one address, neither of which lasts. */
static void log_variable_format(debug_info_t *log)
{
	char format[16];

	strscpy(format, "decimal %d\n", sizeof(format));
	MESSAGE(log, format, 17);
	strscpy(format, "hex %x\n", sizeof(format));
	MESSAGE(log, format, 17);
	memzero_explicit(format, sizeof(format));
}

static void log_no_newline(debug_info_t *log)
{
	MESSAGE(log, "no newline %d", 1);
	reply("\n");
	MESSAGE(log, "two\nlines %d", 2);
	reply("\n");
}

static void log_wide(debug_info_t *log)
{
	MESSAGE(log, "%3000d\n", 7);
}

static void log_too_wide(debug_info_t *log)
{
	MESSAGE(log, "%70000d\n", 7);
}

static const struct {
	const char *name;
	void (*log)(debug_info_t *log);
} groups[] = {
	{ "integers", log_integers },
	{ "64bit", log_64bit },
	{ "stars", log_stars },
	{ "many", log_many },
	{ "constant", log_constant },
	{ "strings", log_strings },
	{ "changing", log_changing },
	{ "extensions", log_extensions },
	{ "nested", log_nested },
	{ "pointer", log_pointer },
	{ "variable_format", log_variable_format },
	{ "no_newline", log_no_newline },
	{ "wide", log_wide },
	{ "too_wide", log_too_wide },
};

int do_message(struct command *cmd)
{
	debug_info_t *log = take_log(cmd);
	const char *name = take_word(cmd);
	size_t i;

	for (i = 0; i < ARRAY_SIZE(groups) && well_formed(cmd); i++) {
		if (!strcmp(name, groups[i].name)) {
			groups[i].log(log);
			return 0;
		}
	}
	return -EINVAL;
}
