// SPDX-License-Identifier: GPL-2.0
/*
 * stress-check BUF_SIZE < records: follows the log of dbf_test_stress until it
 * is closed, and fails at the first entry that is torn, duplicated or out of
 * order, or slot that is in neither an entry nor a gap. Then it prints how many
 * entries it read from each context, and the slots "read" and "lost".
 *
 * stress-check -v < sprintf: checks the messages in one reading of that view,
 * and prints how many there were.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../modules/stress/entry.h"
#include "stream.h"

#define MAX_CPUS 8
#define MAX_AREAS 4
#define MAX_NUMBER (1U << 27)
#define POLL_US 2000
#define TEXT_SIZE 128

struct stream {
	unsigned char *seen; /* a bit for each number */
	uint32_t next[MAX_AREAS]
		     [MAX_CPUS]; /* the least that may follow in a ring */
};

static struct stream streams[STRESS_CONTEXTS][MAX_CPUS];
static uint64_t entries[STRESS_CONTEXTS], slots_read, slots_lost;
static uint64_t next_sequence[MAX_AREAS][MAX_CPUS];
static unsigned int buf_size;

static _Noreturn void reject(const char *fault, struct stress_id id)
{
	errx(1, "%s entry: context %u, CPU %u, number %u", fault, id.context,
	     id.cpu, id.number);
}

static void expect_entry(struct stress_entry *entry, struct stress_id id)
{
	if (id.context >= STRESS_CONTEXTS || id.cpu >= MAX_CPUS ||
	    id.number >= MAX_NUMBER)
		reject("torn", id);
	memset(entry, 0, sizeof(*entry));
	stress_make_entry(entry, id);
}

static void check_order(struct stress_id id, unsigned int area,
			unsigned int ring)
{
	struct stream *stream = &streams[id.context][id.cpu];
	unsigned char bit = (unsigned char)(1 << id.number % 8);

	if (!stream->seen)
		stream->seen = calloc(MAX_NUMBER / 8, 1);
	if (!stream->seen)
		err(1, "calloc");
	if (stream->seen[id.number / 8] & bit)
		reject("duplicated", id);
	if (id.number < stream->next[area][ring])
		reject("misordered", id);
	stream->seen[id.number / 8] |= bit;
	stream->next[area][ring] = id.number + 1;
	entries[id.context]++;
}

/* What dbf_test_client and its double log while they come and go. */
static bool from_client(const char *text)
{
	return !strcmp(text, "client says hello from client\n") ||
	       !strcmp(text, "client says goodbye from client\n") ||
	       !strcmp(text, "double says hello from double\n") ||
	       !strcmp(text, "double says goodbye from double\n");
}

static void check_message(struct stress_entry *entry, const char *text)
{
	char expected[TEXT_SIZE], *rest;
	struct stress_id id;

	if (strncmp(text, "stress ", strlen("stress ")) != 0)
		errx(1, "torn entry: %s", text);
	id.context = (uint32_t)strtoul(text + strlen("stress "), &rest, 10);
	id.cpu = (uint32_t)strtoul(rest, &rest, 10);
	id.number = (uint32_t)strtoul(rest, &rest, 10);
	expect_entry(entry, id);
	snprintf(expected, sizeof(expected), STRESS_FORMAT, id.context, id.cpu,
		 id.number, entry->data.fill);
	if (!entry->message || strcmp(text, expected) != 0)
		reject("torn", id);
}

static void check_raw(struct stress_entry *entry, const struct record *record)
{
	size_t length = record->head.length, used;
	struct stress_id id;

	memcpy(&id, record->body, sizeof(id));
	expect_entry(entry, id);
	used = sizeof(id) + entry->fill_length;
	if (entry->message || length != record->head.slots * buf_size ||
	    length < used || memcmp(record->body, &entry->data, used) != 0)
		reject("torn", id);
	while (used < length)
		if (record->body[used++])
			reject("unpadded", id);
}

static enum dbf_slot_context context_of(struct stress_id id)
{
	switch (id.context) {
	case STRESS_SOFTIRQ:
		return DBF_IN_SOFTIRQ;
	case STRESS_HARDIRQ:
		return DBF_IN_HARDIRQ;
	case STRESS_NMI:
		return DBF_IN_NMI;
	default:
		return DBF_IN_TASK;
	}
}

static void check_entry(struct record *record)
{
	const struct dbf_stream_record *head = &record->head;
	struct stress_entry entry;

	if (head->type == DBF_STREAM_MESSAGE) {
		record->body[head->length] = '\0';
		if (from_client(record->body))
			return;
		check_message(&entry, record->body);
	} else {
		check_raw(&entry, record);
	}
	if (head->cpu != entry.data.id.cpu || head->level != entry.level ||
	    head->context != context_of(entry.data.id) ||
	    (head->flags & ~DBF_STREAM_TAIL) !=
		    (entry.exception ? DBF_STREAM_EXCEPTION : 0) ||
	    head->slots != stress_slots(&entry, buf_size))
		reject("mislabelled", entry.data.id);
	check_order(entry.data.id, head->area, head->ring);
}

static void check_record(struct record *record)
{
	const struct dbf_stream_record *head = &record->head;
	uint64_t *next;

	if (head->area >= MAX_AREAS || head->ring >= MAX_CPUS)
		errx(1, "a record of area %u, ring %u", head->area, head->ring);
	next = &next_sequence[head->area][head->ring];
	if (head->sequence != *next)
		errx(1,
		     "unaccounted slots: area %u, ring %u goes from %" PRIu64
		     " to %" PRIu64,
		     head->area, head->ring, *next, head->sequence);
	*next += head->slots;

	if (head->type == DBF_STREAM_GAP) {
		slots_lost += head->slots;
	} else {
		slots_read += head->slots;
		check_entry(record);
	}
}

static void follow_records(void)
{
	static struct input in = { .read_size = sizeof(in.buffer) };
	static struct record record;
	bool pass_ended = false;

	for (;;) {
		if (!take_record(&in, &record)) {
			if (!pass_ended)
				errx(1, "a pass lacks its end");
			pass_ended = false;
			usleep(POLL_US);
		} else if (record.head.type != DBF_STREAM_END) {
			check_record(&record);
		} else if (record.head.flags & DBF_STREAM_CLOSED) {
			break;
		} else {
			pass_ended = true;
		}
	}
	for (int i = 0; i < STRESS_CONTEXTS; i++)
		printf("%s %" PRIu64 "\n", stress_context_name(i), entries[i]);
	printf("read %" PRIu64 "\nlost %" PRIu64 "\n", slots_read, slots_lost);
}

static void check_view(void)
{
	struct stress_entry entry;
	unsigned int messages = 0;
	char line[512];

	while (fgets(line, sizeof(line), stdin)) {
		unsigned long area = strtoul(line, NULL, 10);
		const char *text = strstr(line, "  ");

		if (!text || area >= MAX_AREAS)
			errx(1, "torn line: %s", line);
		text += 2;
		/* No message holds a bar, but each line of a raw entry does. */
		if (strchr(text, '|') || from_client(text))
			continue;
		check_message(&entry, text);
		check_order(entry.data.id, (unsigned int)area, 0);
		messages++;
	}
	if (ferror(stdin))
		err(1, "read");
	printf("%u\n", messages);
}

int main(int argc, char **argv)
{
	if (argc == 2 && !strcmp(argv[1], "-v")) {
		check_view();
		return 0;
	}
	if (argc == 2)
		buf_size = (unsigned int)strtoul(argv[1], NULL, 10);
	if (!buf_size)
		errx(2, "usage: stress-check BUF_SIZE | -v");
	follow_records();
	return 0;
}
