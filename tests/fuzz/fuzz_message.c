// SPDX-License-Identifier: GPL-2.0
/*
 * The renderer. An input is a byte of flags, a format, a NUL, and the data.
 *
 * Seeds: build/fuzz/seeds/message
 * Runs: 20000
 * Length: 512
 */
#include <stdlib.h>
#include <string.h>

#include "exercise.h"
#include "lib/dump/message.h"

#define WIDE_WORDS 0x1
#define BIG_END_FIRST 0x2
#define WAS_CUT 0x4

/* Most ids give the format, so that few inputs end at the first word. */
static const char *find_text(void *format, uint32_t id)
{
	return id % 8 ? format : NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct dbf_message message;
	const uint8_t *end = size ? memchr(data + 1, 0, size - 1) : NULL;
	struct dbf_message_origin origin = { .text = find_text };
	char *format;

	if (!end)
		return 0;
	/* A copy of its own, for a read past its end to be noticed. */
	format = strdup((const char *)data + 1);
	origin.dictionary = format;
	origin.word_size = data[0] & WIDE_WORDS ? 8 : 4;
	origin.big_endian = data[0] & BIG_END_FIRST;
	dbf_message_render(&message, &origin, end + 1,
			   (size_t)(data + size - (end + 1)),
			   data[0] & WAS_CUT);
	if (message.size >= DBF_MESSAGE_ROOM || message.text[message.size])
		abort();
	free(format);
	return 0;
}
