// SPDX-License-Identifier: GPL-2.0
/* The codec's renderer, with the dictionary's texts and with pointers hashed. */

#include "codec/message.h"
#include "message/dictionary.h"
#include "message/render.h"

/* What stays free for the mark, a newline and a NUL. */
#define RESERVE (DBF_RENDER_SIZE - DBF_TEXT_MAX)

static const char *text_of(void *unused, u32 id)
{
	return dbf_dictionary_text(id)->bytes;
}

/* Only snprintf() gives a module printk's hash, or its excuse early in boot. */
static const char *hash(u64 *pointer)
{
	char digits[2 * sizeof(void *) + 1];

	snprintf(digits, sizeof(digits), "%p", (void *)(unsigned long)*pointer);
	if (!kstrtou64(digits, 16, pointer))
		return NULL;
	return IS_ENABLED(CONFIG_64BIT) ? "(____ptrval____)" : "(ptrval)";
}

/*
 * Writes the text of a message and a NUL, and returns the text's length. It
 * leaves room for a newline. Any context.
 */
size_t dbf_render_message(char *out, size_t out_size, const void *data,
			  size_t size)
{
	static const struct dbf_message_origin origin = {
		.text = text_of,
		.hash = hash,
		.word_size = sizeof(long),
		.big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__,
	};
	struct dbf_output output = {
		.text = out,
		.room = min_t(size_t, out_size, DBF_RENDER_SIZE) - RESERVE,
	};

	dbf_message_print(&output, &origin, data, size);
	return output.length;
}
