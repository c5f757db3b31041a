// SPDX-License-Identifier: GPL-2.0
/*
 * Messages that take a plan, and the uncommon cases of capture.h.
 *
 * As little as possible is turned into text here. A plain %p stays a word, also
 * inside a %pV or a format that can change, so that a reader spells it one way.
 */

#include <linux/dynamic_debug.h>

#include "codec/conversion.h"
#include "codec/digits.h"
#include "message/capture.h"

#define WITHHELD_NOTE " [arguments withheld]\n"

/* One message in the making. That of a %pV has its own. */
struct capture {
	const struct dbf_call *call;
	const char *format;
	const char *name;
	va_list *args;
	const char *last;
	unsigned int depth;
	bool withholds;
	bool is_secret; /* its format, or one around it, speaks of a secret */
};

static char *capture_message(struct capture *c, char *buf,
			     const struct dbf_index_value *format);

/* The reference to @length bytes at @tail, of which those up to @last are there. */
static u32 refer(const char *tail, const char *last, size_t length)
{
	if (length > last - tail)
		return DBF_STRING_COPY | DBF_STRING_CUT | (last - tail);
	return DBF_STRING_COPY | length;
}

static u32 withhold(size_t length)
{
	return DBF_STRING_WITHHELD |
	       min_t(size_t, length, DBF_STRING_WITHHELD_LENGTH(U32_MAX));
}

/* Copies a string, whatever its pointer and length. */
static u32 copy_string(char *tail, const char *last, const char *string,
		       size_t precision)
{
	u32 reference;

	if (!dbf_capture_can_follow(string))
		string = string ? "(efault)" : "(null)";
	last = tail + min_t(size_t, last - tail, DBF_STRING_MAX);
	/* There may be no NUL, and no memory, behind the precision. */
	precision = min_t(size_t, precision, last - tail + 1);
	reference = refer(tail, last, strnlen(string, precision));
	memcpy(tail, string, DBF_STRING_LENGTH(reference));
	return reference;
}

/*
 * Replaces the pointer of each %s by its reference. @strings has a bit for each
 * such word, from @word on. Returns the new tail.
 */
char *dbf_capture_strings(unsigned long *word, unsigned int strings, char *tail,
			  const char *last, const struct module *owner)
{
	for (; strings; strings >>= 1, word++) {
		struct dbf_index_value known = { .detail = DBF_DETAIL_UNKNOWN };
		const char *string = (const char *)*word;

		if (!(strings & 1) || (last - tail >= DBF_STRING_ROOM &&
				       dbf_capture_string(word, &tail, owner)))
			continue;
		if (dbf_is_constant(owner, string))
			known = dbf_dictionary_add_constant(string);
		if (known.detail & DBF_DETAIL_NO_STRING) {
			*word = copy_string(tail, last, string, INT_MAX);
			tail += DBF_STRING_LENGTH(*word);
		} else {
			*word = known.id;
		}
	}
	return tail;
}

/* A negative @precision is none. */
static unsigned long capture_string(const struct capture *c, char *tail,
				    unsigned long word, int precision)
{
	const struct _ddebug *descriptor = c->call->descriptor;
	const char *string = (const char *)word;

	if (c->is_secret && dbf_capture_can_follow(string) &&
	    !dbf_is_constant(c->call->owner, string) &&
	    !(descriptor && string == descriptor->function))
		return withhold(strnlen(string, precision & INT_MAX));
	if (precision >= 0)
		return copy_string(tail, c->last, string, precision);
	dbf_capture_strings(&word, 1, tail, c->last, c->call->owner);
	return word;
}

/* %pa is common, and no more than a number. */
static size_t print_address(char *to, const char *letter, const void *address)
{
	size_t size = letter[2] == 'd' ? sizeof(dma_addr_t) :
					 sizeof(phys_addr_t);

	memcpy(to, "0x", 2);
	return dbf_put_hex(to + 2,
			   size == sizeof(u64) ? *(const u64 *)address :
						 *(const u32 *)address,
			   2 * size) -
	       to;
}

/* Renders the conversion at @percent. @before are the two arguments before it. */
static u32 capture_extension(const struct capture *c, char *tail,
			     const char *percent, const int before[2],
			     const void *pointer)
{
	char spec[DBF_MAX_EXTENSION_LENGTH + 1];
	size_t size = c->last - tail + 1, length;
	struct dbf_conversion conversion;
	const char *letter;
	int width;

	length = dbf_conversion_parse(percent, sizeof(long), &conversion) -
		 percent;
	letter = *conversion.letter == 'p' ? conversion.letter : "--";
	width = conversion.star_width ? before[!conversion.star_precision] :
					conversion.width;

	if (c->withholds && (letter[1] == 'h' || letter[1] == 'E'))
		return withhold(abs(width));
	if (letter[1] == 'a' && dbf_capture_can_follow(pointer) &&
	    size > sizeof("0x0123456789abcdef"))
		return DBF_STRING_COPY | print_address(tail, letter, pointer);

	memcpy(spec, percent, length);
	spec[length] = '\0';
	if (conversion.star_width && conversion.star_precision)
		length = snprintf(tail, size, spec, width, before[1], pointer);
	else if (conversion.star_width || conversion.star_precision)
		length = snprintf(tail, size, spec, before[1], pointer);
	else
		length = snprintf(tail, size, spec, pointer);
	return refer(tail, c->last, length);
}

/* A %pV is a message of its own, which lies among the copies. */
static noinline u32 capture_nested(const struct capture *outer, char *tail,
				   const struct va_format *message)
{
	struct dbf_index_value format = { .detail = DBF_DETAIL_UNKNOWN };
	struct capture c = *outer;
	va_list args;
	char *end;

	if (!dbf_capture_can_follow(message))
		return copy_string(tail, c.last, (const char *)message,
				   INT_MAX);
	if (++c.depth > DBF_MESSAGE_MAX_DEPTH || c.last - tail < sizeof(long))
		return DBF_STRING_COPY | DBF_STRING_CUT;
	if (dbf_is_constant(c.call->owner, message->fmt))
		format = dbf_dictionary_add_constant(message->fmt);
	va_copy(args, *message->va);
	c.format = message->fmt;
	c.name = NULL;
	c.args = &args;
	end = capture_message(&c, tail, &format);
	va_end(args);
	return DBF_STRING_COPY | DBF_STRING_FORMAT | (end - tail);
}

/* Takes the arguments of the format @text. Their words go to @to. */
static char *follow_plan(struct capture *c, char *to,
			 const struct dbf_plan *plan, const char *text)
{
	char *tail = to + plan->word_bytes;
	unsigned int i = 0;
	unsigned long word;
	int before[2] = {};

	c->is_secret |= c->withholds && plan->secrecy;
	if (c->name) {
		if (dbf_capture_name(&word, c->name))
			tail = dbf_capture_strings(&word, 1, tail, c->last,
						   NULL);
		to = dbf_capture_word(to, word);
		i++;
	}
	for (; i < plan->nr_steps; i++) {
		unsigned int step = plan->steps[i],
			     value = DBF_STEP_VALUE(step);

		if (!IS_ENABLED(CONFIG_64BIT) && step == DBF_STEP_U64) {
			u64 wide = va_arg(*c->args, u64);

			memcpy(to, &wide, sizeof(wide));
			to += sizeof(wide);
			continue;
		}
		/* Every ABI of Linux passes an int as a long, in its low bits. */
		word = va_arg(*c->args, unsigned long);
		if (step == DBF_STEP_WORD) {
			before[0] = before[1];
			before[1] = word;
			to = dbf_capture_word(to, word);
			continue;
		}
		if (DBF_STEP_KIND(step) == DBF_STEP_EXTENSION)
			word = capture_extension(c, tail, text + value, before,
						 (void *)word);
		else if (step == DBF_STEP_NESTED)
			word = capture_nested(c, tail, (void *)word);
		else if (step == DBF_STEP_STRING_STAR)
			word = capture_string(c, tail, word, max(before[1], 0));
		else
			word = capture_string(c, tail, word,
					      step == DBF_STEP_STRING ? -1 :
									value);
		if (word & DBF_STRING_COPY)
			tail += DBF_STRING_LENGTH(word);
		to = dbf_capture_word(to, word);
	}
	return tail;
}

/* Gives the finished text of @length bytes behind @buf's first word its reference. */
static char *finish_text(char *buf, const char *last, size_t length)
{
	char *text = buf + sizeof(long);
	u32 reference = refer(text, last, length);

	dbf_capture_word(buf, reference);
	return text + DBF_STRING_LENGTH(reference);
}

/* Without the dictionary and without a plan. Returns the end of the data. */
char *dbf_capture_rendered(char *buf, const char *last, const char *name,
			   const char *fmt, va_list *args)
{
	char *text = buf + sizeof(long);
	size_t size = last - text + 1;
	size_t used = name ? scnprintf(text, size, DBF_NAME_FORMAT, name) : 0;
	struct va_format message = { fmt, args };

	return finish_text(buf, last,
			   used + snprintf(text + used, size - used, "%pV",
					   &message));
}

/* For a message whose arguments cannot be stored one by one. */
static char *capture_whole(const struct capture *c, char *buf)
{
	char *text = buf + sizeof(long);
	int length;

	if (!c->withholds)
		return dbf_capture_rendered(buf, c->last, c->name, c->format,
					    c->args);
	length = strlen(c->format);
	length -= length && c->format[length - 1] == '\n';
	return finish_text(buf, c->last,
			   snprintf(text, c->last - text + 1,
				    "%s%s%.*s" WITHHELD_NOTE, c->name ?: "",
				    c->name ? ": " : "", length, c->format));
}

static bool can_follow(const struct capture *c, const char *to,
		       const struct dbf_plan *plan)
{
	return plan->word_bytes <= c->last - to &&
	       !(c->withholds && plan->secrecy == DBF_SECRET_ARGUMENTS);
}

/* A format that the dictionary does not have goes into the message. */
static noinline char *capture_with_format(struct capture *c, char *buf)
{
	char *text = buf + sizeof(long), *to;
	size_t prefix = c->name ? strlen(DBF_NAME_FORMAT) : 0;
	size_t room = c->last - text;
	size_t length = prefix + strnlen(c->format, room);
	struct dbf_plan plan;

	if (length >= room)
		return capture_whole(c, buf);
	memcpy(text, DBF_NAME_FORMAT, prefix);
	memcpy(text + prefix, c->format, length - prefix);
	text[length] = '\0';
	to = text + length + 1;
	if (!dbf_plan_make(&plan, text, c->withholds) ||
	    !can_follow(c, to, &plan))
		return capture_whole(c, buf);
	dbf_capture_word(buf, DBF_STRING_COPY | DBF_STRING_FORMAT | length);
	return follow_plan(c, to, &plan, text);
}

static char *capture_message(struct capture *c, char *buf,
			     const struct dbf_index_value *format)
{
	const struct dbf_plan *plan;

	if (!(format->detail & DBF_DETAIL_PLAN))
		return capture_with_format(c, buf);
	plan = dbf_dictionary_plan(format->detail);
	if (!can_follow(c, buf + sizeof(long), plan))
		return capture_whole(c, buf);
	return follow_plan(c, dbf_capture_word(buf, format->id), plan,
			   dbf_dictionary_text(format->id)->bytes);
}

/*
 * Fills @buf with a message whose @site has no abridged plan, and returns the end
 * of the data. With @withholds, what may be a secret is not even read into @buf.
 */
char *dbf_capture(char *buf, const char *last, const struct dbf_call *call,
		  const struct dbf_index_value *site, bool withholds,
		  va_list *args)
{
	struct capture c = {
		.call = call,
		.format = call->format,
		.name = call->name,
		.args = args,
		.last = last,
		.withholds = withholds,
	};

	return capture_message(&c, buf, site);
}
