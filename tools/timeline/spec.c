// SPDX-License-Identifier: GPL-2.0-or-later
/* A source as the command line gives it: NAME=PATH[,OPTION...]. */
#include "timeline/input.h"
#include "timeline/words.h"

#include <string.h>

static const char *const type_names[] = {
	[SOURCE_DBF] = "dbf",
	[SOURCE_FTRACE] = "ftrace",
	[SOURCE_CSV] = "csv",
	[SOURCE_LOG] = "log",
};

const char *source_type_name(enum source_type type)
{
	return type_names[type];
}

static int parse_type(struct source *source, const char *value)
{
	for (source->type = SOURCE_DBF; source->type <= SOURCE_LOG;
	     source->type++)
		if (!strcmp(value, type_names[source->type]))
			return 0;
	return source_fail(source, "type=%s: use dbf, ftrace, csv or log",
			   value);
}

static int parse_duration(const struct source *source, const char *key,
			  const char *value, double *seconds)
{
	struct number number;
	const char *rest = number_scan(value, false, &number);
	double unit = rest ? unit_named(rest, strlen(rest)) : 0;

	/* 20e-6 can only mean seconds; 20 was hardly meant so. */
	if (rest && !*rest && !number.whole)
		unit = 1;
	if (!unit || number.negative)
		return source_fail(
			source,
			"%s=%s: give a time with its unit, such as 2.5us", key,
			value);
	*seconds = number_value(&number) * unit;
	return 0;
}

static int parse_hz(struct source *source, const char *value)
{
	struct number number;

	if (!number_parse(value, false, &number) ||
	    number_value(&number) < 1e-6)
		return source_fail(
			source,
			"hz=%s: give the ticks per second, such as 200e6",
			value);
	source->hz = number_value(&number);
	return 0;
}

static int parse_bits(struct source *source, const char *value)
{
	struct number number;

	if (!number_parse(value, false, &number) || number.negative ||
	    number.fraction || number.whole < 2 || number.whole > 64)
		return source_fail(
			source,
			"bits=%s: give the counter's width, from 2 to 64",
			value);
	source->bits = number.whole;
	return 0;
}

static const char **text_option(struct source *source, const char *key)
{
	if (!strcmp(key, "field"))
		return &source->field;
	if (!strcmp(key, "id"))
		return &source->tag_names[TAG_ID];
	if (!strcmp(key, "sync"))
		return &source->tag_names[TAG_SYNC];
	if (!strcmp(key, "only"))
		return &source->only;
	if (!strcmp(key, "lost"))
		return &source->lost_key;
	return NULL;
}

static int set_option(struct source *source, const char *key, const char *value)
{
	const char **text = text_option(source, key);

	if (!*value)
		return source_fail(source, "%s= needs a value", key);
	if (text) {
		*text = value;
		return 0;
	}
	if (!strcmp(key, "hz"))
		return parse_hz(source, value);
	if (!strcmp(key, "bits"))
		return parse_bits(source, value);
	if (!strcmp(key, "latency"))
		return parse_duration(source, key, value, &source->latency);
	if (!strcmp(key, "resolution"))
		return parse_duration(source, key, value, &source->resolution);
	if (!strcmp(key, "type"))
		return parse_type(source, value);
	return source_fail(
		source,
		"no option %s= (there are field, hz, bits, latency, resolution, id, sync, lost, only and type)",
		key);
}

/* End @text at its next ",KEY=": other commas belong to a path or a value. */
static char *cut_at_option(char *text)
{
	for (text = strchr(text, ','); text; text = strchr(text + 1, ',')) {
		size_t length = strcspn(text + 1, "=,/");

		if (length && text[1 + length] == '=') {
			*text = '\0';
			return text + 1;
		}
	}
	return NULL;
}

static char *cut_at_equals(char *text)
{
	text += strcspn(text, "=");
	if (*text)
		*text++ = '\0';
	return text;
}

int source_parse_spec(struct source *source, char *spec)
{
	size_t length = strcspn(spec, "=,/");
	char *path, *option;

	source->name = spec;
	if (!length || spec[length] != '=' || strchr(",", spec[length + 1]))
		return source_fail(
			source,
			"a source is NAME=PATH[,OPTION...], such as app=app.log,field=mono_ns");
	path = cut_at_equals(spec);
	source->path = path;
	for (option = cut_at_option(path); option;) {
		char *next = cut_at_option(option);

		if (set_option(source, option, cut_at_equals(option)))
			return -1;
		option = next;
	}
	if (!strcmp(source->tag_names[TAG_ID], source->tag_names[TAG_SYNC]))
		return source_fail(source,
				   "events and markers cannot share the tag %s",
				   source->tag_names[TAG_ID]);
	return 0;
}
