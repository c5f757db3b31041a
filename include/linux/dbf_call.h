/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The entry points of dbf's write path, and the choice among them.
 *
 * All of this is private to <linux/dbf.h> and DBF_DEV_DBG. With the latter it is
 * read along with <linux/printk.h>, so it can include next to nothing, and must
 * not take a name that a driver may use.
 */
#ifndef _LINUX_DBF_CALL_H
#define _LINUX_DBF_CALL_H

#include <linux/compiler.h>
#include <linux/stringify.h>
#include <linux/types.h>

struct __debug_entry;
struct device;

/* The same as debug_info_t. These machines have a struct debug_info of their own. */
#if defined(CONFIG_ARM) || defined(CONFIG_ARM64)
typedef struct dbf_debug_info dbf_id_t;
#else
typedef struct debug_info dbf_id_t;
#endif

/* By counting these, dbf makes room for a module's call sites when it is loaded. */
#define DBF_SITE_MARK 0xdbf517e5

/*
 * Follows each logging call, and leaves its mark. This also keeps the call from
 * becoming a jump, which would record the caller of the function that logs.
 */
static __always_inline void dbf_mark_site(void)
{
	/* clang-format off */
	asm_inline volatile(".pushsection .rodata.dbf_sites, \"a\"\n"
			    ".balign 4\n"
			    ".long " __stringify(DBF_SITE_MARK) "\n"
			    ".popsection" : : : "memory");
	/* clang-format on */
}

/*
 * Raw data. These take a log that is not NULL, and a level from 0 to 6.
 */

struct __debug_entry *dbf_exception(dbf_id_t *id, int level, const void *data,
				    int length);
struct __debug_entry *dbf_event(dbf_id_t *id, int level, const void *data,
				int length);

/* dbf_event() for a length that is known when compiling. */
struct __debug_entry *dbf_event_4(dbf_id_t *id, int level, const void *data);
struct __debug_entry *dbf_event_8(dbf_id_t *id, int level, const void *data);
struct __debug_entry *dbf_event_16(dbf_id_t *id, int level, const void *data);
struct __debug_entry *dbf_event_24(dbf_id_t *id, int level, const void *data);
struct __debug_entry *dbf_event_32(dbf_id_t *id, int level, const void *data);
struct __debug_entry *dbf_event_64(dbf_id_t *id, int level, const void *data);

static __always_inline struct __debug_entry *
dbf_choose_event(dbf_id_t *id, int level, const void *data, int length)
{
	switch (__builtin_constant_p(length) ? length : 0) {
	case 4:
		return dbf_event_4(id, level, data);
	case 8:
		return dbf_event_8(id, level, data);
	case 16:
		return dbf_event_16(id, level, data);
	case 24:
		return dbf_event_24(id, level, data);
	case 32:
		return dbf_event_32(id, level, data);
	case 64:
		return dbf_event_64(id, level, data);
	}
	return dbf_event(id, level, data, length);
}

/*
 * Messages. To spare registers, a tag holds the calling module, the level and
 * the kind of message.
 */

#define DBF_TAG(owner, level, kind) ((unsigned long)(owner) + (level) + (kind))
#define DBF_TAG_LEVEL 0x07UL
#define DBF_TAG_KIND 0x18UL
#define DBF_TAG_EVENT 0x00
#define DBF_TAG_EXCEPTION 0x08
#define DBF_TAG_DEBUG 0x10 /* not written for dbf: secrets are withheld */

__printf(3, 4) struct __debug_entry *dbf_message(dbf_id_t *id,
						 unsigned long tag,
						 const char *fmt, ...);
__printf(4, 5) struct __debug_entry *dbf_named_message(dbf_id_t *id,
						       unsigned long tag,
						       const char *name,
						       const char *fmt, ...);

/* An exception, and then dev_printk(). Here the log may be NULL. */
__printf(5, 6) __cold
	void dbf_dev_printk(dbf_id_t *id, unsigned long tag,
			    const char *printk_level, const struct device *dev,
			    const char *fmt, ...);

/*
 * The same for that many arguments that each fit a long, of which a name is the
 * first. These write no exceptions.
 */
#define DBF_MAX_WORDS 6
#define DBF_WORDS_0 dbf_id_t *id, unsigned long tag, const char *fmt
#define DBF_WORDS_1 DBF_WORDS_0, unsigned long a
#define DBF_WORDS_2 DBF_WORDS_1, unsigned long b
#define DBF_WORDS_3 DBF_WORDS_2, unsigned long c
#define DBF_WORDS_4 DBF_WORDS_3, unsigned long d
#define DBF_WORDS_5 DBF_WORDS_4, unsigned long e
#define DBF_WORDS_6 DBF_WORDS_5, unsigned long f

struct __debug_entry *dbf_message_0(DBF_WORDS_0);
struct __debug_entry *dbf_message_1(DBF_WORDS_1);
struct __debug_entry *dbf_message_2(DBF_WORDS_2);
struct __debug_entry *dbf_message_3(DBF_WORDS_3);
struct __debug_entry *dbf_message_4(DBF_WORDS_4);
struct __debug_entry *dbf_message_5(DBF_WORDS_5);
struct __debug_entry *dbf_message_6(DBF_WORDS_6);

struct __debug_entry *dbf_named_1(DBF_WORDS_1);
struct __debug_entry *dbf_named_2(DBF_WORDS_2);
struct __debug_entry *dbf_named_3(DBF_WORDS_3);
struct __debug_entry *dbf_named_4(DBF_WORDS_4);
struct __debug_entry *dbf_named_5(DBF_WORDS_5);
struct __debug_entry *dbf_named_6(DBF_WORDS_6);

#define DBF_CALL_WITH(n, ...)                                  \
	(is_named ? dbf_named_##n(id, tag, fmt, __VA_ARGS__) : \
		    dbf_message_##n(id, tag, fmt, __VA_ARGS__))

static __always_inline struct __debug_entry *
dbf_choose_message(int nr_words, bool is_named, DBF_WORDS_6)
{
	switch (nr_words) {
	case 0:
		return dbf_message_0(id, tag, fmt);
	case 1:
		return DBF_CALL_WITH(1, a);
	case 2:
		return DBF_CALL_WITH(2, a, b);
	case 3:
		return DBF_CALL_WITH(3, a, b, c);
	case 4:
		return DBF_CALL_WITH(4, a, b, c, d);
	case 5:
		return DBF_CALL_WITH(5, a, b, c, d, e);
	default:
		return DBF_CALL_WITH(6, a, b, c, d, e, f);
	}
}

#undef DBF_CALL_WITH

/* Fills up a call's arguments, which are then counted by their types. */
struct dbf_no_arg;
#define DBF_NO_ARG ((struct dbf_no_arg *)NULL)
/* clang-format off */
#define DBF_IS_ARG(x) _Generic((x), struct dbf_no_arg * : 0, default : 1)
/* clang-format on */
#define DBF_WORD(x) ((__force unsigned long)(x))
#if BITS_PER_LONG == 64
#define DBF_IS_WORD(x) 1
#else
/* The condition turns an array into a pointer, and a bit-field into a number. */
#define DBF_IS_WORD(x) (sizeof(0 ? (x) : (x)) <= sizeof(long))
#endif

#define DBF_CHOOSE_BY(variadic, is_named, id, tag, fmt, a, b, c, d, e, f,      \
		      more, ...)                                               \
	__builtin_choose_expr(                                                 \
		!DBF_IS_ARG(more) && DBF_IS_WORD(a) && DBF_IS_WORD(b) &&       \
			DBF_IS_WORD(c) && DBF_IS_WORD(d) && DBF_IS_WORD(e) &&  \
			DBF_IS_WORD(f),                                        \
		dbf_choose_message(                                            \
			DBF_IS_ARG(a) + DBF_IS_ARG(b) + DBF_IS_ARG(c) +        \
				DBF_IS_ARG(d) + DBF_IS_ARG(e) + DBF_IS_ARG(f), \
			is_named, id, tag, fmt, DBF_WORD(a), DBF_WORD(b),      \
			DBF_WORD(c), DBF_WORD(d), DBF_WORD(e), DBF_WORD(f)),   \
		variadic)

/* The variadic call has the format checked, also where it is not chosen. */
#define DBF_CHOOSE(variadic, ...)                                     \
	DBF_CHOOSE_BY(variadic, __VA_ARGS__, DBF_NO_ARG, DBF_NO_ARG,  \
		      DBF_NO_ARG, DBF_NO_ARG, DBF_NO_ARG, DBF_NO_ARG, \
		      DBF_NO_ARG, DBF_NO_ARG)

#define DBF_MESSAGE(id, tag, ...)                                     \
	DBF_CHOOSE(dbf_message(id, tag, __VA_ARGS__), false, id, tag, \
		   __VA_ARGS__)

#define DBF_NAMED_MESSAGE(id, tag, name, fmt, ...)                             \
	DBF_CHOOSE(dbf_named_message(id, tag, name, fmt, ##__VA_ARGS__), true, \
		   id, tag, fmt, name, ##__VA_ARGS__)

#endif /* _LINUX_DBF_CALL_H */
