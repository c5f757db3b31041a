/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef DBF_SAVED_FORMAT_H
#define DBF_SAVED_FORMAT_H

#include <stddef.h>
#include <stdint.h>

/**
 * DOC: saved files
 *
 * A saved file starts with the 8 bytes ``89 44 42 46 0d 0a 1a 0a`` and a byte
 * for the version, 1. Chunks follow, each of a type byte, the size of its body
 * in 4 bytes, the body, and the CRC-32 of all three in 4 bytes, both numbers
 * little-endian. A reader skips types that it does not know, and whatever
 * follows the last field that it knows in a chunk that is not a list. Any other
 * change takes a new version.
 *
 * In a body, a number is zigzag LEB128, -2 where it is unknown, and a string is
 * its size and then its bytes. Logs are numbered from 0.
 *
 * ``I``, the source
 *	release, architecture, stop reason, stop time, boot time, memory format
 *	version, active, stoppable, damaged.
 * ``L``, a log
 *	its number, name, flags (1 closed, 2 read from text), level, areas, pages,
 *	buf_size, word size, written, overwritten, dropped, cut.
 * ``V``, a view
 *	the log's number, the view's name, 1 if its text is saved, and a string
 *	with the next piece of that text.
 * ``R``, a list of records
 *	the log's number, then records to the end. Each starts with its flags: an
 *	&enum dbf_record_kind, plus 4 exception, 8 cut, 16 newline. A gap goes on
 *	with area, &enum dbf_loss and size; a line with a string. An entry has area,
 *	level, CPU, the time since the chunk's last entry (or 1970), the caller,
 *	a string with its data, and the number of zeros that follow that. Callers
 *	are numbered from 0 in each chunk; where one is new, its address and name
 *	follow its number.
 * ``E``, the end
 *	nothing.
 */

#define DBF_SAVED_MAGIC "\211DBF\r\n\032\n"
#define DBF_SAVED_MAGIC_SIZE 8
#define DBF_SAVED_VERSION 1

#define DBF_CHUNK_HEAD 5
#define DBF_CHUNK_INFO 'I'
#define DBF_CHUNK_LOG 'L'
#define DBF_CHUNK_VIEW 'V'
#define DBF_CHUNK_RECORDS 'R'
#define DBF_CHUNK_END 'E'

#define DBF_SAVED_CLOSED 1
#define DBF_SAVED_TEXT 2

#define DBF_SAVED_KIND 3
#define DBF_SAVED_EXCEPTION 4
#define DBF_SAVED_CUT 8
#define DBF_SAVED_NEWLINE 16

/* So that a small file cannot claim a lot of memory. */
#define DBF_SAVED_ZEROS_MAX 4000

/* As zlib's crc32(0, ...), which a build may lack. */
uint32_t dbf_crc32(const void *data, size_t size);

#endif /* DBF_SAVED_FORMAT_H */
