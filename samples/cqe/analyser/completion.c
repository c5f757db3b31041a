// SPDX-License-Identifier: GPL-2.0
/* A completion, read from the text of a log entry. */
#define _GNU_SOURCE
#include "completion.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_word_character(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

/* What follows the word @key and its "=", or NULL. */
static const char *find_value(const char *text, const char *key)
{
	size_t length = strlen(key);

	for (const char *at = text; (at = strcasestr(at, key)); at++)
		if (at[length] == '=' &&
		    (at == text || !is_word_character(at[-1])))
			return at + length + 1;
	return NULL;
}

/* Two completions that ran together must not pass for the first alone. */
static bool read_field(const char *text, const char *key, uint32_t max,
		       uint32_t *value)
{
	const char *start = find_value(text, key);
	unsigned long long number;
	char *end;

	if (!start || !isdigit((unsigned char)*start))
		return false;
	number = strtoull(start, &end, strncasecmp(start, "0x", 2) ? 10 : 16);
	if (is_word_character(*end) || number > max || find_value(end, key) ||
	    (*end == '.' && isdigit((unsigned char)end[1])))
		return false;
	*value = (uint32_t)number;
	return true;
}

enum entry_kind completion_parse(const char *text,
				 struct completion *completion,
				 const char **fault)
{
	const char *qp = find_value(text, "qp_num");
	uint32_t expected;
	bool has_qp;

	if (!qp && !find_value(text, "wc_status"))
		return ENTRY_UNRELATED;
	has_qp = read_field(text, "qp_num", UINT32_MAX, &completion->qp);

	/* A completion that was cut short still starts like one. */
	if (!find_value(text, "wc_status") &&
	    !(qp == text + strlen("qp_num=") && find_value(text, "opcode")))
		return has_qp ? ENTRY_ABOUT_QP : ENTRY_UNRELATED;

	if (!has_qp)
		*fault = "qp_num";
	else if (!read_field(text, "wc_status", UINT32_MAX,
			     &completion->status))
		*fault = "wc_status";
	else if (!read_field(text, "expected_error", 1, &expected))
		*fault = "expected_error";
	else
		*fault = NULL;
	if (*fault)
		return ENTRY_MALFORMED;
	completion->expected_error = expected;
	return ENTRY_COMPLETION;
}
