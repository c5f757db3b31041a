/* SPDX-License-Identifier: GPL-2.0-or-later WITH Linux-syscall-note */
/*
 * What a running dbf.ko tells readers: the files under dbf/ in debugfs, and
 * its lines on the console.
 */
#ifndef _UAPI_DBF_STREAM_H
#define _UAPI_DBF_STREAM_H

#include "dbf_format.h"

/**
 * DOC: files
 *
 * Each log has a directory ``dbf/NAME`` with the files ``records``, ``stats``
 * and ``mark``, and three switches that read and take 0 or 1: ``active``,
 * ``keep_first`` and ``per_cpu``. A log that lingers after it was unregistered
 * has ``dbf/NAME~closedID``, with ``records`` and ``stats`` alone. ``dbf/.kmsg``
 * is the ``records`` file of the kernel's messages, if they are mirrored,
 * and ``dbf/.incidents`` that of the list of incidents.
 *
 * ``records`` and ``stats`` show the mode 0444, since some kernels open no other
 * under lockdown. They admit only those whom the mode of their log admits.
 *
 * ``stats`` and ``dbf/.status`` hold lines of a key, a blank and a value.
 * Readers skip keys that they do not know. ``stats`` has:
 *
 * - ``name``, ``id`` (never reused), ``closed`` (0 or 1), ``level`` (-1 for
 *   off), ``pages`` (per ring), ``areas``, ``rings`` (per area), ``buf_size``
 *   and ``active_area``.
 * - ``flags`` and ``kept_area``, as in &struct dbf_log_page.
 * - ``view KIND NAME`` for each view: ``hex_ascii``, ``sprintf``, ``fields`` or
 *   ``custom``.
 * - In slots: ``written`` since registration, ``flushed`` (also by a resize
 *   that does not keep), and ``overwritten`` since the last flush.
 * - In calls: ``dropped``, ``cut`` and ``unknown_callers``, as in
 *   &struct dbf_log_page.
 *
 * ``.status`` has:
 *
 * - ``version`` (of the memory format), ``root`` (the name of the directories
 *   with the views and sysctls), ``page_size``, ``word_size``, ``active``,
 *   ``stoppable`` and ``dictionary_bytes``.
 * - As in &struct dbf_anchor_page, with all numbers in decimal: ``release``,
 *   ``arch``, ``host``, ``taint``, ``load_time``, ``boot_offset``,
 *   ``alive_time``, ``alive_monotonic``, ``shortages``, ``clock``,
 *   ``stop_reason`` and ``stop_time``.
 * - ``incidents`` and ``incidents_saved``, as the parameters of those names, and
 *   ``kmsg_written``, the slots that the mirror has been given.
 * - ``region_bytes``, the size of this boot's half of the reserved region or 0,
 *   and ``region_room``, how many of them more logs can have. If ``persist=`` was
 *   refused, ``region_problem`` says why.
 * - While logging is stopped, as in &struct dbf_incident: ``stop_monotonic``,
 *   ``stop_cpu``, ``stop_pid``, ``stop_context``, ``stop_task`` and
 *   ``stop_symbol``; for a reader with ``CAP_SYSLOG`` also ``stop_words`` and,
 *   unless ``kptr_restrict`` is 2, ``stop_ip``. Control characters in a text are replaced by blanks.
 *
 * Each write to ``mark``, of at most %DBF_MARK_MAX bytes, logs them as a
 * message of level 0, or fails with ``ENODATA`` if the log took nothing. So
 * does a write to ``dbf/.mark``, for the log %DBF_MARK_LOG, which is registered
 * when that file is first opened.
 */

#define DBF_MARK_MAX 255
#define DBF_MARK_LOG "dbf_mark"

/**
 * DOC: previous
 *
 * ``dbf/.previous`` exists if an earlier boot has left its half of the reserved
 * region. It is raw memory, so it needs ``CAP_SYSLOG`` and ``CAP_SYS_RAWIO``.
 * It is a 64-bit ELF core file with that half as
 * its only segment, which has %DBF_PF_PREVIOUS among its flags. The kernel has
 * not checked the content. Pages that were not in use were all zeros.
 */

#define DBF_PF_PREVIOUS 0x00100000

/**
 * DOC: records
 *
 * ``records`` needs ``CAP_SYSLOG``. It is a stream of records in native byte
 * order, which reads of any size may cut anywhere. It comes in passes. A pass
 * holds what was logged since the last, area by area, and ends with
 * %DBF_STREAM_END. Then one read returns 0, and the next read starts a new
 * pass; no read waits for entries.
 *
 * An open file keeps a cursor for each ring, which starts at the last flush.
 * Every slot from there on is part of exactly one entry or gap, across
 * resizes and flushes. The rings of an area come merged by time, and a gap just
 * before the next entry of its ring. The file outlives its log: the pass that
 * ends with %DBF_STREAM_CLOSED is the last that holds anything.
 *
 * The first pass starts with a %DBF_STREAM_FIELD for each of the log's fields.
 * After a read has failed, the next goes on where that one left off.
 */

enum dbf_stream_type {
	DBF_STREAM_RAW = 1, /* an entry; the data is that of its slots */
	DBF_STREAM_MESSAGE =
		2, /* an entry; the data is its text, with %p hashed */
	DBF_STREAM_GAP = 3, /* slots that were lost */
	DBF_STREAM_END = 4,
	DBF_STREAM_FIELD = 5, /* the data is a struct dbf_field_record */
};

/* dbf_stream_record.flags */
#define DBF_STREAM_EXCEPTION 0x1
#define DBF_STREAM_CUT 0x2 /* the entry was longer than its ring */
#define DBF_STREAM_CLOSED 0x4 /* in DBF_STREAM_END: the log is unregistered */
#define DBF_STREAM_TAIL 0x8 /* the entry has a context, and a dbf_stream_tail */
#define DBF_STREAM_PID 0x10 /* that tail has a pid */
#define DBF_STREAM_OVERWRITTEN \
	0x20 /* newer entries took the slots of the gap */

/**
 * struct dbf_stream_record - one record; readers skip unknown types
 * @size: of the whole record, a multiple of 8
 * @type: an &enum dbf_stream_type
 * @flags: ``DBF_STREAM_*``
 * @area: of an entry or gap
 * @sequence: of the first slot of an entry or gap, in its ring
 * @slots: how many slots an entry or gap covers
 * @time: what the wall clock showed, in nanoseconds since 1970
 * @caller: the return address of the logging call; 0 if it is unknown, or
 *	``kptr_restrict`` was 2 when the file was opened
 * @length: of the data, which follows this structure
 * @symbol_length: of the caller's name, which follows the data; no NULs
 * @cpu: that logged the entry
 * @level: of the entry
 * @context: an &enum dbf_slot_context
 * @ring: of an entry or gap, within its area
 * @log: the log's id, as in ``stats``
 */
struct dbf_stream_record {
	uint32_t size;
	uint8_t type;
	uint8_t flags;
	uint16_t area;
	uint64_t sequence;
	uint64_t slots;
	uint64_t time;
	uint64_t caller;
	uint32_t length;
	uint16_t symbol_length;
	uint16_t cpu;
	uint8_t level;
	uint8_t context;
	uint16_t ring;
	uint32_t log;
};

/**
 * struct dbf_stream_tail - more about an entry, at the first multiple of 8
 *	behind the caller's name
 * @monotonic: its time by ``CLOCK_MONOTONIC``, which gives the entries' order
 * @printk: the time that printk would have shown
 * @pid: of the task that was running
 * @reserved: 0
 */
struct dbf_stream_tail {
	uint64_t monotonic;
	int64_t printk;
	uint32_t pid;
	uint32_t reserved;
};

_Static_assert(sizeof(struct dbf_stream_record) == 56, "readers rely on it");

/**
 * DOC: console
 *
 * With ``dump_on_oops=N``, an oops or panic prints the newest entries, log by log
 * and area by area. Every line names its log, since others may come between::
 *
 *   dbf: begin of dump boot_offset=1700924105002847113
 *   dbf: net: log level=3 pages=1 areas=4 buf_size=32 omitted=170
 *   dbf: net: text 00 01700924211:084017 3 - 0001 <poll+0x1a [net]>  first line
 *   dbf: net: line second line of that message
 *   dbf: net: more , which was too long for one
 *   dbf: net: data,hardirq 01 01700924211:084020 1 * 0001 <irq+0x70 [net]>  45434b44
 *   dbf: net: more 00000000
 *   dbf: end of dump other_logs=2 omitted=340
 *
 * ``boot_offset`` is as in &struct dbf_anchor_page. ``omitted`` counts the slots
 * since the last flush that are not shown: of one log or, at the end, of the
 * ``other_logs`` of which nothing is, and of entries that were overwritten
 * meanwhile. Marks may follow an entry's first word: its context unless that is
 * a task, and ``pid=N``. A record is printed by its fields, as text.
 *
 * An entry starts with ``text`` or ``data`` and the header of the views, but with
 * the caller's name in angle brackets (``<?>`` if there is none). ``line``
 * goes on with the entry after a newline, and ``more`` without one. In text, a
 * backslash, a byte outside 0x20 to 0x7e and a blank that would end a line are
 * written as ``\xHH``; a final newline is left out, and ``%p`` is hashed.
 * An entry that is not whole ends in %DBF_CUT_MARK.
 */

#endif /* _UAPI_DBF_STREAM_H */
