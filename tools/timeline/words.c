// SPDX-License-Identifier: GPL-2.0-or-later
/* Keys, times and units, as they stand in a line of text. */
#include "timeline/words.h"
#include "util/text.h"
#include "util/times.h"

#include <ctype.h>
#include <stdlib.h>

#ifdef HAVE_JSON_C
#include <json-c/json.h>
#include <json-c/json_visit.h>
#endif

static bool is_word_character(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

/* "id" is not the end of "pid", "cpu_id", "dev.id" or "req-id". */
static bool starts_word(const char *text, const char *at)
{
	if (at > text && (at[-1] == '.' || at[-1] == '-'))
		at--;
	return at == text || !is_word_character(at[-1]);
}

const char *find_value(const char *text, const char *key)
{
	size_t length = strlen(key);

	for (const char *at = strstr(text, key); at; at = strstr(at + 1, key)) {
		const char *value = at + length;

		if (*value != '=' || !starts_word(text, at))
			continue;
		value += 1 + strspn(value + 1, " ");
		return *value == '"' ? value + 1 : value;
	}
	return NULL;
}

static const char *find_json(const char *text)
{
	const char *start = strchr(text, '{');

	return start && start[1 + strspn(start + 1, " ")] == '"' ? start : NULL;
}

#ifdef HAVE_JSON_C
static int add_member(json_object *value, int flags, json_object *parent,
		      const char *key, size_t *index, void *words)
{
	(void)flags, (void)parent, (void)index;
	if (!json_object_is_type(value, json_type_object) &&
	    !json_object_is_type(value, json_type_array))
		dbf_buf_printf(words, " %s=%s", key ? key : "",
			       value ? json_object_get_string(value) : "null");
	return JSON_C_VISIT_RETURN_CONTINUE;
}

const char *spell_out_json(const char *text, struct dbf_buf *words)
{
	const char *start = find_json(text);
	json_object *object = start ? json_tokener_parse(start) : NULL;

	if (!object)
		return start ? NULL : text;
	words->size = 0;
	dbf_buf_add(words, text, (size_t)(start - text));
	json_c_visit(object, 0, add_member, words);
	json_object_put(object);
	/* For tags behind the object. */
	dbf_buf_printf(words, " %s", strrchr(start, '}') + 1);
	return words->failed ? NULL : words->data;
}
#else
const char *spell_out_json(const char *text, struct dbf_buf *words)
{
	(void)words;
	return find_json(text) ? NULL : text;
}
#endif

bool ends_value(const char *end)
{
	if (*end && strchr(".:-", *end))
		return !isdigit((unsigned char)end[1]);
	return !is_word_character(*end);
}

bool scan_date(const char *text, struct number *seconds)
{
	int decimals;
	int64_t time;
	const char *end = dbf_scan_date(text, false, &time, &decimals);

	if (!end || decimals < 0 || time < 0 || isdigit((unsigned char)*end) ||
	    (*end && strchr(".:+-", *end) && isdigit((unsigned char)end[1])))
		return false;
	*seconds = (struct number){
		.whole = time / DBF_SECOND,
		.fraction = (double)(time % DBF_SECOND) / DBF_SECOND,
		.decimals = decimals,
	};
	return true;
}

bool scan_time_of_day(const char *text, struct number *seconds)
{
	uint64_t minutes = 0;

	for (int i = 0; i < 2; i++) {
		size_t digits = strspn(text, "0123456789");

		if (!digits || digits > 2 || text[digits] != ':')
			return false;
		minutes = minutes * 60 + strtoul(text, NULL, 10);
		text += digits + 1;
	}
	if (strspn(text, "0123456789") != 2)
		return false;
	text = number_scan(text, true, seconds);
	seconds->whole += minutes * 60;
	/* A time zone may follow, but no fourth field. */
	return text && (*text != ':' || ends_value(text));
}

double unit_named(const char *text, size_t length)
{
	char name[16];
	int64_t unit;

	if (length > sizeof(name))
		return 0;
	for (size_t i = 0; i < length; i++)
		name[i] = (char)tolower((unsigned char)text[i]);
	if (length == 2 && !memcmp(name, "ps", 2))
		return 1e-12;
	unit = dbf_time_unit(name, length);
	return unit <= DBF_SECOND ? (double)unit / DBF_SECOND : 0;
}

double unit_in_name(const char *name)
{
	const char *end = name + strlen(name), *start;

	if (*name && strchr(")]", end[-1]))
		end--;
	start = dbf_word_before(name, end, "_ [(/");
	return unit_named(start, (size_t)(end - start));
}
