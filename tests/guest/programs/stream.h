/* SPDX-License-Identifier: GPL-2.0 */
/* Reads records from standard input, without libdbf, which is tested apart. */
#ifndef DBF_TEST_STREAM_H
#define DBF_TEST_STREAM_H

#include <err.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <uapi/dbf_stream.h>
#include <unistd.h>

#define RECORD_MAX (1 << 20)

struct record {
	struct dbf_stream_record head;
	char body[RECORD_MAX];
};

struct input {
	char buffer[65536];
	size_t read_size;
	size_t start, end;
};

/* Returns false if a read gave 0 before the first byte. */
static inline bool take_bytes(struct input *in, void *to, size_t length)
{
	for (size_t done = 0; done < length; done++) {
		if (in->start == in->end) {
			ssize_t got = read(0, in->buffer, in->read_size);

			if (got < 0)
				err(1, "read");
			if (!got && done)
				errx(1, "a pass ends inside a record");
			if (!got)
				return false;
			in->start = 0;
			in->end = (size_t)got;
		}
		((char *)to)[done] = in->buffer[in->start++];
	}
	return true;
}

/* Returns false between two passes. */
static inline bool take_record(struct input *in, struct record *record)
{
	const struct dbf_stream_record *head = &record->head;

	if (!take_bytes(in, &record->head, sizeof(*head)))
		return false;
	if (head->size % 8 || head->size > RECORD_MAX ||
	    head->size < sizeof(*head) + head->length + head->symbol_length)
		errx(1, "a record has the size %u", head->size);
	if (!take_bytes(in, record->body, head->size - sizeof(*head)))
		errx(1, "a pass ends inside a record");
	return true;
}

static inline struct dbf_stream_tail tail_of(const struct record *record)
{
	const struct dbf_stream_record *head = &record->head;
	struct dbf_stream_tail tail;

	if (!(head->flags & DBF_STREAM_TAIL))
		errx(1, "an entry has no tail");
	memcpy(&tail,
	       record->body + ((head->length + head->symbol_length + 7) & ~7U),
	       sizeof(tail));
	return tail;
}

#endif /* DBF_TEST_STREAM_H */
