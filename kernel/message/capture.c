// SPDX-License-Identifier: GPL-2.0
/*
 * Messages whose plan is not simple, and the uncommon cases of capture.h.
 *
 * As little as possible is turned into text here. A plain %p stays a word, also
 * inside a %pV or a format that can change, so that a reader spells it one way.
 */

#include <linux/dynamic_debug.h>

#include "codec/conversion.h"
#include "codec/digits.h"
#include "message/capture.h"

/* One message in the making. That of a %pV has its own. */
struct capture {
	const struct dbf_call *call;
	const char *format;
	const char *name;
	va_list *args;
	const char *last; /* byte of the buffer */
	unsigned int depth;
	bool withholds;
	bool is_secret; /* its format, or one around it, speaks of a secret */
};

static char *capture_message(struct capture *c, char *buf,
			     struct dbf_index_value known);

/* The reference to @length bytes at @tail, of which those up to @last are there. */
static u32 refer(const char *tail, const char *last, size_t length)
{
	if (length > last - tail)
		return DBF_STRING_COPY | DBF_STRING_CUT | (last - tail);
	return DBF_STRING_COPY | length;
}

/* The bytes that a reference has among the copies. */
static u32 copied(u32 reference)
{
	return reference & DBF_STRING_COPY ? DBF_STRING_LENGTH(reference) : 0;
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

/* Returns the reference to a string: the id of a constant, or else a copy. */
static u32 any_string(char *tail, const char *last, const char *string,
		      const struct module *owner)
{
	struct dbf_index_value known =
		dbf_dictionary_add_constant(string, owner);

	return known.plan & DBF_PLAN_NO_STRING ?
		       copy_string(tail, last, string, INT_MAX) :
		       known.id;
}

/* dbf_capture_string() in any case, for each of @words with a bit in @strings. */
char *dbf_capture_strings(unsigned long *words, unsigned long strings,
			  char *tail, const struct module *owner)
{
	unsigned int i;

	for_each_set_bit(i, &strings, DBF_PLAN_MAX_STRINGS) {
		words[i] = any_string(tail, tail + DBF_STRING_MAX,
				      (const char *)words[i], owner);
		tail += copied(words[i]);
	}
	return tail;
}

/* A negative @precision is none. */
static u32 capture_string(const struct capture *c, char *tail,
			  const char *string, int precision)
{
	const struct module *owner = dbf_owner_of(c->call->tag);
	const struct _ddebug *descriptor = c->call->descriptor;

	if (c->is_secret && dbf_capture_can_follow(string) &&
	    !dbf_is_constant(owner, string) &&
	    !(descriptor && string == descriptor->function))
		return withhold(strnlen(string, precision & INT_MAX));
	if (precision >= 0)
		return copy_string(tail, c->last, string, precision);
	return any_string(tail, c->last, string, owner);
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

/* Renders the conversion of @length bytes at @percent, whose stars are taken. */
static u32 capture_extension(const struct capture *c, char *tail,
			     const char *percent, size_t length,
			     const struct dbf_conversion *conv,
			     const void *pointer)
{
	const char *letter = *conv->letter == 'p' ? conv->letter : "--";
	char spec[DBF_MAX_EXTENSION_LENGTH + 1];
	size_t size = c->last - tail + 1;

	if (c->withholds && (letter[1] == 'h' || letter[1] == 'E'))
		return withhold(abs(conv->width));
	if (letter[1] == 'a' && dbf_capture_can_follow(pointer) &&
	    size > sizeof("0x0123456789abcdef"))
		return DBF_STRING_COPY | print_address(tail, letter, pointer);

	memcpy(spec, percent, length);
	spec[length] = '\0';
	if (conv->star_width && conv->star_precision)
		length = snprintf(tail, size, spec, conv->width,
				  conv->precision, pointer);
	else if (conv->star_width)
		length = snprintf(tail, size, spec, conv->width, pointer);
	else if (conv->star_precision)
		length = snprintf(tail, size, spec, conv->precision, pointer);
	else
		length = snprintf(tail, size, spec, pointer);
	return refer(tail, c->last, length);
}

/* A %pV is a message of its own, which lies among the copies. */
static noinline u32 capture_nested(const struct capture *outer, char *tail,
				   const struct va_format *message)
{
	struct capture c = *outer;
	struct dbf_index_value format;
	va_list args;
	char *end;

	if (!dbf_capture_can_follow(message))
		return copy_string(tail, c.last, (const char *)message,
				   INT_MAX);
	if (++c.depth > DBF_MESSAGE_MAX_DEPTH || c.last - tail < sizeof(long))
		return DBF_STRING_COPY | DBF_STRING_CUT;
	format = dbf_dictionary_add_constant(message->fmt,
					     dbf_owner_of(c.call->tag));
	va_copy(args, *message->va);
	c.format = message->fmt;
	c.name = NULL;
	c.args = &args;
	end = capture_message(&c, tail, format);
	va_end(args);
	return DBF_STRING_COPY | DBF_STRING_FORMAT | (end - tail);
}

/* Takes the arguments of @format, which has @plan. Their words go to @to. */
static char *capture_arguments(struct capture *c, char *to, const char *format,
			       u32 plan)
{
	char *end = to + DBF_PLAN_SIZE(plan) - sizeof(long), *tail = end;
	struct dbf_conversion conv;
	unsigned long word;

	c->is_secret |= c->withholds && (plan & DBF_PLAN_SECRET_STRINGS);
	if (c->name) {
		if (dbf_capture_name(&word, c->name))
			word = copy_string(tail, c->last, c->name, INT_MAX);
		tail += copied(word);
		to = dbf_capture_word(to, word);
		format += strlen(DBF_NAME_FORMAT);
	}
	while (to != end) {
		const char *percent = format;
		void *pointer;

		while (*percent != '%')
			percent++;
		format = dbf_conversion_parse(percent, sizeof(long), &conv);
		if (conv.type == '%')
			continue;
		if (conv.star_width) {
			conv.width = va_arg(*c->args, int);
			to = dbf_capture_word(to, conv.width);
		}
		if (conv.star_precision) {
			conv.precision = va_arg(*c->args, int);
			conv.precision = max(conv.precision, 0);
			to = dbf_capture_word(to, conv.precision);
		}
		if (!IS_ENABLED(CONFIG_64BIT) && conv.size == sizeof(u64)) {
			u64 wide = va_arg(*c->args, u64);

			memcpy(to, &wide, sizeof(wide));
			to += sizeof(wide);
			continue;
		}
		/* Every ABI of Linux passes an int as a long, in its low bits. */
		word = va_arg(*c->args, unsigned long);
		pointer = (void *)word;
		if (conv.type == 's')
			word = capture_string(c, tail, pointer, conv.precision);
		else if (conv.letter[0] == 'p' && conv.letter[1] == 'V')
			word = capture_nested(c, tail, pointer);
		else if (conv.type == DBF_EXTENSION)
			word = capture_extension(c, tail, percent,
						 format - percent, &conv,
						 pointer);
		if (conv.type == 's' || conv.type == DBF_EXTENSION)
			tail += copied(word);
		to = dbf_capture_word(to, word);
	}
	return tail;
}

/* As finished text, for a message whose arguments cannot be stored one by one. */
static char *capture_whole(const struct capture *c, char *buf)
{
	struct va_format message = { c->format, c->args };
	char *text = buf + sizeof(long);
	size_t size = c->last - text + 1, used = 0;
	int length = strlen(c->format);
	u32 reference;

	length -= length && c->format[length - 1] == '\n';
	if (c->name)
		used = scnprintf(text, size, DBF_NAME_FORMAT, c->name);
	if (c->withholds)
		used += snprintf(text + used, size - used,
				 "%.*s [arguments withheld]\n", length,
				 c->format);
	else
		used += snprintf(text + used, size - used, "%pV", &message);
	reference = refer(text, c->last, used);
	dbf_capture_word(buf, reference);
	return text + DBF_STRING_LENGTH(reference);
}

/* A format that the dictionary does not have goes into the message. */
static char *capture_message(struct capture *c, char *buf,
			     struct dbf_index_value known)
{
	size_t prefix = c->name ? strlen(DBF_NAME_FORMAT) : 0, length;
	u32 reference = known.id, plan = known.plan;
	char *to = buf + sizeof(long);
	const char *format = to;

	if (reference) {
		format = dbf_dictionary_text(reference)->bytes;
	} else {
		length = prefix + strnlen(c->format, c->last - to);
		if (length >= c->last - to)
			return capture_whole(c, buf);
		memcpy(to, DBF_NAME_FORMAT, prefix);
		memcpy(to + prefix, c->format, length - prefix);
		to += length;
		*to++ = '\0';
		reference = DBF_STRING_COPY | DBF_STRING_FORMAT | length;
		plan = dbf_plan_of(format, prefix, c->withholds);
	}
	if ((plan & DBF_PLAN_NONE) ||
	    DBF_PLAN_SIZE(plan) - sizeof(long) > c->last - to ||
	    (c->withholds && (plan & DBF_PLAN_SECRET_ARGUMENTS)))
		return capture_whole(c, buf);
	dbf_capture_word(buf, reference);
	return capture_arguments(c, to, format, plan);
}

/*
 * Fills a buffer of scratch.h with any message, and returns the end of the data.
 * With @withholds, what may be a secret is not even read into @buf.
 */
char *dbf_capture(char *buf, const struct dbf_call *call,
		  struct dbf_index_value site, bool withholds, va_list *args)
{
	struct capture c = {
		.call = call,
		.format = call->format,
		.name = call->name,
		.args = args,
		.last = buf + DBF_SCRATCH_SIZE - 1,
		.withholds = withholds,
	};

	return capture_message(&c, buf, site);
}
