/* SPDX-License-Identifier: GPL-2.0 */
/*
 * dbf - a flight recorder for drivers, with the interface of s390dbf
 *
 * A driver may define, before it includes this file:
 *
 * DBF_SIZED_VIEWS: view callbacks take the size of their buffer, as those of
 * s390dbf do since Linux 6.13.
 *
 * DBF_DISABLE: every call compiles to nothing, and dbf.ko is not needed. This
 * file stands alone, so that a driver can carry a copy for that case.
 */
#ifndef _LINUX_DBF_H
#define _LINUX_DBF_H

#include <linux/compiler.h>
#include <linux/fs.h>
#include <linux/kernel.h>
#include <linux/module.h>
#include <linux/sched.h>
#include <linux/spinlock.h>
#include <linux/string.h>
#include <linux/stringify.h>
#include <linux/time.h>
#include <linux/types.h>

/* In a kernel that has dbf, whoever cannot reach it does without. */
#if defined(CONFIG_DBF_IN_TREE) && !IS_REACHABLE(CONFIG_DBF) && \
	!defined(DBF_OUT_OF_TREE) && !defined(DBF_DISABLE)
#define DBF_DISABLE
#endif

#define DEBUG_MAX_LEVEL 6
#define DEBUG_DEFAULT_LEVEL 3
#define DEBUG_OFF_LEVEL (-1)
#define DEBUG_FLUSH_ALL (-1)
#define DEBUG_MAX_VIEWS 10 /* level, pages and flush count too */
#define DEBUG_MAX_NAME_LEN 64
#define DEBUG_MAX_PROCF_LEN DEBUG_MAX_NAME_LEN

/* These have a structure of that name, which <linux/sched.h> has brought in. */
#if defined(CONFIG_ARM) || defined(CONFIG_ARM64)
#define debug_info dbf_debug_info
#endif

/**
 * struct debug_info - a log, as its driver sees it; all fields are read-only
 * @level: entries above this level are not written
 * @buf_size: the bytes of data in one slot
 * @nr_areas: the number of areas
 * @pages_per_area: the size of each
 * @next: the next log, for those who walk a dump by hand
 * @name: the name of its directory, which may differ from the one asked for
 */
struct debug_info {
	int level;
	int buf_size;
	int nr_areas;
	int pages_per_area;
	struct debug_info *next;
	char name[DEBUG_MAX_NAME_LEN];
};

typedef struct debug_info debug_info_t;

/**
 * struct __debug_entry - an entry, as a view sees it
 * @clock: microseconds since 1970
 * @caller: the return address of the call; NULL without ``CAP_SYSLOG``
 * @cpu: the CPU that logged it
 * @level: 0 to 6
 * @exception: 1 for an exception, else 0
 *
 * ``DEBUG_DATA(entry)`` points to its data: ``buf_size`` bytes, or the
 * NUL-terminated text of a message. The entry is valid during the callback.
 */
struct __debug_entry {
	u64 clock;
	void *caller;
	unsigned short cpu;
	unsigned char level;
	unsigned char exception;
	/* private: the length of a message, or -1 for raw data */
	int text_length;
} __aligned(8);

typedef struct __debug_entry debug_entry_t;

#define DEBUG_DATA(entry) ((char *)((entry) + 1))

struct debug_view;

#ifdef DBF_SIZED_VIEWS
#define DBF_VIEWS_ARE_SIZED true
#define DBF_VIEW_FORM(name) name##_sized
#define DBF_OUT_BUF char *out_buf, size_t out_buf_size
#else
#define DBF_VIEWS_ARE_SIZED false
#define DBF_VIEW_FORM(name) name##_unsized
#define DBF_OUT_BUF char *out_buf
#endif

typedef int(debug_prolog_proc_t)(debug_info_t *id, struct debug_view *view,
				 DBF_OUT_BUF);
typedef int(debug_header_proc_t)(debug_info_t *id, struct debug_view *view,
				 int area, debug_entry_t *entry, DBF_OUT_BUF);
typedef int(debug_format_proc_t)(debug_info_t *id, struct debug_view *view,
				 DBF_OUT_BUF, const char *in_buf);
typedef int(debug_input_proc_t)(debug_info_t *id, struct debug_view *view,
				struct file *file, const char __user *user_buf,
				size_t in_buf_size, loff_t *offset);

/**
 * struct debug_view - a file that shows a log, or takes input for it
 * @name: of the file
 * @prolog_proc: prints what comes before the first entry
 * @header_proc: prints the start of each entry
 * @format_proc: prints the data of each entry
 * @input_proc: handles a write to the file
 * @private_data: the driver's own
 *
 * Any callback may be NULL. Each returns the number of bytes that it wrote to
 * its 64 KiB buffer or consumed. Callbacks may sleep and may log, but must not
 * register or unregister a view of their own log, nor unregister that log.
 */
struct debug_view {
	char name[DEBUG_MAX_NAME_LEN];
	debug_prolog_proc_t *prolog_proc;
	debug_header_proc_t *header_proc;
	debug_format_proc_t *format_proc;
	debug_input_proc_t *input_proc;
	void *private_data;
};

#define debug_hex_ascii_view DBF_VIEW_FORM(dbf_hex_ascii_view)
#define debug_sprintf_view DBF_VIEW_FORM(dbf_sprintf_view)
#define dbf_fields_view DBF_VIEW_FORM(dbf_fields_view)
#define debug_dflt_header_fn DBF_VIEW_FORM(dbf_dflt_header_fn)
/* Its in_buf must be the pointer that the view's format_proc was given. */
#define debug_sprintf_format_fn DBF_VIEW_FORM(dbf_sprintf_format_fn)

#ifndef DBF_DISABLE

#define DBF_ENABLED 1
#define DBF_CALL(declaration, ...) declaration
extern struct debug_view debug_hex_ascii_view, debug_sprintf_view;
extern struct debug_view dbf_fields_view;

#else

#define DBF_ENABLED 0
/* The last line uses up the semicolon that follows. */
#define DBF_CALL(declaration, ...) \
	static inline declaration  \
	{                          \
		__VA_ARGS__;       \
	}                          \
	struct debug_view
static struct debug_view debug_hex_ascii_view __maybe_unused;
static struct debug_view debug_sprintf_view __maybe_unused;
static struct debug_view dbf_fields_view __maybe_unused;

/* Many drivers give up if they get no log, so they get this one. */
static debug_info_t dbf_no_log __maybe_unused = {
	.level = DEBUG_OFF_LEVEL,
	.buf_size = sizeof(long),
	.nr_areas = 1,
};

#endif

/* The module's entry points, and what DBF_DISABLE puts in their place. */
DBF_CALL(debug_info_t *dbf_register(const char *name, int pages, int nr_areas,
				    int buf_size, umode_t mode, uid_t uid,
				    gid_t gid),
	 return &dbf_no_log);
DBF_CALL(void dbf_unregister(debug_info_t *id));
DBF_CALL(int dbf_register_view(debug_info_t *id, struct debug_view *view,
			       bool sized),
	 return 0);
DBF_CALL(int dbf_unregister_view(debug_info_t *id, struct debug_view *view),
	 return 0);
DBF_CALL(ssize_t dbf_dump(debug_info_t *id, struct debug_view *view, bool sized,
			  char *buf, size_t size, bool reverse),
	 memset(buf, 0, !!size);
	 return 0);
DBF_CALL(void dbf_set_level(debug_info_t *id, int level));
DBF_CALL(void dbf_stop_all(void));
DBF_CALL(int debug_dflt_header_fn(debug_info_t *id, struct debug_view *view,
				  int area, debug_entry_t *entry, DBF_OUT_BUF),
	 return 0);
DBF_CALL(int debug_sprintf_format_fn(debug_info_t *id, struct debug_view *view,
				     DBF_OUT_BUF, const char *in_buf),
	 return 0);

/* These take a log that is not NULL, and a level from 0 to 6. */
DBF_CALL(debug_entry_t *dbf_event(debug_info_t *id, int level, const void *data,
				  int length),
	 return NULL);
DBF_CALL(debug_entry_t *dbf_exception(debug_info_t *id, int level,
				      const void *data, int length),
	 return NULL);
DBF_CALL(__printf(4, 5)
		 debug_entry_t *dbf_sprintf_event(debug_info_t *id, int level,
						  struct module *owner,
						  const char *fmt, ...),
	 return NULL);
DBF_CALL(__printf(4, 5)
		 debug_entry_t *dbf_sprintf_exception(debug_info_t *id,
						      int level,
						      struct module *owner,
						      const char *fmt, ...),
	 return NULL);

/* dbf_event_4() and so on are dbf_event() for a length known when compiling. */
#define DBF_DECLARE_FIXED(length)                                        \
	DBF_CALL(debug_entry_t *dbf_event_##length(                      \
			 debug_info_t *id, int level, const void *data), \
		 return NULL)
DBF_DECLARE_FIXED(4);
DBF_DECLARE_FIXED(8);
DBF_DECLARE_FIXED(16);
DBF_DECLARE_FIXED(24);
DBF_DECLARE_FIXED(32);
DBF_DECLARE_FIXED(64);
#undef DBF_DECLARE_FIXED

/*
 * dbf_message_0() and so on are dbf_sprintf_event() for that many arguments that
 * each fit a long. To spare a register, the tag is the owner plus the level.
 */
#define DBF_MAX_WORDS 6
#define DBF_TAG_LEVEL 7UL
#define DBF_WORDS_0 const char *fmt
#define DBF_WORDS_1 DBF_WORDS_0, unsigned long a
#define DBF_WORDS_2 DBF_WORDS_1, unsigned long b
#define DBF_WORDS_3 DBF_WORDS_2, unsigned long c
#define DBF_WORDS_4 DBF_WORDS_3, unsigned long d
#define DBF_WORDS_5 DBF_WORDS_4, unsigned long e
#define DBF_WORDS_6 DBF_WORDS_5, unsigned long f

#define DBF_DECLARE_MESSAGE(n)                                                \
	DBF_CALL(debug_entry_t *dbf_message_##n(                              \
			 debug_info_t *id, unsigned long tag, DBF_WORDS_##n), \
		 return NULL)
DBF_DECLARE_MESSAGE(0);
DBF_DECLARE_MESSAGE(1);
DBF_DECLARE_MESSAGE(2);
DBF_DECLARE_MESSAGE(3);
DBF_DECLARE_MESSAGE(4);
DBF_DECLARE_MESSAGE(5);
DBF_DECLARE_MESSAGE(6);
#undef DBF_DECLARE_MESSAGE

static __always_inline int dbf_clamp_level(int level)
{
	if (level < 0)
		return 0;
	return level > DEBUG_MAX_LEVEL ? DEBUG_MAX_LEVEL : level;
}

/* By counting these, dbf makes room for a module's call sites when it is loaded. */
#define DBF_SITE_MARK 0xdbf517e5

/*
 * Follows each logging call, and leaves its mark. This also keeps the call from
 * becoming a jump, which would record the caller of the function that logs.
 */
static __always_inline debug_entry_t *dbf_return(debug_entry_t *entry)
{
	/* clang-format off */
	if (DBF_ENABLED)
		asm_inline volatile(".pushsection .rodata.dbf_sites, \"a\"\n"
				    ".balign 4\n"
				    ".long " __stringify(DBF_SITE_MARK) "\n"
				    ".popsection" : : : "memory");
	/* clang-format on */
	return entry;
}

/**
 * debug_register_mode() - create a log whose files have a given mode
 * @name: as for debug_register()
 * @pages: as for debug_register()
 * @nr_areas: as for debug_register()
 * @buf_size: as for debug_register()
 * @mode: of the files, less the bits that each has no use for
 * @uid: must be 0; any other owner is ignored with a warning
 * @gid: likewise
 *
 * Context: May sleep.
 * Return: The log, or NULL.
 */
static inline debug_info_t *debug_register_mode(const char *name, int pages,
						int nr_areas, int buf_size,
						umode_t mode, uid_t uid,
						gid_t gid)
{
	return dbf_register(name, pages, nr_areas, buf_size, mode, uid, gid);
}

/**
 * debug_register() - create a log
 * @name: cut at 63 bytes; ``!`` replaces a slash or a control character, and a
 *        name that is taken becomes ``NAME~2``
 * @pages: for each area; with 0, nothing is logged until a resize
 * @nr_areas: 1 to 1024
 * @buf_size: the bytes of data in one slot, 1 to 4000
 *
 * Context: May sleep.
 * Return: The log, or NULL after a kernel message that names the cause. Every
 * other call accepts NULL and does nothing.
 */
static inline debug_info_t *debug_register(const char *name, int pages,
					   int nr_areas, int buf_size)
{
	return dbf_register(name, pages, nr_areas, buf_size, 0600, 0, 0);
}

/**
 * debug_unregister() - remove a log and its views
 * @id: the log
 *
 * Waits for the views' callbacks, and for logging calls whose caller has had
 * preemption off since it loaded @id, as in hard interrupt context. Any other
 * call on the log must have returned.
 *
 * Context: May sleep. Takes the CPU hotplug lock, so not in a hotplug callback.
 */
static inline void debug_unregister(debug_info_t *id)
{
	dbf_unregister(id);
}

/**
 * debug_register_view() - add a file to a log's directory
 * @id: the log
 * @view: ``&debug_hex_ascii_view``, ``&debug_sprintf_view``, or the driver's
 *        own, which must last until it or the log is unregistered
 *
 * Context: May sleep.
 * Return: 0, or -1 if the log has seven views or a file of that name.
 */
static inline int debug_register_view(debug_info_t *id, struct debug_view *view)
{
	return dbf_register_view(id, view, DBF_VIEWS_ARE_SIZED);
}

/**
 * debug_unregister_view() - remove a view, and wait for its callbacks to return
 * @id: the log
 * @view: the view
 *
 * Context: May sleep.
 * Return: 0, or -1 if the log has no such view.
 */
static inline int debug_unregister_view(debug_info_t *id,
					struct debug_view *view)
{
	return dbf_unregister_view(id, view);
}

/**
 * debug_dump() - print a log into a buffer
 * @id: the log
 * @view: how to print it; need not be registered
 * @buf: gets as many whole entries as fit, and a NUL
 * @size: of @buf
 * @reverse: the newest entry of all areas first, instead of the file's order
 *
 * Context: May sleep.
 * Return: The length of the text, or a negative error code.
 */
static inline ssize_t debug_dump(debug_info_t *id, struct debug_view *view,
				 char *buf, size_t size, bool reverse)
{
	return dbf_dump(id, view, DBF_VIEWS_ARE_SIZED, buf, size, reverse);
}

/**
 * debug_set_level() - set a log's level
 * @id: the log
 * @level: 0 to 6, or %DEBUG_OFF_LEVEL; any other is ignored with a warning
 *
 * Does nothing while the module parameter ``logs`` holds the level.
 *
 * Context: Any.
 */
static inline void debug_set_level(debug_info_t *id, int level)
{
	dbf_set_level(id, level);
}

/**
 * debug_level_enabled() - tell whether a log takes entries of a level
 * @id: the log
 * @level: clamped to 0 to 6, as in all logging calls
 *
 * Context: Any.
 * Return: true if it does.
 */
static __always_inline bool debug_level_enabled(debug_info_t *id, int level)
{
	bool enabled = DBF_ENABLED && id &&
		       dbf_clamp_level(level) <= READ_ONCE(id->level);

	/* Keeps the arguments of a call that is normally off out of the way. */
	if (__builtin_constant_p(level) && level > DEBUG_DEFAULT_LEVEL)
		return unlikely(enabled);
	return enabled;
}

/**
 * debug_stop_all() - stop all logs, unless ``debug_stoppable`` is 0
 *
 * Context: Any.
 */
static inline void debug_stop_all(void)
{
	dbf_stop_all();
}

/**
 * debug_set_critical() - nothing: no writer ever waits
 */
static inline void debug_set_critical(void)
{
}

/**
 * debug_event() - log bytes in the active area
 * @id: the log
 * @level: 0 to 6
 * @data: padded with zeros to ``buf_size``, or split over adjacent slots
 * @length: of @data; 0 still writes an entry, a negative one nothing
 *
 * Context: Any, like all logging calls.
 * Return: NULL if nothing was written, else a token not to be dereferenced.
 */
static __always_inline debug_entry_t *debug_event(debug_info_t *id, int level,
						  const void *data, int length)
{
	if (!debug_level_enabled(id, level))
		return NULL;
	level = dbf_clamp_level(level);

	switch (__builtin_constant_p(length) ? length : 0) {
	case 4:
		return dbf_return(dbf_event_4(id, level, data));
	case 8:
		return dbf_return(dbf_event_8(id, level, data));
	case 16:
		return dbf_return(dbf_event_16(id, level, data));
	case 24:
		return dbf_return(dbf_event_24(id, level, data));
	case 32:
		return dbf_return(dbf_event_32(id, level, data));
	case 64:
		return dbf_return(dbf_event_64(id, level, data));
	}
	return dbf_return(dbf_event(id, level, data, length));
}

/**
 * debug_exception() - log bytes, then make the next area active
 * @id: the log
 * @level: 0 to 6
 * @data: as for debug_event()
 * @length: as for debug_event()
 *
 * The entries that led to it stay until exceptions have gone round all areas.
 * debug_text_exception(), debug_int_exception(), debug_long_exception() and
 * debug_sprintf_exception() do the same for their events.
 *
 * Return: As debug_event().
 */
static __always_inline debug_entry_t *
debug_exception(debug_info_t *id, int level, const void *data, int length)
{
	if (!debug_level_enabled(id, level))
		return NULL;
	return dbf_return(
		dbf_exception(id, dbf_clamp_level(level), data, length));
}

/**
 * debug_text_event() - log a string, without its NUL
 * @id: the log
 * @level: 0 to 6
 * @text: the string
 *
 * Return: As debug_event().
 */
static __always_inline debug_entry_t *
debug_text_event(debug_info_t *id, int level, const char *text)
{
	if (!debug_level_enabled(id, level))
		return NULL;
	return debug_event(id, level, text, strlen(text));
}

static __always_inline debug_entry_t *
debug_text_exception(debug_info_t *id, int level, const char *text)
{
	if (!debug_level_enabled(id, level))
		return NULL;
	return debug_exception(id, level, text, strlen(text));
}

/**
 * debug_int_event() - log an int, in native byte order
 * @id: the log
 * @level: 0 to 6
 * @value: the number
 *
 * Return: As debug_event().
 */
static __always_inline debug_entry_t *
debug_int_event(debug_info_t *id, int level, unsigned int value)
{
	return debug_event(id, level, &value, sizeof(value));
}

static __always_inline debug_entry_t *
debug_int_exception(debug_info_t *id, int level, unsigned int value)
{
	return debug_exception(id, level, &value, sizeof(value));
}

/**
 * debug_long_event() - log a long, in native byte order
 * @id: the log
 * @level: 0 to 6
 * @value: the number
 *
 * Return: As debug_event().
 */
static __always_inline debug_entry_t *
debug_long_event(debug_info_t *id, int level, unsigned long value)
{
	return debug_event(id, level, &value, sizeof(value));
}

static __always_inline debug_entry_t *
debug_long_exception(debug_info_t *id, int level, unsigned long value)
{
	return debug_exception(id, level, &value, sizeof(value));
}

static __always_inline debug_entry_t *
dbf_message(debug_info_t *id, unsigned long tag, const char *fmt, int nr_words,
	    unsigned long a, unsigned long b, unsigned long c, unsigned long d,
	    unsigned long e, unsigned long f)
{
	switch (nr_words) {
	case 0:
		return dbf_message_0(id, tag, fmt);
	case 1:
		return dbf_message_1(id, tag, fmt, a);
	case 2:
		return dbf_message_2(id, tag, fmt, a, b);
	case 3:
		return dbf_message_3(id, tag, fmt, a, b, c);
	case 4:
		return dbf_message_4(id, tag, fmt, a, b, c, d);
	case 5:
		return dbf_message_5(id, tag, fmt, a, b, c, d, e);
	default:
		return dbf_message_6(id, tag, fmt, a, b, c, d, e, f);
	}
}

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

#define DBF_CHOOSE(variadic, id, tag, fmt, a, b, c, d, e, f, more, ...)       \
	__builtin_choose_expr(                                                \
		!DBF_IS_ARG(more) && DBF_IS_WORD(a) && DBF_IS_WORD(b) &&      \
			DBF_IS_WORD(c) && DBF_IS_WORD(d) && DBF_IS_WORD(e) && \
			DBF_IS_WORD(f),                                       \
		dbf_message(id, tag, fmt,                                     \
			    DBF_IS_ARG(a) + DBF_IS_ARG(b) + DBF_IS_ARG(c) +   \
				    DBF_IS_ARG(d) + DBF_IS_ARG(e) +           \
				    DBF_IS_ARG(f),                            \
			    DBF_WORD(a), DBF_WORD(b), DBF_WORD(c),            \
			    DBF_WORD(d), DBF_WORD(e), DBF_WORD(f)),           \
		variadic)

/* The variadic call has the format checked, also where it is not chosen. */
#define DBF_MESSAGE(id, level, owner, ...)                                     \
	DBF_CHOOSE(dbf_sprintf_event(id, level, owner, __VA_ARGS__), id,       \
		   (unsigned long)(owner) + (level), __VA_ARGS__, DBF_NO_ARG,  \
		   DBF_NO_ARG, DBF_NO_ARG, DBF_NO_ARG, DBF_NO_ARG, DBF_NO_ARG, \
		   DBF_NO_ARG, DBF_NO_ARG)

/* The barrier keeps the arguments' set-up from being moved before the test. */
#define DBF_SPRINTF(function, id, level, ...)                                \
	({                                                                   \
		debug_info_t *__dbf_id = (id);                               \
		int __dbf_level = dbf_clamp_level(level);                    \
		debug_entry_t *__dbf_entry = NULL;                           \
		if (debug_level_enabled(__dbf_id, __dbf_level)) {            \
			barrier();                                           \
			__dbf_entry = dbf_return(                            \
				function(__dbf_id, __dbf_level, THIS_MODULE, \
					 __VA_ARGS__));                      \
		}                                                            \
		__dbf_entry;                                                 \
	})

/**
 * debug_sprintf_event() - log a message
 * @id: the log
 * @level: 0 to 6
 * @...: a format and its arguments, as for printk(); not evaluated if the level
 *       filters the call out
 *
 * The entry takes one long for the format and one for each argument, and goes
 * on in the following slots if ``buf_size`` is too small. It shows what its
 * arguments held at the call: a string is copied behind them, up to 255 bytes,
 * unless it is a constant of the calling module.
 *
 * A message whose format is not such a constant, or has a ``%p`` extension
 * other than ``%px``, is rendered at the call. That costs as much as
 * snprintf(), and the extension's own rules about context apply.
 *
 * Return: As debug_event().
 */
#define debug_sprintf_event(id, level, ...) \
	DBF_SPRINTF(DBF_MESSAGE, id, level, __VA_ARGS__)

#define debug_sprintf_exception(id, level, ...) \
	DBF_SPRINTF(dbf_sprintf_exception, id, level, __VA_ARGS__)

/**
 * DEFINE_STATIC_DEBUG_INFO() - define a log that works from the start of boot
 * @var: the name of its ``debug_info_t``, which belongs to this file
 * @log_name: as for debug_register(), as a string literal
 * @pages: as for debug_register()
 * @areas: as for debug_register()
 * @size: the ``buf_size`` of debug_register()
 * @view: as for debug_register_view()
 *
 * For built-in code; in a module, this does not compile. The log is registered
 * by an ``arch_initcall``, and stays for good. Until then it holds its first
 * 32 KiB of entries and counts the others as dropped; it takes no view, and no
 * reader sees it.
 */
#define DEFINE_STATIC_DEBUG_INFO(var, log_name, pages, areas, size, view) \
	DBF_STATIC_LOG(var, log_name, pages, areas, size, view)

#if !DBF_ENABLED

#define DBF_STATIC_LOG(var, log_name, pages, areas, size, view)               \
	static struct debug_view *const dbf_view_##var __maybe_unused = view; \
	static debug_info_t var __maybe_unused = {                            \
		.level = DEBUG_OFF_LEVEL,                                     \
		.buf_size = size,                                             \
		.nr_areas = 1,                                                \
	}

#elif defined(MODULE)

#define DBF_STATIC_LOG(var, ...) \
	extern debug_info_t var; \
	static_assert(0, "a module has no static logs: use debug_register()")

#else

#define DBF_EARLY_BYTES 32768

/* All of this is private. Up to @buffer, it is the room for dbf's own log. */
struct dbf_static_log {
	void *active;
	int fast_size;
	bool is_static;
	bool is_early;
	debug_info_t info;
	u8 rest[1536 + 8 * sizeof(struct mutex)];
	void *buffer;
	u32 used;
	atomic_t dropped;
} __aligned(8);

#define DBF_STATIC_INFO_OFFSET (__SIZEOF_LONG__ + 8)

int dbf_start_static(debug_info_t *id, int pages, int nr_areas,
		     struct debug_view *view, bool sized);

/* C cannot give a member the name of a variable, but the assembler can. */
#define DBF_STATIC_LOG(var, log_name, pages, areas, size, view)            \
	static u64 dbf_buffer_##var[DBF_EARLY_BYTES / 8] __initdata;       \
	static struct dbf_static_log dbf_static_##var __refdata __used = { \
		.fast_size = -1,                                           \
		.is_static = true,                                         \
		.is_early = true,                                          \
		.info.level = DEBUG_DEFAULT_LEVEL,                         \
		.info.buf_size = size,                                     \
		.info.nr_areas = 1,                                        \
		.info.name = log_name,                                     \
		.buffer = dbf_buffer_##var,                                \
	};                                                                 \
	asm(".set " #var ", dbf_static_" #var                              \
	    " + " __stringify(DBF_STATIC_INFO_OFFSET));                    \
	extern debug_info_t var;                                           \
	static int __init dbf_start_##var(void)                            \
	{                                                                  \
		return dbf_start_static(&var, pages, areas, view,          \
					DBF_VIEWS_ARE_SIZED);              \
	}                                                                  \
	arch_initcall(dbf_start_##var)

#endif

#if !DBF_ENABLED || !defined(MODULE)

DBF_CALL(int dbf_register_static(debug_info_t *id, int pages, int nr_areas),
	 return 0);

/**
 * debug_register_static() - register a static log ahead of its own initcall
 * @id: a log of DEFINE_STATIC_DEBUG_INFO()
 * @pages: as for debug_register()
 * @nr_areas: as for debug_register()
 *
 * The entries that it holds move into its areas. Does nothing to a log that is
 * registered.
 *
 * Context: An initcall of built-in code, from ``postcore_initcall`` on.
 * Return: 0, or a negative error code after a kernel message.
 */
static __always_inline int debug_register_static(debug_info_t *id, int pages,
						 int nr_areas)
{
	return dbf_register_static(id, pages, nr_areas);
}

#endif

/*
 * What follows is dbf's own: s390dbf has none of it.
 */

struct device;

enum dbf_field_kind {
	DBF_AS_UNSIGNED = 1,
	DBF_AS_SIGNED,
	DBF_AS_HEX,
	DBF_AS_BOOL,
	DBF_AS_ENUM,
	DBF_AS_FLAGS,
	DBF_AS_TEXT,
	DBF_AS_BYTES,
	DBF_AS_CASE,
	DBF_AS_END,
};

/* One field of a record. Only DBF_FIELD() and its kin fill it in. */
struct dbf_field {
	const char *name;
	const char *const *names;
	u32 nr_names;
	u32 value;
	u32 options;
	u16 record_size, offset, size;
	u8 kind;
};

#ifdef __CHECKER__
#define DBF_DEMAND(condition, text) 0
#else
#define DBF_DEMAND(condition, text)               \
	(0 * sizeof(struct {                      \
		 _Static_assert(condition, text); \
		 int unused;                      \
	 }))
#endif

/* The options of a field */
#define DBF_BIG_ENDIAN 0x1
#define DBF_LITTLE_ENDIAN 0x2
#define DBF_BITS(high, low)                                       \
	(((high) + 1 - (low)) << 16 | (low) << 8 |                \
	 DBF_DEMAND((low) >= 0 && (high) >= (low) && (high) < 64, \
		    "dbf: DBF_BITS() takes the high bit first, from 63 to 0"))
#define DBF_BITS_SHIFT(options) ((options) >> 8 & 0xff)
#define DBF_BITS_COUNT(options, size) \
	((options) >> 16 ? (options) >> 16 : 8 * (size))

#define DBF_MEMBER(type, member) (((type *)NULL)->member)

/* clang-format off */
#define DBF_NUMBER_KIND(x) _Generic((x),				\
	bool : DBF_AS_BOOL,						\
	char : (char)-1 < 1 ? DBF_AS_SIGNED : DBF_AS_UNSIGNED,		\
	s8 : DBF_AS_SIGNED, s16 : DBF_AS_SIGNED, s32 : DBF_AS_SIGNED,	\
	long : DBF_AS_SIGNED, long long : DBF_AS_SIGNED,		\
	u8 : DBF_AS_UNSIGNED, u16 : DBF_AS_UNSIGNED,			\
	u32 : DBF_AS_UNSIGNED, unsigned long : DBF_AS_UNSIGNED,		\
	unsigned long long : DBF_AS_UNSIGNED, default : 0)
/* clang-format on */

#define DBF_IS_ARRAY_OF(x, element) \
	__builtin_types_compatible_p(typeof(x), element[sizeof(x)])
#define DBF_KIND(x)                                \
	(DBF_IS_ARRAY_OF(x, char) ? DBF_AS_TEXT :  \
	 DBF_IS_ARRAY_OF(x, u8)	  ? DBF_AS_BYTES : \
				    DBF_NUMBER_KIND(x))

#define DBF_CHECK_FIELD(type, x, is_array, options)                                      \
	(DBF_DEMAND(sizeof(type) <= 4000,                                                \
		    "dbf: a record has at most 4000 bytes") +                            \
	 DBF_DEMAND(                                                                     \
		 (is_array) || DBF_NUMBER_KIND(x),                                       \
		 "dbf: a field is an integer; DBF_FIELD() also takes char[] and u8[]") + \
	 DBF_DEMAND(!(is_array) || !(options),                                           \
		    "dbf: an array takes no options") +                                  \
	 DBF_DEMAND(!((options) & DBF_BIG_ENDIAN) ||                                     \
			    !((options) & DBF_LITTLE_ENDIAN),                            \
		    "dbf: a field has one byte order") +                                 \
	 DBF_DEMAND(DBF_BITS_SHIFT(options) + ((options) >> 16) <=                       \
			    8 * sizeof(x),                                               \
		    "dbf: the bits lie outside their member"))

/* A field's last two arguments are 0 if its driver has left them out. */
#define DBF_DESCRIBE(type, member, as, takes_array, list, count, match, flags, \
		     label, ...)                                               \
	{                                                                      \
		.name = __builtin_choose_expr(__same_type(label, 0), #member,  \
					      label),                          \
		.names = list,                                                 \
		.nr_names = count,                                             \
		.value = match,                                                \
		.options = flags,                                              \
		.record_size = sizeof(type),                                   \
		.offset = offsetof(type, member),                              \
		.size = sizeof(DBF_MEMBER(type, member)) +                     \
			DBF_CHECK_FIELD(type, DBF_MEMBER(type, member),        \
					takes_array, flags),                   \
		.kind = as,                                                    \
	}

/**
 * DBF_FIELD() - describe a member of a record: an integer, bool, char[] or u8[]
 * @type: of the record
 * @member: of that type, like ``queue`` or ``header.length``
 * @...: optional: first ``DBF_BIG_ENDIAN`` or ``DBF_LITTLE_ENDIAN``, and
 *       ``DBF_BITS(high, low)``, joined by ``|``; then a name for the field
 *
 * A number is in the machine's own byte order unless an option says otherwise,
 * even if it is a ``__le32``. char[] prints as text, and u8[] as hex.
 * DBF_FIELD_HEX() prints an integer in hex.
 */
#define DBF_FIELD(type, member, ...)                                          \
	DBF_DESCRIBE(type, member,                                            \
		     DBF_KIND(DBF_MEMBER(type, member)) ?: DBF_AS_UNSIGNED,   \
		     DBF_KIND(DBF_MEMBER(type, member)) >= DBF_AS_TEXT, NULL, \
		     0, 0, ##__VA_ARGS__, 0, 0)

#define DBF_FIELD_HEX(type, member, ...)                                     \
	DBF_DESCRIBE(type, member, DBF_AS_HEX, 0, NULL, 0, 0, ##__VA_ARGS__, \
		     0, 0)

/**
 * DBF_FIELD_ENUM() - describe an integer whose values have names
 * @type: as for DBF_FIELD()
 * @member: as for DBF_FIELD()
 * @names: an array of strings, by value; a value that has none prints as a number
 * @...: as for DBF_FIELD()
 *
 * DBF_FIELD_FLAGS() is the same for an array by bit, and prints ``ready|dirty``.
 */
#define DBF_FIELD_ENUM(type, member, names, ...)                             \
	DBF_DESCRIBE(type, member, DBF_AS_ENUM, 0, names, ARRAY_SIZE(names), \
		     0, ##__VA_ARGS__, 0, 0)

#define DBF_FIELD_FLAGS(type, member, names, ...)                          \
	DBF_DESCRIBE(                                                      \
		type, member, DBF_AS_FLAGS, 0, names,                      \
		ARRAY_SIZE(names) +                                        \
			DBF_DEMAND(ARRAY_SIZE(names) <=                    \
					   8 * sizeof_field(type, member), \
				   "dbf: more flags than bits"),           \
		0, ##__VA_ARGS__, 0, 0)

/**
 * DBF_CASE() - let the fields that follow apply only to some records
 * @type: as for DBF_FIELD()
 * @member: an integer that tells the layouts apart
 * @value: that it has in those records, 0 to U32_MAX
 * @...: options, as for DBF_FIELD()
 *
 * This holds up to the next case, or to %DBF_END_CASES. Several cases in a row
 * share their fields. A case itself prints nothing.
 */
#define DBF_CASE(type, member, value, ...)                                \
	DBF_DESCRIBE(type, member, DBF_AS_CASE, 0, NULL, 0,               \
		     (value) + DBF_DEMAND((u64)(value) <= U32_MAX,        \
					  "dbf: a case is 0 to U32_MAX"), \
		     ##__VA_ARGS__, 0, 0)

#define DBF_END_CASES { .name = "", .kind = DBF_AS_END }

/* dbf_config.flags */
#define DBF_KEEP_FIRST 0x4
#define DBF_PER_CPU 0x8
#define DBF_PID 0x10
#define DBF_INCIDENTS 0x80

/**
 * struct dbf_config - the options of a log; zero means the default
 * @pages: for each area; 4
 * @nr_areas: 4
 * @buf_size: the size of the record that @fields describe, else four longs
 * @view: ``&dbf_fields_view`` if there are @fields, else ``&debug_sprintf_view``
 * @fields: an array of DBF_FIELD() and its kin that ends with ``{ }``; dbf keeps
 *          a copy. At most 256, and 4000 bytes of names for each.
 * @flags: %DBF_KEEP_FIRST keeps the area that the first exception leaves, until
 *         it is flushed. %DBF_PER_CPU gives each CPU a ring of its own. %DBF_PID
 *         adds the running task's pid to each entry. With %DBF_INCIDENTS, each
 *         incident moves the log to its next area, and the first stays until it
 *         has been saved.
 */
struct dbf_config {
	int pages, nr_areas, buf_size;
	struct debug_view *view;
	const struct dbf_field *fields;
	unsigned int flags;
};

struct dbf_ratelimit {
	unsigned long start;
	atomic_t calls;
};

/* What dbf_ratelimit() returns, if not how many calls it has suppressed. */
#define DBF_RATELIMIT_REACHED (-1)
#define DBF_RATELIMIT_SUPPRESSED (-2)

#define DBF_ERROR_LEVEL 1

DBF_CALL(debug_info_t *dbf_make(const char *name,
				const struct dbf_config *config, bool sized),
	 return &dbf_no_log);
DBF_CALL(debug_info_t *dbf_make_managed(struct device *dev, const char *name,
					const struct dbf_config *config,
					bool sized),
	 return &dbf_no_log);
DBF_CALL(ssize_t dbf_measure(debug_info_t *id, struct debug_view *view,
			     bool sized),
	 return 1);
DBF_CALL(int dbf_ratelimit(struct dbf_ratelimit *limit),
	 return DBF_RATELIMIT_SUPPRESSED);
DBF_CALL(__printf(4, 5) void dbf_error(const struct device *dev,
				       debug_info_t *id, struct module *owner,
				       const char *fmt, ...));
DBF_CALL(int dbf_attach_coredump(struct device *dev), return -EOPNOTSUPP);

/**
 * dbf_create() - create a log with its view
 * @name: as for debug_register()
 * @config: the options, or NULL for the defaults; need not outlive the call
 *
 * End it with debug_unregister(). If it then holds an exception, it lingers for
 * readers.
 *
 * Context: May sleep.
 * Return: As debug_register().
 */
static inline debug_info_t *dbf_create(const char *name,
				       const struct dbf_config *config)
{
	return dbf_make(name, config, DBF_VIEWS_ARE_SIZED);
}

/**
 * devm_dbf_create() - create a log that lives as long as a device is bound
 * @dev: the device
 * @name: its purpose; the log is called ``DRIVER-DEVICE-NAME``
 * @config: as for dbf_create()
 *
 * The log also lingers if the probe fails. Create it before the interrupts and
 * other resources that log to it, so that it is released after them.
 *
 * Context: May sleep.
 * Return: As debug_register().
 */
static inline debug_info_t *devm_dbf_create(struct device *dev,
					    const char *name,
					    const struct dbf_config *config)
{
	return dbf_make_managed(dev, name, config, DBF_VIEWS_ARE_SIZED);
}

/**
 * dbf_coredump() - offer a device's logs as its devcoredump
 * @dev: whose logs were made by devm_dbf_create()
 *
 * ``dbf show --from /sys/class/devcoredump/devcd1/data`` reads them. While an
 * earlier devcoredump of the device is waiting, the kernel drops this one.
 *
 * Context: May sleep.
 * Return: 0, %-ENOENT if the device has no log, %-ENOMEM, or %-EOPNOTSUPP in a
 * kernel without ``CONFIG_DEV_COREDUMP``.
 */
static inline int dbf_coredump(struct device *dev)
{
	return dbf_attach_coredump(dev);
}

/**
 * dbf_dump_size() - tell how large a buffer debug_dump() needs now
 * @id: the log
 * @view: as for debug_dump(); its callbacks are run
 *
 * Context: May sleep.
 * Return: The size, with the NUL, or a negative error code.
 */
static inline ssize_t dbf_dump_size(debug_info_t *id, struct debug_view *view)
{
	return dbf_measure(id, view, DBF_VIEWS_ARE_SIZED);
}

/**
 * dbf_sprintf_ratelimited() - log a message, at most 10 times in 5 seconds
 * @id: the log
 * @level: 0 to 6
 * @...: as for debug_sprintf_event(); not evaluated if the call is suppressed
 *
 * The log says when the limit is reached, and the next message that passes says
 * how many were suppressed. As with dev_err_ratelimited(), the limit belongs to
 * the call site, whatever its log.
 */
#define dbf_sprintf_ratelimited(id, level, ...)                                \
	do {                                                                   \
		static struct dbf_ratelimit __dbf_limit;                       \
		debug_info_t *__dbf_log = (id);                                \
		int __dbf_at = (level), __dbf_missed;                          \
		if (!debug_level_enabled(__dbf_log, __dbf_at))                 \
			break;                                                 \
		__dbf_missed = dbf_ratelimit(&__dbf_limit);                    \
		if (__dbf_missed == DBF_RATELIMIT_REACHED)                     \
			debug_sprintf_event(__dbf_log, __dbf_at,               \
					    "[suppressing messages]\n");       \
		if (__dbf_missed > 0)                                          \
			debug_sprintf_event(__dbf_log, __dbf_at,               \
					    "[%d messages suppressed]\n",      \
					    __dbf_missed);                     \
		if (__dbf_missed >= 0)                                         \
			debug_sprintf_event(__dbf_log, __dbf_at, __VA_ARGS__); \
	} while (0)

/**
 * dbf_dev_err() - dev_err(), and the same message as an exception of level 1
 * @id: the log
 * @dev: the device
 * @fmt: a format, as for dev_err()
 * @...: its arguments, which are evaluated once
 *
 * Under ``DBF_DISABLE``, or with a NULL log, it is just dev_err().
 *
 * Context: Wherever dev_err() may be called.
 */
#define dbf_dev_err(id, dev, fmt, ...)                                \
	do {                                                          \
		if (DBF_ENABLED) {                                    \
			dbf_error(dev, id, THIS_MODULE, dev_fmt(fmt), \
				  ##__VA_ARGS__);                     \
			dbf_return(NULL);                             \
		} else {                                              \
			dev_err(dev, fmt, ##__VA_ARGS__);             \
		}                                                     \
	} while (0)

#endif /* _LINUX_DBF_H */
