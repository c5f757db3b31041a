// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Turning one slot of the built-in s390dbf into a record.
 *
 * A slot starts with 60 bits of microseconds since 1970, the exception bit and 3
 * bits of level; then come the caller's address and 16 bits of CPU. The data of
 * a message is the address of its format, and a word for each argument.
 */
#include "lib/dump/s390/entry.h"

#include <ctype.h>
#include <inttypes.h>

enum {
	CALLER_AT = 8,
	CPU_AT = 16
};
#define EXCEPTION 0x8
#define LEVEL_MASK 0x7
#define WORD sizeof(uint64_t)
#define ARGUMENTS_MAX 32
/* The view has a page for each line. */
#define TEXT_MAX 4096

static const char *format_of(void *decoder, uint32_t id)
{
	(void)id;
	return ((struct s390_decoder *)decoder)->format;
}

/* As in the live view, a string is what its memory holds now. */
static const char *follow(void *context, const char *conversion,
			  uint64_t address)
{
	struct s390_decoder *decoder = context;
	char *text = decoder->string;
	int size = 1;

	if (conversion[0] == 's') {
		if (dbf_s390_string(&decoder->native->kernel, address, text,
				    S390_STRING_SIZE))
			return text;
		return address ? "(efault)" : "(null)";
	}
	while (isalnum((unsigned char)conversion[size]) && size < 8)
		size++;
	if (size == 1 || strchr("xK", conversion[1]))
		return NULL;
	if (!strchr("sSfFB", conversion[1]))
		/* What it pointed to, often on a stack, is long gone. */
		sprintf(text, "[%%%.*s of 0x%" PRIx64 "]", size, conversion,
			address);
	else if (!dbf_s390_describe(&decoder->native->symbols, address,
				    islower((unsigned char)conversion[1]) ?
					    S390_NAME_ONLY :
					    S390_OFFSET_AND_SIZE,
				    text))
		sprintf(text, "0x%" PRIx64, address);
	return text;
}

static void render(struct s390_decoder *decoder, const unsigned char *data,
		   size_t count, struct dbf_record *record)
{
	const struct dbf_message_origin origin = {
		.text = format_of,
		.follow = follow,
		.dictionary = decoder,
		.word_size = WORD,
		.big_endian = true,
	};
	struct dbf_output out = { .text = decoder->text, .room = DBF_TEXT_MAX };
	unsigned char words[(1 + ARGUMENTS_MAX) * WORD] = { 0 };

	/* With room for no argument, the view does not interpret the format. */
	if (!count) {
		record->data = decoder->format;
		record->size = strlen(decoder->format);
		return;
	}
	/* For an argument that had no room, it prints the first again. */
	for (size_t i = 1; i <= ARGUMENTS_MAX; i++)
		memcpy(words + i * WORD, data + (i <= count ? i : 1) * WORD,
		       WORD);
	dbf_message_print(&out, &origin, words, sizeof(words));
	record->data = out.text;
	record->size = dbf_min(out.length, TEXT_MAX);
	record->cut = record->size < out.length;
}

static void show_words(struct s390_decoder *decoder, const unsigned char *data,
		       size_t count, struct dbf_record *record)
{
	char *end = decoder->string;

	end += sprintf(end, "[lost format 0x%" PRIx64 "]",
		       dbf_get64(data, true));
	for (size_t i = 1; i <= dbf_min(count, ARGUMENTS_MAX); i++)
		end += sprintf(end, " 0x%" PRIx64,
			       dbf_get64(data + i * WORD, true));
	record->data = decoder->string;
	record->size = (size_t)(end - decoder->string);
	decoder->lost_formats++;
}

/* The memory of a module that was unloaded may hold anything by now. */
static bool read_format(struct s390_decoder *decoder, uint64_t address)
{
	const char *p = decoder->format;

	if (!dbf_s390_string(&decoder->native->kernel, address, decoder->format,
			     sizeof(decoder->format)))
		return false;
	while ((*p >= ' ' && *p <= '~') || *p == '\n' || *p == '\t')
		p++;
	return !*p && p > decoder->format;
}

/* No slot says what it holds. The log's views do, or else its first word. */
static void take_message(struct s390_decoder *decoder,
			 const unsigned char *data, struct dbf_record *record)
{
	size_t count = record->size / WORD - 1;

	if (read_format(decoder, dbf_get64(data, true)))
		render(decoder, data, count, record);
	else if (!decoder->hex_ascii)
		show_words(decoder, data, count, record);
	else
		return;
	record->kind = DBF_RECORD_TEXT;
}

bool dbf_s390_add_entry(struct s390_decoder *decoder, const unsigned char *slot)
{
	struct s390_native *native = decoder->native;
	uint64_t stamp = dbf_get64(slot, true);
	char symbol[S390_SYMBOL_SIZE];
	struct dbf_record record = {
		.kind = DBF_RECORD_DATA,
		.data = (const char *)slot + S390_SLOT_HEADER,
		.size = (size_t)decoder->log->buf_size,
		.caller = dbf_get64(slot + CALLER_AT, true),
		.area = decoder->area,
		.cpu = (unsigned int)dbf_get(slot + CPU_AT, 2, true),
		.level = stamp & LEVEL_MASK,
		.exception = stamp & EXCEPTION,
	};

	if (s390_slot_time(slot) > INT64_MAX / 1000 || record.level > 6)
		return false;
	record.time = (int64_t)s390_slot_time(slot) * 1000;
	if (native->boot_time)
		record.printk_time = record.time - native->boot_time;
	if (dbf_s390_describe(&native->symbols, record.caller, S390_OFFSET,
			      symbol))
		record.symbol = symbol;
	if (decoder->sprintf && record.size >= WORD)
		take_message(decoder, slot + S390_SLOT_HEADER, &record);
	dbf_log_append(decoder->log, &record);
	return true;
}
