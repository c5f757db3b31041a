/* SPDX-License-Identifier: GPL-2.0-or-later WITH Linux-syscall-note */
/*
 * The memory format of dbf: what a reader finds in a crash dump.
 *
 * All fields are in the byte order of the machine that wrote them, which the
 * magic reveals. Times are nanoseconds since 1970. A link is the physical
 * address of a page, or 0 for none. Reserved fields are 0.
 *
 * Version 1 is frozen: any change that an existing reader would misread takes
 * a new version.
 */
#ifndef _UAPI_DBF_FORMAT_H
#define _UAPI_DBF_FORMAT_H

#ifdef __KERNEL__
#include <linux/types.h>
#else
#include <stdint.h>
#endif

#define DBF_FORMAT_VERSION 1

/**
 * DOC: pages
 *
 * Every page starts with a &struct dbf_page_header, and is wiped before it is
 * freed. A page is genuine only if it lies at the address that it names, which
 * rejects the copies in a page cache. The links form a tree::
 *
 *   anchor --first_log--> log --next--> log ...
 *     |                    '--table--> table --> entry pages
 *     |--texts-----------------------> table --> text pages
 *     '--callers---------------------> table --> caller pages
 *
 * The anchor lies on a multiple of %DBF_ANCHOR_ALIGN whenever the kernel had
 * such a page to give. Each header says enough to place its page without any
 * link.
 */

#define DBF_PAGE_MAGIC 0xdbf1ec0dU
#define DBF_ANCHOR_ALIGN (2UL << 20)

enum dbf_page_kind {
	DBF_PAGE_ANCHOR = 1,
	DBF_PAGE_LOG = 2,
	DBF_PAGE_TABLE = 3,
	DBF_PAGE_ENTRIES = 4,
	DBF_PAGE_TEXTS = 5,
	DBF_PAGE_CALLERS = 6,
};

/* dbf_page_header.machine */
#define DBF_MACHINE_PAGE_SHIFT(machine) ((machine)&0x3f)
#define DBF_MACHINE_64BIT 0x80

/* dbf_page_header.owner. Logs count up from DBF_OWNER_FIRST_LOG. */
#define DBF_OWNER_NONE 0
#define DBF_OWNER_TEXTS 1
#define DBF_OWNER_CALLERS 2
#define DBF_OWNER_FIRST_LOG 16

/* dbf_page_header.layout. Its top 10 bits are kept for a ring index. */
#define DBF_LAYOUT(buf_size, area) ((buf_size) | (area) << 12)
#define DBF_LAYOUT_BUF_SIZE(layout) ((layout)&0xfff)
#define DBF_LAYOUT_AREA(layout) ((layout) >> 12 & 0x3ff)

/**
 * struct dbf_page_header - the start of every page
 * @magic: %DBF_PAGE_MAGIC
 * @version: %DBF_FORMAT_VERSION
 * @kind: an &enum dbf_page_kind
 * @machine: log2 of the page size, with %DBF_MACHINE_64BIT for a 64-bit long
 * @generation: of a log's table and entry pages: counts resizes, modulo 256
 * @self: the physical address of this page
 * @load: a random number that all pages of one load of the module share
 * @owner: the id of a log, never reused within a load, or a ``DBF_OWNER_*``
 * @index: the page's place in its table, area or part of the dictionary
 * @layout: of an entry page: its area, and the ``buf_size`` of its log
 */
struct dbf_page_header {
	uint32_t magic;
	uint8_t version;
	uint8_t kind;
	uint8_t machine;
	uint8_t generation;
	uint64_t self;
	uint32_t load;
	uint32_t owner;
	uint32_t index;
	uint32_t layout;
};

enum dbf_stop_reason {
	DBF_STOP_NONE = 0,
	DBF_STOP_SYSCTL = 1,
	DBF_STOP_DRIVER = 2,
	DBF_STOP_OOPS = 3,
	DBF_STOP_PANIC = 4,
};

#define DBF_UTS_LEN 72

/**
 * struct dbf_anchor_page - the root of one load of the module
 * @header: of kind %DBF_PAGE_ANCHOR
 * @load_time: when the module was loaded; of several anchors the newest counts
 * @first_log: link to the oldest &struct dbf_log_page
 * @texts: link to the table of text pages
 * @callers: link to the table of caller pages
 * @boot_offset: subtract it from a time to get the time that printk would show
 * @stop_time: when logging stopped, or 0
 * @stop_reason: an &enum dbf_stop_reason; %DBF_STOP_NONE while logging is on
 * @reserved: 0
 * @release: as ``uname -r``
 * @arch: as ``uname -m``
 */
struct dbf_anchor_page {
	struct dbf_page_header header;
	uint64_t load_time;
	uint64_t first_log;
	uint64_t texts;
	uint64_t callers;
	int64_t boot_offset;
	uint64_t stop_time;
	uint32_t stop_reason;
	uint32_t reserved;
	char release[DBF_UTS_LEN];
	char arch[DBF_UTS_LEN];
};

#define DBF_NAME_LEN 64
#define DBF_MAX_LOG_VIEWS 7
#define DBF_MAX_BUF_SIZE 4000
#define DBF_MAX_AREAS 1024

/* dbf_log_page.flags */
#define DBF_LOG_CLOSED 0x1 /* unregistered, but kept for readers */

/* dbf_log_page.view_kinds */
enum dbf_view_kind {
	DBF_VIEW_NONE = 0,
	DBF_VIEW_CUSTOM = 1,
	DBF_VIEW_HEX_ASCII = 2,
	DBF_VIEW_SPRINTF = 3,
};

/**
 * struct dbf_log_page - one log
 * @header: of kind %DBF_PAGE_LOG; its owner is the log's id
 * @next: link to the next log
 * @table: link to the table of the current generation
 * @next_table: link to the table of the generation that a resize is moving to
 * @dropped: calls that wrote nothing because a slot was not free
 * @cut: calls whose data was longer than an area
 * @unknown_callers: calls whose caller the dictionary had no room for
 * @level: 0 to 6, or -1 for off
 * @flags: ``DBF_LOG_*``
 * @nr_areas: 1 to %DBF_MAX_AREAS
 * @buf_size: 1 to %DBF_MAX_BUF_SIZE
 * @name: unique among the logs that are not closed
 * @view_kinds: an &enum dbf_view_kind for each of @views; skip %DBF_VIEW_NONE
 * @reserved: 0
 * @views: the names of the registered views
 *
 * If @next_table is neither 0 nor @table, a resize was under way. Each area
 * then holds the entries of @table, followed by those of @next_table from lap
 * 1 on. Of the latter's &struct dbf_area only the head counts; its lap 0 holds
 * copies.
 */
struct dbf_log_page {
	struct dbf_page_header header;
	uint64_t next;
	uint64_t table;
	uint64_t next_table;
	uint64_t dropped;
	uint64_t cut;
	uint64_t unknown_callers;
	int32_t level;
	uint32_t flags;
	uint32_t nr_areas;
	uint32_t buf_size;
	char name[DBF_NAME_LEN];
	uint8_t view_kinds[DBF_MAX_LOG_VIEWS];
	uint8_t reserved;
	char views[DBF_MAX_LOG_VIEWS][DBF_NAME_LEN];
};

/**
 * struct dbf_table_page - one page of a table of 64-bit cells
 * @header: of kind %DBF_PAGE_TABLE
 * @next: link to the page on which the table goes on
 * @pages_per_area: in each page of a log's table
 * @nr_areas: in each page of a log's table
 * @reserved: 0
 * @cells: to the end of the page; unused ones are 0
 *
 * A table of the dictionary holds links, in the order of the pages' indexes.
 * The table of a log holds a &struct dbf_area for each area, then the links to
 * the pages of area 0, then those of area 1, and so on.
 */
struct dbf_table_page {
	struct dbf_page_header header;
	uint64_t next;
	uint32_t pages_per_area;
	uint32_t nr_areas;
	uint64_t reserved[2];
	uint64_t cells[];
};

/**
 * struct dbf_area - how far an area is filled
 * @head: the position that the next writer takes
 * @origin: subtract it from a position, modulo 2^64, to get a sequence number
 * @floor: the sequence number below which slots were flushed
 * @base: the sequence number below which slots were never in these pages
 *
 * An entry page holds as many slots as fit behind its header. In an area of N
 * slots, position P is slot ``P % N`` in lap ``P / N``. Positions start at N.
 *
 * Sequence numbers count an area's slots from 0, across resizes. With
 * ``end = head - origin``, what can be read starts at the greatest of @floor,
 * @base and ``end - N``; all from @floor up to there was overwritten.
 */
struct dbf_area {
	uint64_t head;
	uint64_t origin;
	uint64_t floor;
	uint64_t base;
};

/* dbf_slot.state */
#define DBF_SLOT_BUSY 0x01 /* claimed, and not yet filled */
#define DBF_SLOT_COMMITTED 0x02
#define DBF_SLOT_FIRST 0x04
#define DBF_SLOT_LAST 0x08
#define DBF_SLOT_MESSAGE 0x10 /* the data is a message, not raw bytes */
#define DBF_SLOT_EXCEPTION 0x20 /* in the last slot only */
#define DBF_SLOT_CUT 0x40 /* in the last slot only: the area was too small */
#define DBF_SLOT_LAP_SHIFT 8 /* the other 24 bits are the lap's lowest */

/* dbf_slot.source */
#define DBF_SOURCE(caller, level, cpu) ((caller) << 16 | (level) << 13 | (cpu))
#define DBF_SOURCE_CALLER(source) ((source) >> 16)
#define DBF_SOURCE_LEVEL(source) ((source) >> 13 & 7)
#define DBF_SOURCE_CPU(source) ((source)&0x1fff)

/**
 * struct dbf_slot - one slot of an entry page
 * @state: ``DBF_SLOT_*`` and the lap
 * @source: caller id, level and CPU
 * @time_low: the lower half of the time
 * @time_high: the upper half of the time
 * @data: ``buf_size`` bytes; zeros pad raw data, and anything a message
 *
 * A slot is valid if it is committed with the lap of its position. An entry is
 * a run of valid slots from one marked first to one marked last; its data is
 * theirs, joined. Every other position below the head counts as lost.
 */
struct dbf_slot {
	uint32_t state;
	uint32_t source;
	uint32_t time_low;
	uint32_t time_high;
	uint8_t data[];
};

#define DBF_SLOT_SIZE(buf_size) \
	(sizeof(struct dbf_slot) + (((buf_size) + 3) & ~3U))

/**
 * struct dbf_text - a format, constant string or caller's name
 * @length: of @bytes, without the NUL that follows them
 * @bytes: the text
 *
 * Texts lie in text pages, 4-aligned and never across two. The id of a text is
 * ``page index * page size + offset in the page``; 0 is none.
 */
struct dbf_text {
	uint32_t length;
	char bytes[];
};

/**
 * struct dbf_caller - a place that logged
 * @address: the return address of the logging call
 * @name: the id of a text like ``function+0x1a [module]``, or 0
 * @reserved: 0
 *
 * The id of a caller is ``(page index * page size + offset in the page) / 16``,
 * in the caller pages; 0 is unknown.
 */
struct dbf_caller {
	uint64_t address;
	uint32_t name;
	uint32_t reserved;
};

/**
 * DOC: messages
 *
 * The data of a message is a series of words, each a kernel ``long``, and then
 * the bytes of the copied strings, in order and without NULs.
 *
 * The first word is a string reference to the format. If that is a copy, it is
 * the finished text and has no arguments. Otherwise a word follows for each
 * ``*`` and each conversion, except that ``ll`` and ``L`` take 8 bytes on any
 * machine. Only as many low bits of a word count as its conversion uses.
 *
 * The word of a ``%s`` is a string reference too: the id of a text, or
 * %DBF_STRING_COPY with a length. A string with a precision is always a copy,
 * to which the precision has been applied. A copy ends after %DBF_STRING_MAX
 * bytes; with %DBF_STRING_CUT, it stands for its bytes and then %DBF_CUT_MARK.
 *
 * A format in the dictionary holds only ``%%``, and the conversions ``c s p px
 * d i u o x X`` with the flags ``-+ #0``, a width, a precision and, for
 * integers, ``hh h l ll L z t``. They print as in the kernel's vsnprintf(),
 * with a ``*`` width clamped to %DBF_WIDTH_MAX either way and a ``*`` precision
 * to 0 to %DBF_PRECISION_MAX. Outside the views, ``%p`` prints as ``%px``.
 *
 * Data that was cut prints as far as the first conversion whose word or string
 * is not whole, then what there is of such a string, bare, then %DBF_CUT_MARK.
 * (If even the words are not whole, no copied string has any bytes.) Text
 * longer than %DBF_TEXT_MAX is cut there and followed by %DBF_CUT_MARK.
 */

#define DBF_STRING_COPY 0x80000000U
#define DBF_STRING_CUT 0x40000000U
#define DBF_STRING_LENGTH(reference) ((reference)&0xffff)
#define DBF_STRING_MAX 255
#define DBF_WIDTH_MAX 999999
#define DBF_PRECISION_MAX 32767
#define DBF_TEXT_MAX 65528
#define DBF_CUT_MARK "[cut]"

/**
 * DOC: views
 *
 * The built-in views print the areas in order, each from its oldest entry. A
 * line starts with ``"%02u %011llu:%06u %u %c %04u %0*lx  "``: the area, seconds,
 * microseconds, level, ``*`` for an exception or else ``-``, CPU, and the
 * caller's address as wide as a pointer.
 *
 * Both views print a raw entry as one line for each slot: ``"%02x "`` for each
 * of its ``buf_size`` bytes, ``"| "``, the bytes again with a dot for those
 * outside 0x20 to 0x7e, and a newline. Only the last line shows an exception.
 *
 * ``sprintf`` prints a message as its text, and a newline unless the text ends
 * with one. ``hex_ascii`` prints it like a raw entry whose data is the text,
 * less one final newline.
 */

_Static_assert(sizeof(struct dbf_page_header) == 32, "version 1 is frozen");
_Static_assert(sizeof(struct dbf_anchor_page) == 232, "version 1 is frozen");
_Static_assert(sizeof(struct dbf_log_page) == 616, "version 1 is frozen");
_Static_assert(sizeof(struct dbf_table_page) == 64, "version 1 is frozen");
_Static_assert(sizeof(struct dbf_area) == 32, "version 1 is frozen");
_Static_assert(sizeof(struct dbf_slot) == 16, "version 1 is frozen");
_Static_assert(sizeof(struct dbf_text) == 4, "version 1 is frozen");
_Static_assert(sizeof(struct dbf_caller) == 16, "version 1 is frozen");

#endif /* _UAPI_DBF_FORMAT_H */
