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
 * file then stands alone, so that a driver can carry a copy for that case.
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
#include <linux/time.h>
#include <linux/types.h>

/* In a kernel that has dbf, whoever cannot reach it does without. */
#if defined(CONFIG_DBF_IN_TREE) && !IS_REACHABLE(CONFIG_DBF) && \
	!defined(DBF_OUT_OF_TREE) && !defined(DBF_DISABLE)
#define DBF_DISABLE
#endif

#ifndef DBF_DISABLE
#include <linux/dbf_call.h>
#endif

#define DEBUG_MAX_LEVEL 6
#define DEBUG_DEFAULT_LEVEL 3
#define DEBUG_OFF_LEVEL (-1)
#define DEBUG_FLUSH_ALL (-1)
#define DEBUG_MAX_VIEWS 10 /* level, pages and flush count too */
#define DEBUG_MAX_NAME_LEN 64
#define DEBUG_MAX_PROCF_LEN DEBUG_MAX_NAME_LEN

/* These have a structure of that name, so there ours is only debug_info_t. */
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
 *
 * Call it ``debug_info_t``: on arm and arm64, the kernel has taken the other name.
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
#undef debug_info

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

/* In place of <linux/dbf_call.h>. None of these is reached. */
#define dbf_mark_site() ((void)0)
#define dbf_exception(...) NULL
#define dbf_choose_event(...) NULL
#define dbf_message(id, tag, ...) (no_printk(__VA_ARGS__), NULL)
#define DBF_MESSAGE dbf_message
#define dbf_dev_printk(...) ((void)0)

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

static __always_inline int dbf_clamp_level(int level)
{
	if (level < 0)
		return 0;
	return level > DEBUG_MAX_LEVEL ? DEBUG_MAX_LEVEL : level;
}

static __always_inline debug_entry_t *dbf_return(debug_entry_t *entry)
{
	dbf_mark_site();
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
 * Context: May sleep.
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
static __always_inline void debug_stop_all(void)
{
	dbf_stop_all();
	/* As a jump, the call would name the caller of the function that stops. */
	barrier();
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
	return dbf_return(
		dbf_choose_event(id, dbf_clamp_level(level), data, length));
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

/* The barrier keeps the arguments' set-up from being moved before the test. */
#define DBF_SPRINTF(function, kind, id, level, ...)                      \
	({                                                               \
		debug_info_t *__dbf_id = (id);                           \
		int __dbf_level = dbf_clamp_level(level);                \
		debug_entry_t *__dbf_entry = NULL;                       \
		if (debug_level_enabled(__dbf_id, __dbf_level)) {        \
			barrier();                                       \
			__dbf_entry = dbf_return(function(               \
				__dbf_id,                                \
				DBF_TAG(THIS_MODULE, __dbf_level, kind), \
				__VA_ARGS__));                           \
		}                                                        \
		__dbf_entry;                                             \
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
 * A format that is not such a constant is copied too. A ``%p`` extension is rendered
 * at the call: that conversion costs what it does in snprintf(), and its own rules
 * about context apply. ``%pK`` counts as ``%p``, and ``%px`` is just a number.
 *
 * Return: As debug_event().
 */
#define debug_sprintf_event(id, level, ...) \
	DBF_SPRINTF(DBF_MESSAGE, DBF_TAG_EVENT, id, level, __VA_ARGS__)

#define debug_sprintf_exception(id, level, ...) \
	DBF_SPRINTF(dbf_message, DBF_TAG_EXCEPTION, id, level, __VA_ARGS__)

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
	debug_info_t info;
	void *active;
	int fast_size;
	bool is_static;
	bool is_early;
	u8 rest[2048 + 8 * sizeof(struct mutex)];
	void *buffer;
	u32 used;
	atomic_t dropped;
} __aligned(8);

int dbf_start_static(debug_info_t *id, int pages, int nr_areas,
		     struct debug_view *view, bool sized);

/* C cannot give a member the name of a variable, but an alias names the first. */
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
	static debug_info_t var                                            \
		__attribute__((__alias__("dbf_static_" #var)));            \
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
DBF_CALL(int dbf_ratelimit(debug_info_t *id, const void *site),
	 return DBF_RATELIMIT_SUPPRESSED);
DBF_CALL(__printf(4, 5) void dbf_fail_device(struct device *dev,
					     struct module *owner,
					     const char *module,
					     const char *fmt, ...));
DBF_CALL(int dbf_attach_coredump(struct device *dev, const char *module),
	 return -EOPNOTSUPP);

/**
 * dbf_create() - create a log with its view
 * @name: as for debug_register()
 * @config: the options, or NULL for the defaults; need not outlive the call
 *
 * An exception in it is an incident. End it with debug_unregister(). If it then
 * holds an exception, it lingers for readers.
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
 * With them go the log that has the name of the calling module and, for a reader
 * with ``CAP_SYSLOG``, the kernel's recent messages and the incidents.
 * ``dbf show --from /sys/class/devcoredump/devcd1/data`` reads them. While an
 * earlier devcoredump of the device is waiting, the kernel drops this one.
 *
 * Context: May sleep.
 * Return: 0, %-ENOENT if there is no such log, %-ENOMEM, or %-EOPNOTSUPP in a
 * kernel without ``CONFIG_DEV_COREDUMP``.
 */
static inline int dbf_coredump(struct device *dev)
{
	return dbf_attach_coredump(dev, KBUILD_MODNAME);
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
 * how many were suppressed. Each call site has its own limit in each log, so one
 * device does not silence another. If more than 16 sites call on one log within
 * those 5 seconds, some share a limit.
 */
#define dbf_sprintf_ratelimited(id, level, ...)                                \
	do {                                                                   \
		static char __dbf_site;                                        \
		debug_info_t *__dbf_log = (id);                                \
		int __dbf_at = (level), __dbf_missed;                          \
		if (!debug_level_enabled(__dbf_log, __dbf_at))                 \
			break;                                                 \
		__dbf_missed = dbf_ratelimit(__dbf_log, &__dbf_site);          \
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
#define dbf_dev_err(id, dev, fmt, ...)                                       \
	do {                                                                 \
		if (DBF_ENABLED) {                                           \
			dbf_dev_printk(id,                                   \
				       DBF_TAG(THIS_MODULE, DBF_ERROR_LEVEL, \
					       DBF_TAG_EXCEPTION),           \
				       KERN_ERR, dev, dev_fmt(fmt),          \
				       ##__VA_ARGS__);                       \
			dbf_mark_site();                                     \
		} else {                                                     \
			dev_err(dev, fmt, ##__VA_ARGS__);                    \
		}                                                            \
	} while (0)

/**
 * dbf_device_failed() - report that a device has failed, and keep the evidence
 * @dev: the device
 * @fmt: a format, as for dev_err()
 * @...: its arguments, which are evaluated once
 *
 * Writes the message as an exception to each of the device's logs, makes an
 * incident, and prints it with dev_err(), at most 10 times in 10 seconds for one
 * device. A work item then offers the logs as with dbf_coredump(), unless the
 * device's release() is in the calling module, which the dump could outlast.
 *
 * Under ``DBF_DISABLE`` it is just dev_err_ratelimited().
 *
 * Context: Wherever dev_err() may be called.
 */
#define dbf_device_failed(dev, fmt, ...)                                  \
	do {                                                              \
		if (DBF_ENABLED) {                                        \
			dbf_fail_device(dev, THIS_MODULE, KBUILD_MODNAME, \
					dev_fmt(fmt), ##__VA_ARGS__);     \
			dbf_mark_site();                                  \
		} else {                                                  \
			dev_err_ratelimited(dev, fmt, ##__VA_ARGS__);     \
		}                                                         \
	} while (0)

#endif /* _LINUX_DBF_H */
