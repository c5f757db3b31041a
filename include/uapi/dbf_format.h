/* SPDX-License-Identifier: GPL-2.0-or-later WITH Linux-syscall-note */
/*
 * The memory format of dbf: what a reader finds in a crash dump.
 *
 * All fields are in the byte order of the machine that wrote them, which the
 * magic reveals. Times are in nanoseconds: a wall time counts from 1970, and a
 * monotonic time is that of CLOCK_MONOTONIC. A link is the physical address of
 * a page, or 0 for none. Reserved fields are 0.
 *
 * A released version is frozen: any change that an existing reader would
 * misread takes a new version.
 */
#ifndef _UAPI_DBF_FORMAT_H
#define _UAPI_DBF_FORMAT_H

#ifdef __KERNEL__
#include <linux/types.h>
#else
#include <stdint.h>
#endif

#define DBF_FORMAT_VERSION 3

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
 *     |--callers---------------------> table --> caller pages
 *     '--witness
 *
 * The anchor lies on a multiple of %DBF_ANCHOR_ALIGN whenever the kernel had
 * such a page to give. Each header says enough to place its page without any
 * link.
 *
 * The *witness* is a header with no page behind it, of kind %DBF_PAGE_WITNESS.
 * It lies in memory that the kernel clears early in each boot. So an instance
 * whose witness is gone is what remains of an earlier boot.
 */

/**
 * DOC: earlier versions
 *
 * Version 2 differs from version 3 as follows. It has no checks and no witness,
 * and no flag of a log above %DBF_LOG_PERSISTENT. %DBF_STOP_REBOOT is recorded
 * when the shutdown begins.
 *
 * Version 1 differs from version 2 as follows. A slot's 64 bits of time are a
 * wall time, with no context. The anchor ends behind @arch, and a log's page
 * behind @views. The only flag of a log is %DBF_LOG_CLOSED. Each area is one
 * ring, a table's @nr_rings is 0, and no slot has a pid.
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
	DBF_PAGE_WITNESS = 7,
};

/* dbf_page_header.machine */
#define DBF_MACHINE_PAGE_SHIFT(machine) ((machine) & 0x3f)
#define DBF_MACHINE_REGION 0x40 /* the page lies in a reserved region */
#define DBF_MACHINE_64BIT 0x80

/* dbf_page_header.owner. Logs count up from DBF_OWNER_FIRST_LOG. */
#define DBF_OWNER_NONE 0
#define DBF_OWNER_TEXTS 1
#define DBF_OWNER_CALLERS 2
#define DBF_OWNER_FIRST_LOG 16

/* dbf_page_header.layout */
#define DBF_LAYOUT(buf_size, area) ((buf_size) | (area) << 12)
#define DBF_LAYOUT_IN_RING(ring) ((ring) << 22)
#define DBF_LAYOUT_PID 0x80000000U /* each slot ends in a pid */
#define DBF_LAYOUT_BUF_SIZE(layout) ((layout) & 0xfff)
#define DBF_LAYOUT_AREA(layout) ((layout) >> 12 & 0x3ff)
#define DBF_LAYOUT_RING(layout) ((layout) >> 22 & 0x1ff)

/**
 * struct dbf_page_header - the start of every page
 * @magic: %DBF_PAGE_MAGIC
 * @version: %DBF_FORMAT_VERSION
 * @kind: an &enum dbf_page_kind
 * @machine: log2 of the page size, with %DBF_MACHINE_64BIT for a 64-bit long
 *	and %DBF_MACHINE_REGION
 * @generation: of a log's table and entry pages: counts resizes, modulo 256
 * @self: the physical address of this page
 * @load: a random number that all pages of one instance share
 * @owner: the id of a log, never reused in an instance, or a ``DBF_OWNER_*``
 * @index: the page's place in its table, ring or part of the dictionary
 * @layout: of an entry page: its area and ring, and the shape of its slots
 *
 * An *instance* is dbf from one loading of the module to its unloading.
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
	DBF_STOP_REBOOT = 5, /* or a halt or power-off; it stops no logging */
	DBF_STOP_SHUTDOWN = 6, /* the same, begun but not completed */
};

enum dbf_slot_context {
	DBF_IN_TASK = 0,
	DBF_IN_SOFTIRQ = 1,
	DBF_IN_HARDIRQ = 2,
	DBF_IN_NMI = 3,
};

/**
 * struct dbf_incident - what stopped logging, or ended the kernel
 * @time: its wall time
 * @monotonic: its monotonic time
 * @ip: the instruction pointer of an oops, else the caller if known, else 0
 * @reason: an &enum dbf_stop_reason, stored last; the rest counts only with one
 * @cpu: on which it happened
 * @pid: of the task that ran there
 * @context: an &enum dbf_slot_context; for an oops, of the code that faulted
 * @task: that task's name
 * @symbol: @ip as ``function+0x1a [module]``, or empty
 * @words: the kernel's own reason, like the text of a panic, or empty
 */
struct dbf_incident {
	uint64_t time;
	uint64_t monotonic;
	uint64_t ip;
	uint32_t reason;
	uint32_t cpu;
	uint32_t pid;
	uint32_t context;
	char task[16];
	char symbol[200];
	char words[256];
};

/**
 * struct dbf_clock_step - how the clocks relate from some moment on
 * @from: the monotonic time of that moment
 * @wall: add it to a monotonic time to get the wall time
 * @printk: add it to a monotonic time to get the time that printk would show
 *
 * A step is made when the wall clock is set, and after a suspend. An entry goes
 * by the latest step that is not later than itself, or else by the oldest that
 * is kept. printk's clock drifts, so @printk of the last step is kept up to date.
 */
struct dbf_clock_step {
	uint64_t from;
	int64_t wall;
	int64_t printk;
};

#define DBF_MAX_CLOCK_STEPS 96

/* dbf_anchor_page.clock: how writers get the time */
enum dbf_clock_kind {
	DBF_CLOCK_KERNEL = 0, /* from ktime_get_mono_fast_ns() */
	DBF_CLOCK_COUNTER = 1, /* from the CPU's counter, scaled by dbf */
	DBF_CLOCK_DISTRUSTED = 2, /* as the first, since the two disagreed */
};

/* dbf_anchor_page.shortages: what has run out since the module was loaded */
#define DBF_SHORT_OF_CALLERS 0x1 /* some entries have no caller */
#define DBF_SHORT_OF_TEXTS \
	0x2 /* some callers have no name; messages cost more */
#define DBF_SHORT_OF_STEPS \
	0x4 /* the oldest entries may show a wrong wall time */
#define DBF_SHORT_OF_LINGER 0x8 /* a closed log with evidence was freed */
#define DBF_SHORT_OF_REGION 0x10 /* some pages will not survive a reset */

#define DBF_UTS_LEN 72

/**
 * struct dbf_anchor_page - the root of one instance
 * @header: of kind %DBF_PAGE_ANCHOR
 * @load_time: the wall time at which the module was loaded
 * @first_log: link to the oldest &struct dbf_log_page
 * @texts: link to the table of text pages
 * @callers: link to the table of caller pages
 * @boot_offset: the wall time less printk's, at @alive_time
 * @stop_time: the wall time at which logging stopped, or 0
 * @stop_reason: an &enum dbf_stop_reason; %DBF_STOP_NONE while logging is on
 * @loads: in a reserved region, one more than in its other half; else 0
 * @release: as ``uname -r``
 * @arch: as ``uname -m``
 * @host: as ``uname -n``
 * @alive_time: the last wall time at which this instance is known to have run
 * @alive_monotonic: the same moment as a monotonic time
 * @taint: as in /proc/sys/kernel/tainted
 * @shortages: ``DBF_SHORT_OF_*``
 * @clock: an &enum dbf_clock_kind
 * @nr_steps: how many steps were ever made, at least 1
 * @reserved: 0
 * @witness: link to the witness
 * @uts_address: the address of the kernel's ``init_uts_ns``, as in VMCOREINFO
 * @unused: 0
 * @stop: the details of @stop_reason, if its reason is the same
 * @end: the last oops, panic or reboot, whether or not it stopped logging
 * @steps: step N, from 0, is in ``steps[N % DBF_MAX_CLOCK_STEPS]``. The place of
 *	the next may be half written, so one fewer than fit are kept.
 *
 * A region's count starts at random. An anchor is not the current one if another
 * has @loads higher by one. Nor is it if its witness is gone.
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
	uint32_t loads;
	char release[DBF_UTS_LEN];
	char arch[DBF_UTS_LEN];
	char host[DBF_UTS_LEN];
	uint64_t alive_time;
	uint64_t alive_monotonic;
	uint64_t taint;
	uint32_t shortages;
	uint32_t clock;
	uint32_t nr_steps;
	uint32_t reserved;
	uint64_t witness;
	uint64_t uts_address;
	uint64_t unused;
	struct dbf_incident stop;
	struct dbf_incident end;
	struct dbf_clock_step steps[DBF_MAX_CLOCK_STEPS];
};

#define DBF_NAME_LEN 64
#define DBF_MAX_LOG_VIEWS 7
#define DBF_MAX_BUF_SIZE 4000
#define DBF_MAX_AREAS 1024
#define DBF_MAX_RINGS 512
#define DBF_MAX_FIELDS 256

/* dbf_log_page.flags */
#define DBF_LOG_CLOSED 0x1 /* unregistered, but kept for readers */
#define DBF_LOG_STOPPED 0x2 /* the operator has stopped this log alone */
#define DBF_LOG_KEEP_FIRST \
	0x4 /* the next exception's area is kept, if none is */
#define DBF_LOG_PER_CPU 0x8 /* writers spread over the rings; else use ring 0 */
#define DBF_LOG_PID 0x10
#define DBF_LOG_KERNEL 0x20 /* dbf's own, which no stop affects */
#define DBF_LOG_PERSISTENT 0x40 /* all its pages lie in the reserved region */
#define DBF_LOG_INCIDENTS 0x80 /* an incident moves it to its next area */
#define DBF_LOG_PAYLOAD 0x100 /* it may hold what is withheld by default */
#define DBF_LOG_DMESG 0x200 /* the mirror; with DBF_LOG_KERNEL */
#define DBF_LOG_INCIDENT_LIST 0x400 /* with DBF_LOG_KERNEL */
/* The upper half: 1 more than the debug calls of the log's module, or 0. */
#define DBF_LOG_WITH_SITES(sites) (((sites) + 1U) << 16)
#define DBF_LOG_SITES(flags) ((int)((flags) >> 16) - 1)

/* dbf_log_page.view_kinds */
enum dbf_view_kind {
	DBF_VIEW_NONE = 0,
	DBF_VIEW_CUSTOM = 1,
	DBF_VIEW_HEX_ASCII = 2,
	DBF_VIEW_SPRINTF = 3,
	DBF_VIEW_FIELDS = 4,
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
 * @kept_area: the area that exceptions pass over, or -1
 * @nr_fields: 0 to %DBF_MAX_FIELDS
 * @fields: ids of texts, each of which holds a &struct dbf_field_record
 *
 * If @next_table is neither 0 nor @table, a resize was under way. Each ring
 * then holds the entries of @table, followed by those of @next_table from lap
 * 1 on. Of the latter's &struct dbf_ring_counters only the head counts; its lap 0 holds
 * copies. The new table may have more rings than the old, never fewer.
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
	int32_t kept_area;
	uint32_t nr_fields;
	uint32_t fields[DBF_MAX_FIELDS];
};

/**
 * DOC: kernel messages
 *
 * The log with %DBF_LOG_DMESG is the *mirror*. It has a message with finished text
 * for each of printk's records, which ends in a newline. The level is printk's,
 * 0 to 7. CPU, context and caller are unknown, and stored as 0.
 *
 * A log with %DBF_LOG_KERNEL, but neither %DBF_LOG_DMESG nor
 * %DBF_LOG_INCIDENT_LIST, has a message for each call of printk(). In version 2
 * it has them all; since then, only the last line, until the mirror has
 * got it. Level and caller mean nothing. A message that does not end in a newline
 * goes on in the next, if that is of the same CPU and context and comes within a
 * second.
 */

/**
 * DOC: incidents
 *
 * The log with %DBF_LOG_INCIDENT_LIST has a message for each incident::
 *
 *   3 error
 *   usb 2-1: device not accepting address 2
 *   1 xhci_hcd
 *   0 usb_storage
 *
 * The first line has its number, from 1, and its kind: ``error``, ``warning``,
 * ``match``, ``exception``, ``device`` or ``oops``. The second has its cause. Each
 * other has the area that a log has left, and that log's name; or ``+N`` at the
 * end, for N more logs. The mirror moves later, and is not named.
 */

/**
 * struct dbf_table_page - one page of a table of 64-bit cells
 * @header: of kind %DBF_PAGE_TABLE
 * @next: link to the page on which the table goes on
 * @pages_per_area: in each page of a log's table
 * @nr_areas: in each page of a log's table
 * @nr_rings: of each area, 1 to %DBF_MAX_RINGS; in each page of a log's table
 * @check: see dbf_check_table()
 * @reserved: 0
 * @cells: to the end of the page; unused ones are 0
 *
 * A table of the dictionary holds links, in the order of the pages' indexes.
 *
 * An area consists of @nr_rings rings of @pages_per_area pages each; its entries
 * are theirs, merged by time. The table of a log lists the rings of area 0, then
 * those of area 1, and so on. It holds a &struct dbf_ring_counters for each ring, and
 * then the links to the pages of each. If @nr_rings is above 1, zeros pad every
 * &struct dbf_ring_counters to %DBF_COUNTERS_STRIDE bytes, so that CPUs share no cache line.
 * So they do in a reserved region, but for the cell right behind the counters,
 * which holds their check.
 */
struct dbf_table_page {
	struct dbf_page_header header;
	uint64_t next;
	uint32_t pages_per_area;
	uint32_t nr_areas;
	uint32_t nr_rings;
	uint32_t check;
	uint32_t reserved[2];
	uint64_t cells[];
};

#define DBF_COUNTERS_STRIDE 64

/**
 * struct dbf_ring_counters - how far one ring is filled
 * @head: the position that the next writer takes
 * @origin: subtract it from a position, modulo 2^64, to get a sequence number
 * @floor: the sequence number below which slots were flushed
 * @base: the sequence number below which slots were never in these pages
 *
 * An entry page holds as many slots as fit behind its header. In a ring of N
 * slots, position P is slot ``P % N`` in lap ``P / N``. Positions start at N.
 *
 * Sequence numbers count a ring's slots from 0, across resizes. With
 * ``end = head - origin``, what can be read starts at the greatest of @floor,
 * @base and ``end - N``; all from @floor up to there was overwritten.
 */
struct dbf_ring_counters {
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
#define DBF_SLOT_CUT 0x40 /* in the last slot only: the ring was too small */
#define DBF_SLOT_LAP_SHIFT 8 /* the other 24 bits are the lap's lowest */

/* dbf_slot.source */
#define DBF_SOURCE(caller, level, cpu) ((caller) << 16 | (level) << 13 | (cpu))
#define DBF_SOURCE_CALLER(source) ((source) >> 16)
#define DBF_SOURCE_LEVEL(source) ((source) >> 13 & 7)
#define DBF_SOURCE_CPU(source) ((source) & 0x1fff)

/* The 64 bits of dbf_slot.time_low and time_high. The top two are 0. */
#define DBF_STAMP_CONTEXT_SHIFT 60
#define DBF_STAMP_TIME(stamp) \
	((stamp) & ((1ULL << DBF_STAMP_CONTEXT_SHIFT) - 1))
#define DBF_STAMP_CONTEXT(stamp) ((stamp) >> DBF_STAMP_CONTEXT_SHIFT & 3)

/**
 * struct dbf_slot - one slot of an entry page
 * @state: ``DBF_SLOT_*`` and the lap
 * @source: caller id, level and CPU
 * @time_low: the lower half of the stamp: a monotonic time and a context
 * @time_high: the upper half of the stamp
 * @data: ``buf_size`` bytes. Zeros follow short raw data; what follows the end
 *	of a message is undefined.
 *
 * With %DBF_LAYOUT_PID a slot is 4 bytes longer, and ends in the pid of the task
 * that was running. In a reserved region, its data is padded to 8 bytes and it
 * ends in a check of 4 bytes, behind any pid.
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
#define DBF_CHECKED_SLOT_SIZE(buf_size) \
	(sizeof(struct dbf_slot) + (((buf_size) + 7) & ~7U) + 4)

/**
 * struct dbf_text - a format, constant string or caller's name
 * @length: of @bytes, without the NUL that follows them
 * @bytes: the text
 *
 * Texts lie in text pages, 4-aligned and never across two. The id of a text is
 * ``page index * page size + offset in the page``; 0 is none. The 4 bytes before
 * a text are its check.
 */
struct dbf_text {
	uint32_t length;
	char bytes[];
};

/**
 * struct dbf_caller - a place that logged
 * @address: the return address of the logging call; if its driver was reloaded,
 *	the latest that this place has had
 * @name: the id of a text like ``function+0x1a [module]``, or 0
 * @reserved: its check in the high half; the rest is for the module's own use.
 *	0 in version 1.
 *
 * The id of a caller is ``(page index * page size + offset in the page) / 16``,
 * in the caller pages; 0 is unknown.
 */
struct dbf_caller {
	uint64_t address;
	uint32_t name;
	uint32_t reserved;
};

/* dbf_field_record.type */
enum dbf_field_type {
	DBF_FIELD_IS_UNSIGNED = 1,
	DBF_FIELD_IS_SIGNED = 2,
	DBF_FIELD_IS_HEX = 3,
	DBF_FIELD_IS_BOOL = 4,
	DBF_FIELD_IS_ENUM = 5,
	DBF_FIELD_IS_FLAGS = 6,
	DBF_FIELD_IS_TEXT = 7,
	DBF_FIELD_IS_BYTES = 8,
	DBF_FIELD_IS_CASE = 9,
	DBF_FIELD_IS_END_CASE = 10,
};

/**
 * struct dbf_field_record - one field of a log's records
 * @type: an &enum dbf_field_type; readers skip a field of any other
 * @big_endian: 1 or 0: the byte order of a number in the record
 * @shift: the lowest bit of the number that belongs to the field
 * @bits: how many bits do, 1 to ``8 * size - shift``; 0 for text and bytes
 * @offset: in the record
 * @size: 1, 2, 4 or 8 for a number; offset and size lie within ``buf_size``
 * @value: that a %DBF_FIELD_IS_CASE asks for
 * @names: the field's name and a NUL. For an enum or flags, any number of pairs
 *	follow: 4 bytes with a value or the number of a bit, then a name and a NUL.
 *
 * Unlike all else, a description is little-endian on every machine, so that it
 * can be passed on as it is.
 */
struct dbf_field_record {
	uint8_t type;
	uint8_t big_endian;
	uint8_t shift;
	uint8_t bits;
	uint8_t offset[2];
	uint8_t size[2];
	uint8_t value[4];
	char names[];
};

/**
 * DOC: fields
 *
 * In a log with fields, each raw entry of one slot is a record. It prints as
 * ``name=value`` for each field that applies, with blanks between. Messages
 * print as text, and a longer raw entry or one to which no field applies as hex.
 *
 * A *case* prints nothing. The fields behind it, up to the next case or the end
 * of cases, apply only if the case's number equals its value. As in a switch of
 * C, fields behind several cases in a row apply if any of them matches.
 *
 * Numbers print as ``%llu``, ``%lld`` or ``0x%llx``, and a bool as ``true`` or
 * ``false``. An enum prints as its name, or else as ``%llu``. Flags print as
 * the names of the bits that are set, lowest first and joined by ``|``, with all
 * other bits last as ``0x%llx``; no bit at all is ``0``. Bytes print as ``%02x``
 * each. Text ends at its first NUL and stands in double quotes, with ``\xHH``
 * for a quote, a backslash and any byte outside 0x20 to 0x7e.
 */

/**
 * DOC: messages
 *
 * The data of a message is a series of words, each a kernel ``long``, and then
 * the bytes of the copied strings, in order and without NULs.
 *
 * The first word is a string reference to the format. If that is a copy, it is
 * the finished text and has no arguments; but with %DBF_STRING_FORMAT, the copy is
 * the format, and it and a NUL come before the other words. A word follows for each
 * ``*`` and each conversion, except that ``ll`` and ``L`` take 8 bytes on any
 * machine. Only as many low bits of a word count as its conversion uses.
 *
 * The word of a ``%s`` is a string reference too: the id of a text, or
 * %DBF_STRING_COPY with a length. A string with a precision is always a copy,
 * to which the precision has been applied. A copy ends after %DBF_STRING_MAX
 * bytes; with %DBF_STRING_CUT, it stands for its bytes and then %DBF_CUT_MARK.
 * %DBF_STRING_WITHHELD with a length has no bytes, and prints as
 * ``[32 bytes withheld]``.
 *
 * A format holds only ``%%``, and the conversions ``c s p d i u o x X`` with the
 * flags ``-+ #0``, a width, a precision and ``hh h l ll L z t``. They print as in
 * the kernel's vsnprintf(), with a ``*`` width clamped to %DBF_WIDTH_MAX either way
 * and a ``*`` precision to 0 to %DBF_PRECISION_MAX. ``%pK`` counts as ``%p``, which
 * a running kernel hashes and a dump's reader prints as ``%px``.
 *
 * The word of any other ``%p`` extension, and of an unsigned ``t`` on a 32-bit
 * machine, is a string reference to all that the conversion printed, of any
 * length. With %DBF_STRING_FORMAT, as for ``%pV``, that copy is the data of another
 * message, up to %DBF_MESSAGE_MAX_DEPTH deep. Versions 1 and 2 have neither these
 * conversions nor the two flags.
 *
 * Data that was cut prints as far as the first conversion whose word or string
 * is not whole, then what there is of such a string, bare, then %DBF_CUT_MARK.
 * (If even the words are not whole, no copied string has any bytes.) Text
 * longer than %DBF_TEXT_MAX is cut there and followed by %DBF_CUT_MARK.
 */

#define DBF_STRING_COPY 0x80000000U
#define DBF_STRING_CUT 0x40000000U
#define DBF_STRING_WITHHELD 0x20000000U
#define DBF_STRING_FORMAT 0x10000000U
#define DBF_STRING_FOREIGN 0x10000U /* finished text that no driver logged */
#define DBF_STRING_LENGTH(reference) ((reference) & 0xffff)
#define DBF_STRING_WITHHELD_LENGTH(reference) ((reference) & 0xfffffff)
#define DBF_STRING_MAX 255
#define DBF_WIDTH_MAX 999999
#define DBF_PRECISION_MAX 32767
#define DBF_MESSAGE_MAX_DEPTH 3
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
 * less one final newline. ``fields`` is like ``sprintf``, but prints a record
 * by its fields.
 */

/**
 * DOC: checks
 *
 * Memory that goes through a reset may decay, or miss what was still in a cache.
 * So all that a reader shows of a reserved region has a check. Texts, callers
 * and table pages have theirs wherever they lie. The inline functions of
 * ``dbf_format.h`` define the checks. They guard against accidents, not forgery.
 *
 * The anchor and the page of a log are checked in *lines* of %DBF_LINE_SIZE
 * bytes, so that damage to one part spares the others. An array of 32-bit checks
 * at %DBF_LINE_CHECKS_AT has one for each line of the page's structure.
 *
 * The check of a slot starts with dbf_check_slot(). It takes a step for each 8
 * bytes that the entry has put into the slot, read as one number, and a last one
 * for the stamp plus dbf_check_writer(); it is the low half of the result. A
 * reader finds the number of steps by trying; in raw data, zeros must follow.
 * Since the check covers the slot's ring and its whole position, no slot passes
 * for that of another lap. The head has no check: the slots bear it out.
 */

#define DBF_PAGE_HAS_LINES(kind) \
	((kind) == DBF_PAGE_ANCHOR || (kind) == DBF_PAGE_LOG)
#define DBF_LINE_SIZE 64
#define DBF_LINE_CHECKS_AT 3840
#define DBF_CHECK_FACTOR 0x9e3779b97f4a7c15ULL

static inline uint64_t dbf_check_step(uint64_t sum, uint64_t number)
{
	sum = (sum + number) * DBF_CHECK_FACTOR;
	return sum << 31 | sum >> 33;
}

/* Of a text, @seed is its id. */
static inline uint32_t dbf_check_bytes(uint64_t seed, const void *bytes,
				       uint32_t size)
{
	uint64_t sum = dbf_check_step(seed, (uint64_t)size << 32);
	uint32_t i;

	for (i = 0; i < size; i++)
		sum = dbf_check_step(sum, ((const uint8_t *)bytes)[i]);
	return (uint32_t)sum;
}

static inline uint32_t dbf_check_caller(uint32_t id, uint64_t address,
					uint32_t name)
{
	uint64_t sum = dbf_check_step((uint64_t)id << 32, name);

	return (uint32_t)dbf_check_step(sum, address) >> 16;
}

/* Ties a check to a part of what the page belongs to. It is odd. */
static inline uint64_t dbf_check_seed(const struct dbf_page_header *page,
				      uint32_t part)
{
	uint64_t sum = dbf_check_step((uint64_t)page->load << 32, page->owner);

	return dbf_check_step(sum, (uint64_t)page->generation << 32 | part) | 1;
}

/* Of a ring, from the header of any page of its table or its entries. */
static inline uint64_t dbf_check_ring_seed(const struct dbf_page_header *page,
					   uint32_t area, uint32_t ring)
{
	return dbf_check_seed(page, area * DBF_MAX_RINGS + ring);
}

static inline uint32_t dbf_check_line(const struct dbf_page_header *page,
				      uint32_t line, const void *bytes)
{
	return dbf_check_bytes(dbf_check_seed(page, line), bytes,
			       DBF_LINE_SIZE);
}

static inline uint32_t dbf_check_table(const struct dbf_page_header *page,
				       uint32_t pages_per_area,
				       uint32_t nr_areas, uint32_t nr_rings)
{
	uint64_t sum = dbf_check_seed(page, pages_per_area);

	return (uint32_t)dbf_check_step(dbf_check_step(sum, nr_areas),
					nr_rings);
}

static inline uint64_t
dbf_check_counters(uint64_t ring_seed, const struct dbf_ring_counters *counters)
{
	uint64_t sum = dbf_check_step(ring_seed, counters->origin);

	return dbf_check_step(dbf_check_step(sum, counters->floor),
			      counters->base);
}

/* @flags are ``DBF_SLOT_*`` but for the first two. */
static inline uint64_t dbf_check_slot(uint64_t ring_seed, uint64_t position,
				      uint32_t flags)
{
	return ((position << 8) + flags) * ring_seed;
}

/* @pid is 0 if there is none. */
static inline uint64_t dbf_check_writer(uint32_t source, uint32_t pid)
{
	return ((uint64_t)pid << 32 | source) * DBF_CHECK_FACTOR;
}

_Static_assert(sizeof(struct dbf_anchor_page) <= DBF_LINE_CHECKS_AT, "room");
_Static_assert(sizeof(struct dbf_page_header) == 32, "it is frozen");
_Static_assert(sizeof(struct dbf_incident) == 512, "it is frozen");
_Static_assert(sizeof(struct dbf_anchor_page) == 3696, "it is frozen");
_Static_assert(sizeof(struct dbf_log_page) == 1648, "it is frozen");
_Static_assert(sizeof(struct dbf_table_page) == 64, "it is frozen");
_Static_assert(sizeof(struct dbf_ring_counters) == 32, "it is frozen");
_Static_assert(sizeof(struct dbf_slot) == 16, "it is frozen");
_Static_assert(sizeof(struct dbf_text) == 4, "it is frozen");
_Static_assert(sizeof(struct dbf_caller) == 16, "it is frozen");
_Static_assert(sizeof(struct dbf_field_record) == 12, "it is frozen");

#endif /* _UAPI_DBF_FORMAT_H */
