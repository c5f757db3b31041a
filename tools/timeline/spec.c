// SPDX-License-Identifier: GPL-2.0-or-later
/* A source as the command line gives it: NAME=PATH[,OPTION...]. */
#include "timeline/input.h"
#include "timeline/words.h"

const char *const source_type_names[] = {
	[SOURCE_DBF] = "dbf",
	[SOURCE_FTRACE] = "ftrace",
	[SOURCE_CSV] = "csv",
	[SOURCE_LOG] = "log",
};

static enum source_type parse_type(const char *name, const char *value)
{
	for (enum source_type type = SOURCE_DBF; type <= SOURCE_LOG; type++)
		if (!strcmp(value, source_type_names[type]))
			return type;
	cli_usage("%s: type=%s: use dbf, ftrace, csv or log", name, value);
}

static double parse_duration(const char *name, const char *key,
			     const char *value)
{
	struct number number;
	const char *rest = number_scan(value, false, &number);
	double unit = rest ? unit_named(rest, strlen(rest)) : 0;

	/* 20e-6 can only mean seconds; 20 was hardly meant so. */
	if (rest && !*rest && !number.whole)
		unit = 1;
	if (!unit || number.negative)
		cli_usage("%s: %s=%s: give a time with its unit, such as 2.5us",
			  name, key, value);
	return number_value(&number) * unit;
}

static double parse_hz(const char *name, const char *value)
{
	struct number number;

	if (!number_parse(value, false, &number) ||
	    number_value(&number) < 1e-6)
		cli_usage("%s: hz=%s: give the ticks per second, such as 200e6",
			  name, value);
	return number_value(&number);
}

static unsigned int parse_bits(const char *name, const char *value)
{
	struct number number;

	if (!number_parse(value, false, &number) || number.negative ||
	    number.fraction || number.whole < 2 || number.whole > 64)
		cli_usage("%s: bits=%s: give the counter's width, from 2 to 64",
			  name, value);
	return number.whole;
}

static void set_option(struct source *source, const char *key,
		       const char *value)
{
	const char *name = source->name;

	if (!*value)
		cli_usage("%s: %s= needs a value", name, key);
	if (!strcmp(key, "field"))
		source->field = value;
	else if (!strcmp(key, "id"))
		source->tag_names[TAG_ID] = value;
	else if (!strcmp(key, "sync"))
		source->tag_names[TAG_SYNC] = value;
	else if (!strcmp(key, "only"))
		source->only = value;
	else if (!strcmp(key, "lost"))
		source->lost_key = value;
	else if (!strcmp(key, "hz"))
		source->hz = parse_hz(name, value);
	else if (!strcmp(key, "bits"))
		source->bits = parse_bits(name, value);
	else if (!strcmp(key, "latency"))
		source->latency = parse_duration(name, key, value);
	else if (!strcmp(key, "resolution"))
		source->resolution = parse_duration(name, key, value);
	else if (!strcmp(key, "type"))
		source->type = parse_type(name, value);
	else
		cli_usage(
			"%s: no option %s= (there are field, hz, bits, latency, resolution, id, sync, lost, only and type)",
			name, key);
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

void source_parse_spec(struct source *source, char *spec)
{
	size_t length = strcspn(spec, "=,/");
	char *option;

	if (!length || spec[length] != '=' || strchr(",", spec[length + 1]))
		cli_usage(
			"%s: a source is NAME=PATH[,OPTION...], such as app=app.log,field=mono_ns",
			spec);
	source->name = dbf_take_word(&spec, "=");
	source->path = spec;
	for (option = cut_at_option(spec); option;) {
		char *next = cut_at_option(option),
		     *key = dbf_take_word(&option, "=");

		set_option(source, key, option);
		option = next;
	}
	if (!strcmp(source->tag_names[TAG_ID], source->tag_names[TAG_SYNC]))
		cli_usage("%s: events and markers cannot share the tag %s",
			  source->name, source->tag_names[TAG_ID]);
}
