// SPDX-License-Identifier: GPL-2.0
/*
 * The ring against a model that knows no laps and no state words: a list of
 * what was written where. Random steps write, stall, flush and resize.
 */

#include "fixture.h"
#include "stall.h"

#define ROUNDS 60
#define STEPS 200
#define MAX_PAGES 3
#define MAX_SLOTS_PER_PAGE 4
#define MAX_BUF_SIZE 9
#define MAX_SLOTS (MAX_PAGES * MAX_SLOTS_PER_PAGE)
#define MAX_LENGTH ((MAX_SLOTS + 1) * MAX_BUF_SIZE)
#define WRITERS 3

/* An entry that was written whole. Its data follows from its sequence. */
struct written {
	u64 sequence;
	u32 slots;
	u32 length;
};

struct stalled {
	enum {
		IDLE,
		RESERVED,
		CLAIMED
	} state;
	struct slow_writer writer;
	u64 sequence;
};

struct model {
	struct kunit *test;
	struct rnd_state random;
	struct dbf_ring *ring;
	struct dbf_ring_entry *entry;
	u8 data[MAX_LENGTH];

	u64 start; /* all before it was flushed or left behind by a resize */
	u64 end;
	struct written written[STEPS];
	unsigned int nr_written;
	struct stalled stalled[WRITERS];
	/* For each slot, 1 more than the last sequence that has had it. */
	u64 owners[MAX_SLOTS];
};

static const u8 *data_of(struct model *m, u64 sequence, u32 length)
{
	u32 i;

	memset(m->data, 0, sizeof(m->data));
	for (i = 0; i < length; i++)
		m->data[i] = sequence * 37 + i;
	return m->data;
}

static u32 slot_of(const struct model *m, u64 sequence)
{
	return do_div(sequence, m->ring->nr_slots);
}

static u64 oldest(const struct model *m)
{
	return m->end - min_t(u64, m->end - m->start, m->ring->nr_slots);
}

static bool is_held(const struct model *m, u64 sequence)
{
	const struct stalled *s;

	for (s = m->stalled; s != m->stalled + WRITERS; s++)
		if (s->state == CLAIMED &&
		    slot_of(m, s->sequence) == slot_of(m, sequence))
			return true;
	return false;
}

static void write_entry(struct model *m, u32 length)
{
	u32 needed = max(1UL, DIV_ROUND_UP(length, m->ring->buf_size));
	struct written entry = { m->end,
				 min_t(u32, needed, m->ring->nr_slots) };
	enum dbf_ring_result result, expected;
	u64 next;

	m->end += entry.slots;
	for (next = entry.sequence; next < m->end && !is_held(m, next); next++)
		m->owners[slot_of(m, next)] = next + 1;
	if (next < m->end) {
		expected = DBF_RING_DROPPED;
	} else {
		expected = needed > entry.slots ? DBF_RING_CUT :
						  DBF_RING_WRITTEN;
		entry.length =
			min_t(u32, length, entry.slots * m->ring->buf_size);
		m->written[m->nr_written++] = entry;
	}
	result = dbf_ring_write(m->ring, 0, entry.sequence, 0,
				data_of(m, entry.sequence, length), length);
	KUNIT_ASSERT_EQ(m->test, result, expected);
}

static void claim(struct model *m, struct stalled *s)
{
	u64 *owner = &m->owners[slot_of(m, s->sequence)];
	bool is_taken = is_held(m, s->sequence) || *owner > s->sequence;
	bool is_lapped = m->end - s->sequence > m->ring->nr_slots;
	bool got_it = slow_claim(&s->writer);

	/* A lapped writer whose slot nobody has taken does no harm either way. */
	if (is_taken || !is_lapped)
		KUNIT_ASSERT_EQ(m->test, got_it, !is_taken);
	if (got_it)
		*owner = s->sequence + 1;
	s->state = got_it ? CLAIMED : IDLE;
}

static void advance(struct model *m, struct stalled *s)
{
	u32 length = m->ring->buf_size;

	switch (s->state) {
	case IDLE:
		*s = (struct stalled){ RESERVED, slow_reserve(m->ring),
				       m->end++ };
		break;
	case RESERVED:
		claim(m, s);
		break;
	case CLAIMED:
		slow_commit(&s->writer, s->sequence,
			    data_of(m, s->sequence, length), length);
		m->written[m->nr_written++] =
			(struct written){ s->sequence, 1, length };
		s->state = IDLE;
	}
}

static struct dbf_ring *random_ring(struct model *m, u32 buf_size)
{
	u32 pages = 1 + below(&m->random, MAX_PAGES);

	return fixture_ring(m->test, pages,
			    1 + below(&m->random, MAX_SLOTS_PER_PAGE),
			    buf_size);
}

static void resize(struct model *m, bool keep)
{
	struct dbf_ring *old = m->ring;
	struct stalled *s;

	for (s = m->stalled; s != m->stalled + WRITERS; s++)
		while (s->state != IDLE)
			advance(m, s);
	m->start = keep ? oldest(m) : m->end;
	m->ring = random_ring(m, old->buf_size);
	memset(m->owners, 0, sizeof(m->owners));
	dbf_ring_succeed(m->ring, old, keep);
}

/* What a stalled writer may leave behind, or two that race. */
static void spoil_guess(struct model *m)
{
	m->ring->likely = &m->ring->pages[below(&m->random, m->ring->nr_pages)];
}

static void step(struct model *m)
{
	u32 buf_size = m->ring->buf_size, choice = below(&m->random, 100);

	if (!below(&m->random, 8))
		spoil_guess(m);
	if (choice < 40) {
		write_entry(m, below(&m->random, buf_size + 1));
	} else if (choice < 60) {
		write_entry(m, below(&m->random, 3 * buf_size + 1));
	} else if (choice < 65) {
		write_entry(m, below(&m->random, MAX_LENGTH));
	} else if (choice < 95) {
		advance(m, &m->stalled[below(&m->random, WRITERS)]);
	} else if (choice < 97) {
		dbf_ring_flush(m->ring);
		m->start = m->end;
	} else {
		resize(m, below(&m->random, 4));
	}
}

static void compare_entry(struct model *m, const struct written *written)
{
	u32 size = written->slots * m->ring->buf_size;

	KUNIT_ASSERT_TRUE(m->test,
			  dbf_ring_read(m->ring, written->sequence,
					written->slots, m->entry, MAX_LENGTH));
	KUNIT_ASSERT_EQ(m->test, m->entry->stamp, written->sequence);
	KUNIT_ASSERT_EQ(m->test, m->entry->size, size);
	KUNIT_ASSERT_MEMEQ(m->test, m->entry->data,
			   data_of(m, written->sequence, written->length),
			   size);
}

/* The ring shows every entry that the model has in reach, and no other. */
static void compare(struct model *m)
{
	struct dbf_range window = dbf_ring_window(m->ring);
	u32 ending_at[MAX_SLOTS + 1] = {};
	const struct written *w;
	u64 end;

	KUNIT_ASSERT_EQ(m->test, window.start, oldest(m));
	KUNIT_ASSERT_EQ(m->test, window.end, m->end);
	for (w = m->written; w != m->written + m->nr_written; w++) {
		if (w->sequence < window.start)
			continue;
		ending_at[w->sequence + w->slots - window.start] = w->slots;
		compare_entry(m, w);
	}
	for (end = window.end; end > window.start; end--)
		KUNIT_ASSERT_EQ(m->test,
				dbf_ring_entry_before(m->ring, window.start,
						      end),
				ending_at[end - window.start]);
}

static void ring_agrees_with_a_list_of_what_was_written(struct kunit *test)
{
	struct model *m = fixture_alloc(test, sizeof(*m));
	unsigned int round, i;

	m->test = test;
	m->entry = fixture_alloc(test, sizeof(*m->entry) + MAX_LENGTH);
	fixture_seed(test, &m->random);
	for (round = 0; round < ROUNDS; round++) {
		memset_startat(m, 0, start);
		m->ring = random_ring(m, 1 + below(&m->random, MAX_BUF_SIZE));
		for (i = 0; i < STEPS; i++) {
			step(m);
			compare(m);
		}
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE_SLOW(ring_agrees_with_a_list_of_what_was_written),
	{},
};

static struct kunit_suite suite = {
	.name = "dbf_ring_model",
	.test_cases = cases,
};
kunit_test_suite(suite);
