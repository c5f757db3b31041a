/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The entries of the stress test, for the module that writes them and the
 * program that checks them.
 *
 * Each context on each CPU is a stream that numbers its entries from 0. All
 * else in an entry follows from its identity, so any foreign byte shows.
 */
#ifndef DBF_TEST_STRESS_ENTRY_H
#define DBF_TEST_STRESS_ENTRY_H

#include <linux/types.h>

enum stress_context {
	STRESS_PROCESS,
	STRESS_RAW_LOCK,
	STRESS_SOFTIRQ,
	STRESS_HARDIRQ,
	STRESS_NMI,
	STRESS_IDLE,
	STRESS_RCU_IDLE, /* the idle loop, where RCU is not watching */
	STRESS_VIEW,
	STRESS_CONTEXTS
};

static inline const char *stress_context_name(int context)
{
	static const char *const names[STRESS_CONTEXTS] = {
		"process", "raw_lock", "softirq",  "hardirq",
		"nmi",	   "idle",     "rcu_idle", "view",
	};

	return names[context];
}

#define STRESS_FILL_MAX 63
#define STRESS_FORMAT "stress %u %u %u %s\n"

struct stress_id {
	__u32 context;
	__u32 cpu;
	__u32 number;
};

/* Logged raw, it ends before the NUL of @fill; else as STRESS_FORMAT. */
struct stress_data {
	struct stress_id id;
	char fill[STRESS_FILL_MAX + 1];
};

struct stress_entry {
	struct stress_data data;
	unsigned int fill_length;
	int level;
	_Bool message;
	_Bool exception;
};

static inline __u32 stress_mix(__u32 value)
{
	value = (value ^ value >> 16) * 0x45d9f3bU;
	value = (value ^ value >> 16) * 0x45d9f3bU;
	return value ^ value >> 16;
}

static inline void stress_make_entry(struct stress_entry *entry,
				     struct stress_id id)
{
	__u32 hash =
		stress_mix(id.number + stress_mix(id.context << 16 | id.cpu));
	unsigned int i;

	entry->data.id = id;
	entry->fill_length = hash & STRESS_FILL_MAX;
	entry->level = (int)(hash >> 6 & 3);
	entry->message = hash >> 8 & 1;
	entry->exception = (hash >> 9 & 255) == 0;
	for (i = 0; i < entry->fill_length; i++) {
		hash = hash * 1664525 + 1013904223;
		entry->data.fill[i] = (char)('0' + (hash >> 26));
	}
	entry->data.fill[i] = '\0';
}

/* A message is the format's word, four arguments and the copied string. */
static inline unsigned int stress_slots(const struct stress_entry *entry,
					unsigned int buf_size)
{
	unsigned int head = entry->message ? 5 * sizeof(long) :
					     sizeof(struct stress_id);

	return (head + entry->fill_length + buf_size - 1) / buf_size;
}

#endif /* DBF_TEST_STRESS_ENTRY_H */
