// SPDX-License-Identifier: GPL-2.0
/* Random formats and arguments, logged and rendered, against snprintf(). */

#include <linux/seq_buf.h>

#include "fixture.h"

#define FORMATS 1500
#define MAX_CONVERSIONS 4
#define MAX_WORDS (3 * MAX_CONVERSIONS)
#define STRINGS 16
#define STRING_SIZE 40

/* All ABIs pass an int as they pass a long, so one call fits all formats. */
#define WORDS(w) \
	w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11]

struct generator {
	struct rnd_state random;
	struct seq_buf formats; /* each at an address of its own */
	unsigned long words[MAX_WORDS];
	unsigned int nr_words;
	char variables[STRINGS][STRING_SIZE];
	struct {
		char strings[STRINGS][STRING_SIZE];
		char formats[FORMATS * 64];
	} rodata;
};

static char one_of(struct generator *g, const char *letters)
{
	return letters[below(&g->random, strlen(letters))];
}

/* Mostly the values next to a power of two, where conversions go wrong. */
static unsigned long random_word(struct generator *g)
{
	unsigned long word;

	if (below(&g->random, 3)) {
		word = BIT(below(&g->random, BITS_PER_LONG));
		word -= below(&g->random, 2);
		return below(&g->random, 3) ? word : -word;
	}
	prandom_bytes_state(&g->random, &word, sizeof(word));
	return word;
}

static unsigned long random_string(struct generator *g)
{
	unsigned int which = below(&g->random, STRINGS);

	switch (below(&g->random, 10)) {
	case 0:
		return which % 3 - 1L; /* an error, NULL, or next to it */
	case 1 ... 4:
		return (unsigned long)g->rodata.strings[which];
	default:
		return (unsigned long)g->variables[which];
	}
}

static void add_text(struct generator *g)
{
	while (below(&g->random, 2)) {
		char letter = one_of(g, " ,:%\n\\\xd7");

		seq_buf_putc(&g->formats, letter);
		if (letter == '%')
			seq_buf_putc(&g->formats, '%');
	}
}

static void add_width_or_precision(struct generator *g)
{
	switch (below(&g->random, 4)) {
	case 0:
		seq_buf_putc(&g->formats, '*');
		g->words[g->nr_words++] = (long)below(&g->random, 50) - 25;
		break;
	case 1:
		seq_buf_printf(&g->formats, "%u", below(&g->random, 25));
		break;
	}
}

static void add_conversion(struct generator *g)
{
	static const char *const sizes[] = { "",  "",	"",  "hh", "h",
					     "l", "ll", "L", "z",  "t" };
	char type = one_of(g, "dddiuuoxXcssspP");

	seq_buf_putc(&g->formats, '%');
	while (!below(&g->random, 3))
		seq_buf_putc(&g->formats, one_of(g, "-+ #0"));
	add_width_or_precision(g);
	if (!below(&g->random, 3)) {
		seq_buf_putc(&g->formats, '.');
		add_width_or_precision(g);
	}
	if (strchr("diuoxX", type))
		seq_buf_puts(&g->formats,
			     sizes[below(&g->random, ARRAY_SIZE(sizes))]);
	if (type == 'P')
		seq_buf_puts(&g->formats, "px");
	else
		seq_buf_putc(&g->formats, type);
	g->words[g->nr_words++] = type == 's' ? random_string(g) :
						random_word(g);
}

static const char *next_format(struct generator *g)
{
	const char *format = g->formats.buffer + g->formats.len;
	unsigned int count = below(&g->random, MAX_CONVERSIONS + 1);

	g->nr_words = 0;
	add_text(g);
	while (count--) {
		add_conversion(g);
		add_text(g);
	}
	seq_buf_putc(&g->formats, '\0');
	return format;
}

static void fill_strings(struct generator *g, char strings[][STRING_SIZE])
{
	unsigned int i, length;

	for (i = 0; i < STRINGS; i++) {
		length = i ? below(&g->random, STRING_SIZE) : 0;
		strings[i][length] = '\0';
		while (length--)
			strings[i][length] = one_of(g, "abcds% \n\xff");
	}
}

static void any_format_prints_as_in_snprintf(struct kunit *test)
{
	struct taken_message *message = fixture_alloc(test, sizeof(*message));
	struct generator *g = fixture_alloc(test, sizeof(*g));
	struct module *owner =
		fixture_module(test, &g->rodata, sizeof(g->rodata));
	struct dbf_live_log *logs[] = { fixture_log(test, 1, 1, 5),
					fixture_log(test, 1, 1,
						    3 * sizeof(long)),
					fixture_log(test, 1, 1, 128) };
	char *expected = fixture_alloc(test, PAGE_SIZE);
	unsigned int i, length, deferred = 0;
	const char *format;

	if (sizeof(long) < sizeof(long long))
		kunit_skip(test, "the arguments are made of 64-bit words");
	fixture_seed(test, &g->random);
	seq_buf_init(&g->formats, g->rodata.formats, sizeof(g->rodata.formats));
	fill_strings(g, g->rodata.strings);
	fill_strings(g, g->variables);

	/* Each format twice: its first use takes another way than the rest. */
	for (i = 0; i < 2 * FORMATS; i++) {
		struct dbf_live_log *log =
			logs[below(&g->random, ARRAY_SIZE(logs))];

		if (i % 2 == 0)
			format = next_format(g);
		KUNIT_ASSERT_FALSE(test, seq_buf_has_overflowed(&g->formats));
		length = snprintf(expected, PAGE_SIZE, format, WORDS(g->words));
		dbf_message(&log->info, DBF_TAG(owner, 0, DBF_TAG_EVENT),
			    format, WORDS(g->words));
		fill_strings(g, g->variables);

		fixture_take_message(test, log, message);
		KUNIT_ASSERT_MEMEQ_MSG(test, message->text, expected,
				       length + 1, "format \"%s\"", format);
		KUNIT_ASSERT_EQ(test, message->length, length);
		deferred += !message->was_rendered_at_the_call;
	}
	/* Otherwise this would compare snprintf() with itself. */
	KUNIT_EXPECT_GT(test, deferred, 2 * FORMATS * 99 / 100);
}

static struct kunit_case cases[] = {
	KUNIT_CASE_SLOW(any_format_prints_as_in_snprintf),
	{},
};

static struct kunit_suite suite = {
	.name = "dbf_message_random",
	.init = fixture_start,
	.test_cases = cases,
};
kunit_test_suite(suite);
