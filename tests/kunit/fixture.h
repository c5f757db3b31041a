/* SPDX-License-Identifier: GPL-2.0 */
/* Rings, logs and random numbers for the cases. */
#ifndef _DBF_KUNIT_FIXTURE_H
#define _DBF_KUNIT_FIXTURE_H

#include <kunit/test.h>
#include <linux/prandom.h>
#include <linux/sizes.h>

#include "log/log.h"
#include "log/snapshot.h"

/* What these make lasts until the case ends. Without it, the case fails. */
void *fixture_alloc(struct kunit *test, size_t size);
struct dbf_ring *fixture_ring(struct kunit *test, u32 pages, u32 slots_per_page,
			      u32 buf_size);
struct dbf_live_log *fixture_log(struct kunit *test, int pages, int nr_areas,
				 int buf_size);
struct dbf_snapshot *fixture_snapshot(struct kunit *test,
				      struct dbf_live_log *log,
				      const u64 *cursor);
const struct dbf_ring_entry *fixture_next(struct kunit *test,
					  struct dbf_snapshot *snapshot);
const struct dbf_ring_entry *fixture_first(struct kunit *test,
					   struct dbf_live_log *log);
struct module *fixture_module(struct kunit *test, void *rodata, size_t size);

/* The .init of suites that log: each case starts with an empty dictionary. */
int fixture_start(struct kunit *test);

/* Tells the dictionary that a module is being loaded. */
void fixture_announce(struct module *coming);

/* What the copy of dbf calls to register and unregister a module notifier. */
int fixture_listen(struct notifier_block *block);
int fixture_unlisten(struct notifier_block *block);

/* The same for the timekeeper's notifier. */
int fixture_hear_timekeeper(struct notifier_block *block);
int fixture_unhear_timekeeper(struct notifier_block *block);

/* And what its snapshots call in place of these. */
extern typeof(dbf_ring_init) fixture_init_copy;
extern typeof(dbf_ring_pending) fixture_ask_pending;

/* A log's entries as "AREA:TEXT ...", with a '*' behind an exception. */
const char *fixture_entries(struct kunit *test, struct dbf_live_log *log);

/* Renders the only entry of a log, a message, and flushes the log. */
struct taken_message {
	char text[SZ_64K];
	size_t length;
	u32 slots;
	bool was_rendered_at_the_call;
};

void fixture_take_message(struct kunit *test, struct dbf_live_log *log,
			  struct taken_message *message);

/* Random numbers that repeat. The module parameter "seed" picks others. */
void fixture_seed(struct kunit *test, struct rnd_state *random);

static inline u32 below(struct rnd_state *random, u32 limit)
{
	return prandom_u32_state(random) % limit;
}

#endif /* _DBF_KUNIT_FIXTURE_H */
