// SPDX-License-Identifier: GPL-2.0
/* A private instance of dbf beside the one in dbf.ko, and what cases need of it. */

#include <linux/module.h>
#include <linux/random.h>

#include "base/anchor.h"
#include "base/chore.h"
#include "base/clock.h"
#include "base/quiesce.h"
#include "base/root.h"
#include "base/scratch.h"
#include "fixture.h"
#include "message/dictionary.h"
#include "message/render.h"
#include "register.h"

static unsigned long seed = 1;
module_param(seed, ulong, 0644);
MODULE_PARM_DESC(seed, "Of the property tests");

void fixture_seed(struct kunit *test, struct rnd_state *random)
{
	kunit_info(test, "seed=%lu\n", seed);
	prandom_seed_state(random, seed);
}

void *fixture_alloc(struct kunit *test, size_t size)
{
	void *memory = kunit_kzalloc(test, size, GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, memory);
	return memory;
}

/* Each page is just large enough, so that KASAN sees any store beyond it. */
struct dbf_ring *fixture_ring(struct kunit *test, u32 pages, u32 slots_per_page,
			      u32 buf_size)
{
	u32 page_size = sizeof(struct dbf_page_header) +
			slots_per_page * DBF_SLOT_SIZE(buf_size);
	struct dbf_ring *ring = fixture_alloc(test, sizeof(*ring));
	struct dbf_ring_page *table =
		fixture_alloc(test, pages * sizeof(*table));
	u32 i;

	for (i = 0; i < pages; i++)
		dbf_ring_set_page(&table[i], fixture_alloc(test, page_size));
	dbf_ring_init(ring,
		      fixture_alloc(test, sizeof(struct dbf_ring_counters)),
		      table, pages, page_size, buf_size, false, 0);
	return ring;
}

KUNIT_DEFINE_ACTION_WRAPPER(unregister_log, debug_unregister, debug_info_t *);

struct dbf_live_log *fixture_log(struct kunit *test, int pages, int nr_areas,
				 int buf_size)
{
	debug_info_t *id = debug_register("log", pages, nr_areas, buf_size);

	KUNIT_ASSERT_NOT_NULL(test, id);
	KUNIT_ASSERT_EQ(test,
			kunit_add_action_or_reset(test, unregister_log, id), 0);
	return dbf_log_of(id);
}

KUNIT_DEFINE_ACTION_WRAPPER(free_snapshot, dbf_snapshot_free,
			    struct dbf_snapshot *);

/* With a @cursor, that of a follower of a log with one ring. */
struct dbf_snapshot *fixture_snapshot(struct kunit *test,
				      struct dbf_live_log *log,
				      const u64 *cursor)
{
	struct dbf_snapshot *snapshot = dbf_snapshot_take(
		log, cursor ? DBF_SNAPSHOT_FOLLOWER : DBF_SNAPSHOT_IN_ORDER,
		cursor);
	int err = kunit_add_action_or_reset(test, free_snapshot, snapshot);

	KUNIT_ASSERT_TRUE(test, snapshot && !err);
	return snapshot;
}

const struct dbf_ring_entry *fixture_next(struct kunit *test,
					  struct dbf_snapshot *snapshot)
{
	const struct dbf_ring_entry *entry = dbf_snapshot_next(snapshot, NULL);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, entry);
	return entry;
}

const struct dbf_ring_entry *fixture_first(struct kunit *test,
					   struct dbf_live_log *log)
{
	return fixture_next(test, fixture_snapshot(test, log, NULL));
}

/* An owner whose "constants" a case can make up, and take away. */
struct module *fixture_module(struct kunit *test, void *rodata, size_t size)
{
	struct module *owner = fixture_alloc(test, sizeof(*owner));

	owner->mem[MOD_RODATA].base = rodata;
	owner->mem[MOD_RODATA].size = size;
	return owner;
}

const char *fixture_entries(struct kunit *test, struct dbf_live_log *log)
{
	struct dbf_snapshot *snapshot = fixture_snapshot(test, log, NULL);
	char *text = fixture_alloc(test, PAGE_SIZE);
	const struct dbf_ring_entry *entry;
	size_t length = 0;

	while (!IS_ERR_OR_NULL(entry = dbf_snapshot_next(snapshot, NULL)))
		length += scnprintf(
			text + length, PAGE_SIZE - length, "%u:%.*s%s ",
			entry->area, (int)entry->size, entry->data,
			entry->flags & DBF_SLOT_EXCEPTION ? "*" : "");
	return strim(text);
}

void fixture_take_message(struct kunit *test, struct dbf_live_log *log,
			  struct taken_message *message)
{
	struct dbf_snapshot *snapshot =
		dbf_snapshot_take(log, DBF_SNAPSHOT_IN_ORDER, NULL);
	const struct dbf_ring_entry *entry;
	unsigned long format = 0;
	bool is_one_message;

	KUNIT_ASSERT_NOT_NULL(test, snapshot);
	entry = dbf_snapshot_next(snapshot, NULL);
	is_one_message = !IS_ERR_OR_NULL(entry) &&
			 (entry->flags & DBF_SLOT_MESSAGE);
	if (is_one_message) {
		message->length = dbf_render_message(message->text,
						     sizeof(message->text),
						     entry->data, entry->size);
		message->slots = entry->slots;
		memcpy(&format, entry->data,
		       min_t(size_t, sizeof(format), entry->size));
		message->was_rendered_at_the_call = format & DBF_STRING_COPY;
		is_one_message = !dbf_snapshot_next(snapshot, NULL);
	}
	dbf_snapshot_free(snapshot);
	dbf_log_flush(log, DEBUG_FLUSH_ALL);
	KUNIT_ASSERT_TRUE(test, is_one_message);
}

static BLOCKING_NOTIFIER_HEAD(listeners);

int fixture_listen(struct notifier_block *block)
{
	return blocking_notifier_chain_register(&listeners, block);
}

int fixture_unlisten(struct notifier_block *block)
{
	return blocking_notifier_chain_unregister(&listeners, block);
}

void fixture_announce(struct module *coming)
{
	blocking_notifier_call_chain(&listeners, MODULE_STATE_COMING, coming);
}

static void end_dictionary(void *unused)
{
	dbf_dictionary_exit();
}

int fixture_start(struct kunit *test)
{
	return dbf_dictionary_init() ?:
		       kunit_add_action_or_reset(test, end_dictionary, NULL);
}

static int __init dbf_kunit_init(void)
{
	int err;

	/* Until then %p prints a placeholder, and would change within a case. */
	err = wait_for_random_bytes() ?: dbf_chore_init();
	if (err)
		return err;
	err = dbf_quiesce_init();
	if (err)
		goto err_chore;
	err = dbf_scratch_init();
	if (err)
		goto err_quiesce;
	err = dbf_anchor_init();
	if (err)
		goto err_scratch;
	err = dbf_clock_init();
	if (err)
		goto err_anchor;
	dbf_root_views = debugfs_create_dir("dbf_kunit", NULL);
	dbf_root_streams = debugfs_create_dir("dbf_kunit_streams", NULL);
	err = dbf_register_init();
	if (!err)
		return 0;

	dbf_root_exit();
	dbf_clock_exit();
err_anchor:
	dbf_anchor_exit();
err_scratch:
	dbf_scratch_exit();
err_quiesce:
	dbf_quiesce_exit();
err_chore:
	dbf_chore_exit();
	return err;
}

static void __exit dbf_kunit_exit(void)
{
	dbf_register_exit();
	dbf_root_exit();
	dbf_clock_exit();
	dbf_anchor_exit();
	dbf_scratch_exit();
	dbf_quiesce_exit();
	dbf_chore_exit();
}

module_init(dbf_kunit_init);
module_exit(dbf_kunit_exit);

MODULE_DESCRIPTION("KUnit suites for dbf");
MODULE_LICENSE("GPL");
