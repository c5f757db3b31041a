// SPDX-License-Identifier: GPL-2.0
/*
 * The built-in s390dbf. A whole dump is too large for an input, so an input is a
 * byte that chooses a fixture, and then changes to its words that are not 0.
 *
 * Seeds: build/fuzz/seeds/s390
 * Runs: 300
 * Length: 400
 */
#include <stdlib.h>

#include "exercise.h"
#include "lib/dump/dump.h"
#include "util/byteorder.h"

#define FIXTURE(name) "tests/harness/dump/native/fixtures/" name "/vmcore.gz"
#define WORD 4

enum {
	SET,
	ADD,
	COPY,
	COPY_TWO,
	NR_CHANGES
};
/* Which change, 3 bytes for the place, and 4 for a value or another place. */
#define CHANGE_SIZE 8

static struct fixture {
	const char *path;
	struct dbf_buf bytes;
	size_t *places, nr_places;
} fixtures[] = {
	{ .path = FIXTURE("6.1") },
	{ .path = FIXTURE("6.12") },
	{ .path = FIXTURE("7.2") },
};

static void load(struct fixture *fixture)
{
	struct dbf_input *in = dbf_input_open(fixture->path, NULL);
	struct dbf_buf *bytes = &fixture->bytes;

	if (!in || dbf_input_slurp(in, bytes, SIZE_MAX, NULL))
		abort();
	dbf_input_close(in);
	fixture->places = calloc(bytes->size / WORD, sizeof(size_t));
	for (size_t at = 0; at + 2 * WORD <= bytes->size; at += WORD)
		if (dbf_get32((unsigned char *)bytes->data + at, true))
			fixture->places[fixture->nr_places++] = at;
}

static void put_word(unsigned char *to, uint32_t value)
{
	for (int i = WORD; i--; value >>= 8)
		to[i] = (unsigned char)value;
}

static void change(const struct fixture *fixture, unsigned char *dump,
		   const uint8_t *how)
{
	uint32_t place = dbf_get32(how, true) & 0xffffff;
	uint32_t value = dbf_get32(how + 4, true);
	unsigned char *to = dump + fixture->places[place % fixture->nr_places];
	unsigned char *from =
		dump + fixture->places[value % fixture->nr_places];

	switch (how[0] % NR_CHANGES) {
	case SET:
		put_word(to, value);
		break;
	case ADD:
		put_word(to, dbf_get32(to, true) + (uint32_t)(int8_t)value);
		break;
	default:
		memmove(to, from,
			how[0] % NR_CHANGES == COPY ? WORD : 2 * WORD);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct fixture *fixture =
		&fixtures[size ? data[0] % ARRAY_SIZE(fixtures) : 0];
	unsigned char *dump;

	if (!fixture->places)
		load(fixture);
	dump = malloc(fixture->bytes.size);
	memcpy(dump, fixture->bytes.data, fixture->bytes.size);
	for (size_t at = 1; at + CHANGE_SIZE <= size; at += CHANGE_SIZE)
		change(fixture, dump, data + at);
	fuzz_exercise(fuzz_open(&dbf_dump_source, dump, fixture->bytes.size));
	free(dump);
	return 0;
}
