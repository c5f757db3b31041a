// SPDX-License-Identifier: GPL-2.0
/* What the fuzzers do with a source once it is open. */
#undef NDEBUG
#include "exercise.h"

#include <assert.h>
#include <stdlib.h>

#include "lib/model/source.h"
#include "cli/escape.h"
#include "util/times.h"

static void take_note(void *context, enum dbf_note_kind kind, const char *text)
{
	(void)context;
	(void)kind;
	assert(strlen(text));
}

struct dbf_source *fuzz_open(const struct dbf_source_type *type,
			     const void *data, size_t size)
{
	static const struct dbf_options options = {
		.size = sizeof(options),
		.note = take_note,
	};
	struct dbf_error err = { 0 };
	struct dbf_source *source =
		dbf_source_new("fuzz", type, &options, &err);

	assert(source);
	source->input = dbf_input_from_memory("fuzz", data, size, &err);
	assert(source->input);
	type->open(source, source->input);
	source = dbf_source_finish(source, &err);
	assert(source || (err.code && err.text[0]));
	return source;
}

static FILE *nowhere(void)
{
	static FILE *file;

	if (!file)
		file = fopen("/dev/null", "w");
	assert(file);
	return file;
}

static void print_records(struct dbf_source *source, const char *key,
			  const char *value)
{
	struct dbf_query *query = dbf_query_new(NULL);
	int refused = dbf_query_set(query, key, value, NULL);
	struct dbf_reader *reader = dbf_read(source, query, NULL);
	const struct dbf_record *record;
	char time[DBF_TIME_SIZE];

	assert(!refused);
	while (reader && dbf_next(reader, &record, NULL) > 0) {
		assert(!record->data[record->size]);
		dbf_format_time(time, record->time);
		dbf_json_string(nowhere(), record->data, record->size);
	}
	dbf_reader_free(reader);
	dbf_query_free(query);
}

static void assert_same_records(struct dbf_source *one,
				struct dbf_source *other)
{
	struct dbf_reader *left = dbf_read(one, NULL, NULL);
	struct dbf_reader *right = dbf_read(other, NULL, NULL);
	const struct dbf_record *a, *b;

	assert(left && right);
	while (dbf_next(left, &a, NULL) > 0) {
		int more = dbf_next(right, &b, NULL);

		assert(more > 0 && a->kind == b->kind && a->area == b->area);
		assert(a->time == b->time && a->lost == b->lost);
		assert(a->caller == b->caller && a->cpu == b->cpu);
		assert(a->level == b->level && a->exception == b->exception);
		assert(a->size == b->size &&
		       !memcmp(a->data, b->data, a->size));
	}
	if (dbf_next(right, &b, NULL))
		abort();
	dbf_reader_free(left);
	dbf_reader_free(right);
}

static void save_and_compare(struct dbf_source *source)
{
	char *bytes = NULL;
	size_t size = 0;
	FILE *file = open_memstream(&bytes, &size);
	struct dbf_source *saved;

	if (!file || dbf_save(source, file, NULL))
		abort();
	fclose(file);
	saved = fuzz_open(&dbf_saved_source, bytes, size);
	assert(saved);
	assert_same_records(source, saved);
	dbf_close(saved);
	free(bytes);
}

void fuzz_exercise(struct dbf_source *source)
{
	const struct dbf_log *log;

	if (!source)
		return;
	print_records(source, "exceptions", "2");
	print_records(source, "since", "1s");
	print_records(source, "view", "ebcdic");
	for (size_t i = 0; (log = dbf_log_at(source, i)); i++) {
		dbf_write_view(source, log, "hex_ascii", nowhere(), NULL);
		dbf_write_view(source, log, "sprintf", nowhere(), NULL);
	}
	save_and_compare(source);
	dbf_close(source);
}
