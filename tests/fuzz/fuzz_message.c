// SPDX-License-Identifier: GPL-2.0
/*
 * The renderer of the module and libdbf. An input is a byte of flags, a format, a
 * NUL, and the data.
 *
 * Seeds: build/fuzz/seeds/message
 * Runs: 20000
 * Length: 512
 */
#include <stdlib.h>
#include <string.h>

#include <uapi/dbf_format.h>
#include "codec/message.h"
#include "exercise.h"

#define WIDE_WORDS 0x1
#define BIG_END_FIRST 0x2
#define IN_KERNEL 0x4 /* pointers are hashed, and the buffer is small */

/* Most ids give the format, so that few inputs end at the first word. */
static const char *find_text(void *format, uint32_t id)
{
	return id % 8 ? format : NULL;
}

static const char *hash(uint64_t *pointer)
{
	*pointer >>= 1;
	return *pointer & 1 ? NULL : "(ptrval)";
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const uint8_t *end = size ? memchr(data + 1, 0, size - 1) : NULL;
	struct dbf_message_origin origin = { .text = find_text };
	struct dbf_output out = { .room = DBF_TEXT_MAX };

	if (!end)
		return 0;
	/* Each has memory of its own, for a step past its end to be noticed. */
	origin.dictionary = strdup((const char *)data + 1);
	origin.word_size = data[0] & WIDE_WORDS ? 8 : 4;
	origin.big_endian = data[0] & BIG_END_FIRST;
	if (data[0] & IN_KERNEL) {
		origin.hash = hash;
		out.room = data[0] >> 3;
	}
	out.text = malloc(out.room + sizeof(DBF_CUT_MARK));
	dbf_message_print(&out, &origin, end + 1,
			  (size_t)(data + size - (end + 1)));
	if (out.text[out.length])
		abort();
	free(out.text);
	free(origin.dictionary);
	return 0;
}
