// SPDX-License-Identifier: GPL-2.0-or-later
/* The tagged entries of one source, as they are read and then indexed. */
#include "timeline/input.h"
#include "timeline/words.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>

#define NAMED_DUPLICATES 5
#define DAY 86400

#ifdef HAVE_JSON_C
#define BAD_JSON "ignored malformed JSON"
#else
#define BAD_JSON "this build cannot read JSON (rebuild with libjson-c-dev)"
#endif

void source_say(const struct source *source, const char *kind,
		unsigned long line, const char *format, ...)
{
	char place[32] = "", message[1024];
	va_list arguments;

	if (line)
		snprintf(place, sizeof(place), "%s %lu: ", source_place(source),
			 line);
	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	cli_warn("%s%s: %s%s", kind, source->name, place, message);
}

const char *source_place(const struct source *source)
{
	return source->type == SOURCE_DBF ? "entry" : "line";
}

void source_warn_oddity(const struct source *source,
			const struct oddity *oddity, const char *what)
{
	if (oddity->count == 1)
		source_say(source, "warning: ", oddity->first_line, "%s", what);
	else if (oddity->count)
		source_warn(source, "%s %lu and %zu more: %s",
			    source_place(source), oddity->first_line,
			    oddity->count - 1, what);
}

void source_note_damage(struct source *source, const struct dbf_input *in)
{
	if (in->damage && !source->damaged) {
		source_warn(source, "%s: %s", source->path, in->damage);
		source->damaged = true;
	}
}

bool source_next_line(struct source *source, struct dbf_lines *lines)
{
	int more = dbf_lines_next(lines, &cli_err);

	source_note_damage(source, lines->in);
	if (more < 0)
		source_fail(source, "%s", cli_err.text);
	return more;
}

/* @text as find_value() takes it. That lasts until the next call. */
const char *source_words(struct source *source, const char *text,
			 unsigned long line)
{
	const char *words = spell_out_json(text, &source->words);

	if (!words)
		oddity_note(&source->bad_json, line);
	return words ? words : text;
}

static bool parse_tag(const char *value, uint64_t *result)
{
	struct number number;
	const char *end = number_scan(value, false, &number);

	*result = number.whole;
	return end && ends_value(end) && !number.negative && !number.fraction;
}

bool source_find_tags(struct source *source, const char *text,
		      unsigned long line, struct tags *tags)
{
	for (int tag = 0; tag < NR_TAGS; tag++) {
		const char *value = find_value(text, source->tag_names[tag]);

		if (!value || tags->has[tag])
			continue;
		tags->has[tag] = parse_tag(value, &tags->number[tag]);
		if (!tags->has[tag])
			oddity_note(&source->bad_tags, line);
	}
	return tags->has[TAG_ID] || tags->has[TAG_SYNC];
}

/* Take the shortest way forwards; wrap.c finds the laps that this misses. */
static void advance_counter(struct source *source, const struct entry *entry)
{
	uint64_t mask = UINT64_MAX >> (64 - source->bits);
	uint64_t counter = entry->time.whole;

	/* An unsigned counter that was printed with %d. */
	if (entry->time.negative && counter <= mask / 2 + 1)
		counter = -counter & mask;
	else if (entry->time.negative || counter > mask)
		source_fail_at(source, entry->line,
			       "%" PRIu64 " does not fit a counter of bits=%u",
			       counter, source->bits);
	if (entry->time.fraction)
		source_fail_at(
			source, entry->line,
			"bits= is for a counter, but this time has a fraction");
	if (source->started)
		source->ticks += (double)((counter - source->counter) & mask);
	source->counter = counter;
}

static double seconds_since_origin(const struct source *source,
				   const struct entry *entry)
{
	if (source->bits)
		return source->ticks * entry->unit;
	if (entry->unit == source->origin_unit)
		return number_minus(&entry->time, &source->origin) *
		       entry->unit;
	return number_value(&entry->time) * entry->unit -
	       number_value(&source->origin) * source->origin_unit;
}

/* An entry without tags still tells how far a counter has run. */
void source_add(struct source *source, const struct entry *entry,
		const struct tags *tags)
{
	double digit = entry->unit * pow(10, -entry->time.decimals);

	if (entry->line >= UINT32_MAX / NR_TAGS)
		source_fail(source, "more than 2^31 lines");
	if (source->bits)
		advance_counter(source, entry);
	if (entry->of_day) {
		source->days += entry->time.whole + DAY / 2 <
				source->latest_of_day;
		source->latest_of_day = entry->time.whole;
	}
	/* The finest counts, because spreadsheets drop zeros at the end. */
	if (!source->started || digit < source->finest_digit)
		source->finest_digit = digit;
	if (!source->started) {
		source->origin = entry->time;
		source->origin_unit = entry->unit;
		source->started = true;
	}
	for (int tag = 0; tag < NR_TAGS; tag++) {
		struct stamp stamp = {
			.number = tags->number[tag],
			.line = entry->line,
			.cpu = (int16_t)(entry->cpu <= INT16_MAX ? entry->cpu :
								   -1),
			.tag = tag,
		};

		if (!tags->has[tag])
			continue;
		stamp.raw = seconds_since_origin(source, entry) +
			    (double)(source->days * DAY);
		array_push(source->stamps, stamp);
	}
}

/* Entries are gone from somewhere between @first_stamp's predecessor and now. */
void source_add_loss(struct source *source, size_t first_stamp)
{
	struct loss loss = { first_stamp, source->stamps.count };

	array_push(source->losses, loss);
}

/* A @count of 0 says that nobody counted. */
void source_count_lost(struct source *source, uint64_t count)
{
	source->lost += count;
	if (!count)
		source->lost_uncounted = true;
}

double source_resolution(const struct source *source)
{
	/* Digits past the nanosecond are a float's noise, or past caring. */
	return source->resolution ? source->resolution :
				    fmax(source->finest_digit, 1e-9);
}

static int compare_keys(const void *left, const void *right)
{
	const struct key *a = left, *b = right;

	return a->number != b->number ? DBF_COMPARE(a->number, b->number) :
					DBF_COMPARE(a->stamp, b->stamp);
}

static void drop_duplicates(struct source *source, enum tag tag)
{
	const struct stamp *stamps = source->stamps.at;
	struct key *keys = source->keys[tag].at;
	size_t kept = 0, duplicates = 0;

	for (size_t i = 0; i < source->keys[tag].count; i++) {
		if (!kept || keys[i].number != keys[kept - 1].number)
			keys[kept++] = keys[i];
		else if (++duplicates <= NAMED_DUPLICATES)
			source_say(source,
				   "warning: ", stamps[keys[i].stamp].line,
				   "duplicate %s=%" PRIu64
				   "; the first, at %s %u, is used",
				   source->tag_names[tag], keys[i].number,
				   source_place(source),
				   stamps[keys[kept - 1].stamp].line);
	}
	if (duplicates > NAMED_DUPLICATES)
		source_warn(source, "%zu more duplicates of a %s= tag",
			    duplicates - NAMED_DUPLICATES,
			    source->tag_names[tag]);
	source->keys[tag].count = kept;
}

void source_index(struct source *source)
{
	source_warn_oddity(source, &source->bad_tags,
			   "ignored a tag whose value is no whole number");
	source_warn_oddity(source, &source->bad_json, BAD_JSON);
	for (size_t i = 0; i < source->stamps.count; i++) {
		const struct stamp *stamp = &source->stamps.at[i];
		struct key key = { stamp->number, i };

		array_push(source->keys[stamp->tag], key);
	}
	for (int tag = 0; tag < NR_TAGS; tag++) {
		dbf_sort(source->keys[tag].at, source->keys[tag].count,
			 sizeof(struct key), compare_keys);
		drop_duplicates(source, tag);
	}
}

static int compare_number(const void *number, const void *key)
{
	return DBF_COMPARE(*(const uint64_t *)number,
			   ((const struct key *)key)->number);
}

uint32_t source_find(const struct source *source, enum tag tag, uint64_t number)
{
	const struct key *keys = source->keys[tag].at, *key = NULL;

	if (keys)
		key = bsearch(&number, keys, source->keys[tag].count,
			      sizeof(*keys), compare_number);
	return key ? key->stamp : NO_STAMP;
}

void source_check_order(const struct source *source)
{
	const struct stamp *stamps = source->stamps.at;
	struct oddity steps = { 0 };
	double largest = 0;
	char what[80];

	for (size_t i = 1; i < source->stamps.count; i++) {
		if (stamps[i].raw >= stamps[i - 1].raw)
			continue;
		oddity_note(&steps, stamps[i].line);
		largest = fmax(largest, stamps[i - 1].raw - stamps[i].raw);
	}
	snprintf(what, sizeof(what), "time runs backwards, by %s%.9g s",
		 steps.count > 1 ? "up to " : "", largest);
	source_warn_oddity(source, &steps, what);
}
