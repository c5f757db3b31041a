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

#define DBF_EXCERPT_VERSION 2

/**
 * DOC: console
 *
 * With ``dump_on_oops=N``, an oops or panic prints an *excerpt*: the newest
 * entries, log by log::
 *
 *   dbf: ~3f2a.1 begin version=2 boot_offset=1700924105002847113 ~93ce8b
 *   dbf: ~3f2a.2 incident 1700924209.731002 1 error\x0aeth0: no link\x0a0 net ~c6c1eb
 *   dbf: ~3f2a.3 log net level=3 pages=1 areas=4 buf_size=32 flags=0 omitted=17 ~cd9218
 *   dbf: ~3f2a.4 text net 0 1700924211.084017 3 cpu1 poll+0x1a [net]: a long \ ~aabac1
 *   dbf: ~3f2a.5 more message ~dcfc5b
 *   dbf: ~3f2a.6 data,nmi net 1 1700924211.084020 1* cpu1 ?: 45434b44 ~1174c8
 *   dbf: ~3f2a.7 end other_logs=2 omitted=340 ~532ae2
 *
 * A line starts with the excerpt's id, in four hex digits, and its own number, so
 * that of the last line is their count. It ends in its check: in hex, the low 24
 * bits of zlib's CRC-32 of everything from the first ``~`` to the second. No line
 * has two blanks in a row. Readers skip words and keys that they do not know.
 *
 * ``boot_offset`` is as in &struct dbf_anchor_page, and ``flags`` as in
 * &struct dbf_log_page. ``omitted`` counts the slots since the last flush that
 * are not shown: of one log or, at the end, of the ``other_logs`` of which nothing
 * is, and of entries that were overwritten meanwhile. An ``incident`` has its time
 * and its message from the list of incidents.
 *
 * An entry starts with ``text`` or ``data``. Marks may follow that word: its
 * context unless that is a task, and ``pid=N``. Then come its log, area, time,
 * level (with ``*`` for an exception), CPU and caller (``?`` if there is none).
 * A record is printed by its fields, as text. After a final backslash, the entry
 * goes on in a line ``more``. One that is not whole ends in %DBF_CUT_MARK.
 *
 * In text and names, ``\xHH`` stands for a backslash, a ``~``, a byte that is not
 * printable ASCII, and a blank that is in a name, follows another or ends the
 * entry. A final newline is left out, and ``%p`` is hashed.
 *
 * Version 1 had neither numbers nor checks, and started with ``begin of dump``.
 */

#endif /* _UAPI_DBF_STREAM_H */
