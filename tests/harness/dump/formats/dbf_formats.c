// SPDX-License-Identifier: GPL-2.0
/*
 * Logs a table of formats and arguments, and then seeded random ones, to the log
 * "formats". The file dbf_formats in debugfs holds what the kernel's snprintf()
 * made of each: what the sprintf view and libdbf both have to print.
 */
#include <linux/dbf.h>
#include <linux/debugfs.h>
#include <linux/delay.h>
#include <linux/err.h>
#include <linux/mm.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#define EXPECTED_SIZE SZ_1M
#define BUF_SIZE 24
/* Enough for the longest case, on average. */
#define BYTES_A_CASE 200
#define TABLE_CASES 50

static unsigned int random_cases = UINT_MAX;
module_param(random_cases, uint, 0444);
MODULE_PARM_DESC(random_cases, "at most so many random formats");

static debug_info_t *log;
static struct debugfs_blob_wrapper expected;
static struct dentry *file;
static char writable[] = "writable text";

#define CASE(...)                                                         \
	do {                                                              \
		debug_sprintf_event(log, 1, __VA_ARGS__);                 \
		expected.size += scnprintf(expected.data + expected.size, \
					   EXPECTED_SIZE - expected.size, \
					   __VA_ARGS__);                  \
	} while (0)

static void log_integers(void)
{
	CASE("plain, 100%%\n");
	CASE("int %d %i %d %u\n", INT_MIN, -1, INT_MAX, UINT_MAX);
	CASE("edges %d %u %d %u %d\n", 0, 9, 10, 99999999, 100000000);
	CASE("char %hhd %hhu %hhx\n", 0x180, 0x1ff, -1);
	CASE("short %hd %hu %hx\n", 0x18000, 0x1ffff, -1);
	CASE("long %ld %lu %lx\n", LONG_MIN, ULONG_MAX, -2L);
	CASE("wide %d %lld %d %Lu %llo\n", 1, LLONG_MIN, 2, ULLONG_MAX,
	     ULLONG_MAX);
	CASE("halves %llx %s\n", 0x0123456789abcdefULL, writable);
	CASE("size %zu %zd %zx\n", SIZE_MAX, (ssize_t)-2, SIZE_MAX);
	CASE("difference %td %tu %tx\n", (ptrdiff_t)-3, (ptrdiff_t)-3,
	     (ptrdiff_t)-3);
	CASE("bases %x %X %#x %#X %o %#o\n", 171, 171, 171, 171, 8, 8);
	CASE("signs [%+d] [% d] [%+ d] [%+u] [%+x]\n", 1, 1, 1, 1, 1);
	CASE("widths [%5d] [%-5d] [%05d] [%-05d] [%#06x]\n", -1, -1, -1, -1, 1);
	CASE("stars [%*d] [%*d] [%.*d] [%*.*x]\n", 4, 1, -4, 1, 3, 1, 6, 3, 1);
}

/* The C library prints each of these otherwise. */
static void log_differences(void)
{
	CASE("zero with a prefix %#x %#X %#o\n", 0, 0, 0);
	CASE("zero without digits [%.0d] [%.0x] [%.d]\n", 0, 0, 0);
	CASE("zeros and a precision [%08.3d]\n", 5);
	CASE("octal and a precision [%#.4o]\n", 8);
	CASE("bare precision [%.s]\n", "text");
	CASE("negative precision [%.*s] [%.*s]\n", -1, "text", -1, writable);
	CASE("pointers [%px] [%px] [%#px] [%20px] [%-12px]\n", NULL,
	     (void *)0xabc, (void *)0xabc, (void *)0xabc, (void *)0xabc);
	CASE("unhashed [%p] [%p]\n", NULL, ERR_PTR(-EIO));
	CASE("bad strings [%s] [%.3s] [%s] [%10s]\n", NULL, NULL, (char *)1,
	     (char *)ERR_PTR(-EIO));
}

static void log_text(void)
{
	CASE("characters [%c] [%3c] [%-3c] [%03c]\n", 'a', 'b', 'c', 'd');
	CASE("constant [%s] [%10s] [%-10s] [%.2s] [%s]\n", __func__, "right",
	     "left", "cut", "");
	CASE("copied [%s] [%15s] [%-15s] [%.2s] [%s]\n", writable, writable,
	     writable, writable, writable + 13);
	CASE("mixed %s %d %s %*.*s %llx %s\n", writable, 1, "constant", 7, 5,
	     writable, 1ULL << 40, writable + 9);
	CASE("not ASCII \xc3\xa4 %c%c\n", 0xc3, 0xb6);
}

static __printf(1, 2) void log_nested(const char *fmt, ...)
{
	struct va_format inner = { .fmt = fmt };
	va_list args;

	va_start(args, fmt);
	inner.va = &args;
	CASE("nested %s [%pV] %llx\n", writable, &inner, 1ULL << 40);
	va_end(args);
}

static void log_extensions(void)
{
	static char format[] = "writable format %d %llx %s %pI4\n";
	dma_addr_t address = 0x12345678;

	CASE("extensions [%20pM] [%*phN] %pad %s\n", writable, 3, writable,
	     &address, writable);
	CASE(format, 1, -2ULL, writable, writable);
	log_nested("%d %llx %s %s %pI4", 1, -2ULL, writable, "constant",
		   writable);
	log_nested(writable, 0);
}

/* Every argument takes a word, but a 64-bit one on a 32-bit kernel. */
#define WORD(value) ((unsigned long)(value))
#if BITS_PER_LONG == 64
#define WIDE(value) WORD(value)
#elif defined(CONFIG_X86)
#define WIDE(value) WORD(value), WORD((value) >> 32)
#else
#error "how this machine passes 64-bit arguments is not known here"
#endif

static const struct random_case {
	const char *format;
	unsigned long a[16];
} randoms[] = {
#include "random.inc"
};

static void log_random(const struct random_case *c)
{
	CASE(c->format, c->a[0], c->a[1], c->a[2], c->a[3], c->a[4], c->a[5],
	     c->a[6], c->a[7], c->a[8], c->a[9], c->a[10], c->a[11], c->a[12],
	     c->a[13], c->a[14], c->a[15]);
}

static int __init formats_init(void)
{
	unsigned int i,
		count = min_t(size_t, random_cases, ARRAY_SIZE(randoms));

	expected.data = vmalloc(EXPECTED_SIZE);
	log = debug_register("formats",
			     PFN_UP((TABLE_CASES + count) * BYTES_A_CASE), 1,
			     BUF_SIZE);
	if (!expected.data || debug_register_view(log, &debug_sprintf_view)) {
		debug_unregister(log);
		vfree(expected.data);
		return -ENOMEM;
	}
	log_integers();
	log_differences();
	log_text();
	log_extensions();
	for (i = 0; i < count; i++) {
		/* A full dictionary would have the text rendered at the call. */
		if (i % 50 == 0)
			msleep(20);
		log_random(&randoms[i]);
	}
	file = debugfs_create_blob("dbf_formats", 0400, NULL, &expected);
	return 0;
}

static void __exit formats_exit(void)
{
	debugfs_remove(file);
	debug_unregister(log);
	vfree(expected.data);
}

module_init(formats_init);
module_exit(formats_exit);
MODULE_DESCRIPTION(
	"Formats for testing dbf's renderer, in the module and in libdbf");
MODULE_LICENSE("GPL");
