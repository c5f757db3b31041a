/* SPDX-License-Identifier: GPL-2.0-or-later WITH Linux-syscall-note */
/* The format of saved files, which `dbf save` and the module write. */
#ifndef _UAPI_DBF_SAVED_H
#define _UAPI_DBF_SAVED_H

/**
 * DOC: saved files
 *
 * A saved file starts with the 8 bytes ``89 44 42 46 0d 0a 1a 0a`` and a byte
 * for the version, 3. Chunks follow, each of a type byte, the size of its body
 * in 4 bytes, the body, and the CRC-32 of all three in 4 bytes, both numbers
 * little-endian. The CRC is that of gzip. A reader skips types that it does not
 * know, and whatever follows the last field that it knows in a chunk that is not
 * a list. Any other change takes a new version.
 *
 * In a body, a number N is the LEB128 of ``N << 1 ^ N >> 63`` (zigzag), and a
 * string is its size as a number and then its bytes. What is unknown is an empty
 * string, a time of 0, or else -2. Times are in nanoseconds. Logs are numbered
 * from 0. The chunks are, in this order:
 *
 * ``I``, the source
 *	release, architecture, the name of the stop reason ("sysctl", "driver",
 *	"oops", "panic"), stop time, boot time, memory format version, active,
 *	stoppable, 1 if it was damaged. Since version 2: host, taint, alive time,
 *	the same as a monotonic time, shortages (``DBF_SHORT_OF_*``), the name of
 *	the clock ("kernel", "counter", "distrusted"), 1 if it is a previous boot.
 *	It comes again before ``E`` if a view could not be saved whole, and the later
 *	one counts.
 * ``S``, the cause of the stop or of the end; a later one replaces an earlier
 *	0 for the stop or 1 for the end, and then as in &struct dbf_incident:
 *	reason, time, monotonic, ip, cpu, pid, context, task, symbol, words.
 * ``P``, a property (any number)
 *	two strings: its key and its value.
 * ``L``, a log, followed by its ``F``, ``V`` and ``R``
 *	its number, name, flags (1 closed, 2 read from text), level, areas, pages,
 *	buf_size, word size, written, overwritten, dropped, cut. Since version 2:
 *	``DBF_LOG_*``, rings, kept area, and the epoch. Entries are ordered by their
 *	monotonic time plus the epoch; with 0, the source's alive times give it.
 *	The bytes of its rings may follow.
 * ``F``, a field
 *	the log's number, and a string that holds a &struct dbf_field_record.
 * ``V``, a view
 *	the log's number, the view's name, 1 if its text is saved, and a string
 *	with the next piece of that text.
 * ``R``, a list of records
 *	the log's number, then records to the end: area by area, oldest first. Each
 *	starts with a number: its kind plus its flags, all ``DBF_SAVED_*``.
 *
 *	A gap goes on with its area (65535 for none), its cause, and its size in
 *	slots. A line goes on with a string.
 *
 *	An entry has area, level, CPU, the wall time since the chunk's last entry (or
 *	since 1970), the caller, a string with its data, and the number of zeros that
 *	follow that data. Callers are numbered from 0 in each chunk; where one is new,
 *	its address and name follow its number. A caller may be new more than once.
 *
 *	Then come, each only with its flag: the monotonic time, printk's time, an
 *	&enum dbf_slot_context, and the pid. Each of the two times is stored as the
 *	change in "wall time less this time" since the chunk's last entry that had
 *	it, starting from 0. So it is 0 unless a clock was set.
 * ``E``, the end
 *	nothing.
 *
 * The mirror and the list of incidents are logs like any other. Version 2 has
 * neither %DBF_LOG_DMESG nor %DBF_LOG_INCIDENT_LIST. Version 1 also has no ``S`` or
 * ``F``, and no flag above %DBF_SAVED_NEWLINE.
 */

#define DBF_SAVED_MAGIC "\211DBF\r\n\032\n"
#define DBF_SAVED_MAGIC_SIZE 8
#define DBF_SAVED_VERSION 3

#define DBF_CHUNK_HEAD 5
#define DBF_CHUNK_INFO 'I'
#define DBF_CHUNK_CAUSE 'S'
#define DBF_CHUNK_PROPERTY 'P'
#define DBF_CHUNK_LOG 'L'
#define DBF_CHUNK_FIELD 'F'
#define DBF_CHUNK_VIEW 'V'
#define DBF_CHUNK_RECORDS 'R'
#define DBF_CHUNK_END 'E'

#define DBF_SAVED_UNKNOWN (-2)

/* The flags of a log */
#define DBF_SAVED_CLOSED 1
#define DBF_SAVED_TEXT 2

/* The kind of a record */
#define DBF_SAVED_KIND 3
#define DBF_SAVED_IS_MESSAGE 0 /* its data is the finished text */
#define DBF_SAVED_IS_RAW 1
#define DBF_SAVED_IS_GAP 2
#define DBF_SAVED_IS_LINE 3

/* The flags of an entry */
#define DBF_SAVED_EXCEPTION 4
#define DBF_SAVED_CUT 8
#define DBF_SAVED_NEWLINE 16 /* a final newline was taken off its text */
#define DBF_SAVED_MONOTONIC 32
#define DBF_SAVED_PRINTK 64
#define DBF_SAVED_CONTEXT 128
#define DBF_SAVED_PID 256

/* The cause of a gap. The others are those of libdbf's enum dbf_loss. */
#define DBF_SAVED_LOST_SOMEHOW 0
#define DBF_SAVED_LOST_OVERWRITTEN 1

/* The zeros behind an entry, so that a small file cannot claim much memory. */
#define DBF_SAVED_ZEROS_MAX 4000

#endif /* _UAPI_DBF_SAVED_H */
