// SPDX-License-Identifier: GPL-2.0
/*
 * The entries of a static log that is not registered yet.
 *
 * There is no allocator, dictionary or scratch space that early. So writers
 * append to a buffer in init memory, with their own address and with messages
 * rendered, and drop what does not fit. Registration copies it all to the areas.
 */

#include "base/clock.h"
#include "base/quiesce.h"
#include "base/scratch.h"
#include "log/early.h"
#include "message/dictionary.h"

#ifndef MODULE

#define SAME_PLACE(member)                                     \
	static_assert(offsetof(struct dbf_live_log, member) == \
		      offsetof(struct dbf_static_log, member))

SAME_PLACE(info);
SAME_PLACE(active);
SAME_PLACE(fast_size);
SAME_PLACE(is_static);
SAME_PLACE(is_early);
static_assert(sizeof(struct dbf_live_log) <=
	      offsetof(struct dbf_static_log, buffer));
static_assert(DBF_EARLY_BYTES <= U16_MAX);

/* In place of the bytes used, once the entries are in the areas. */
#define HANDED_OVER U32_MAX

struct early_entry {
	u64 stamp;
	unsigned long ip;
	u16 room; /* for data; the next entry follows it */
	u16 length;
	u32 source; /* without its caller */
	u32 flags; /* as for dbf_ring_write() */
	u8 data[] __aligned(8);
};

static struct dbf_static_log *static_of(struct dbf_live_log *log)
{
	return container_of(&log->info, struct dbf_static_log, info);
}

/* The size of a message as finished text: a word, the text and its NUL. */
static size_t measure(const char *format, va_list *args)
{
	struct va_format message = { format, args };

	return sizeof(long) + snprintf(NULL, 0, "%pV", &message) + 1;
}

static void render(struct early_entry *entry, const char *format, va_list *args)
{
	unsigned long *word = (unsigned long *)entry->data;
	size_t size = entry->length - sizeof(*word);
	size_t length = vsnprintf((char *)(word + 1), size, format, *args);

	*word = DBF_STRING_COPY |
		(length < size ? length : DBF_STRING_CUT | (size - 1));
	entry->length = sizeof(*word) + DBF_STRING_LENGTH(*word);
	entry->flags |= DBF_SLOT_MESSAGE;
}

int dbf_early_write(struct dbf_live_log *log, const struct dbf_call *call,
		    va_list *args, const void *data, size_t length)
{
	struct dbf_static_log *early = static_of(log);
	struct early_entry *entry;
	size_t size;
	u32 used;

	if (args)
		length = min_t(size_t, measure(call->format, args),
			       DBF_SCRATCH_SIZE);
	size = sizeof(*entry) + ALIGN(length, __alignof__(*entry));
	do {
		/* Pairs with the exchange in dbf_early_hand_over(). */
		used = smp_load_acquire(&early->used);
		if (used == HANDED_OVER)
			return -EAGAIN;
		if (size > DBF_EARLY_BYTES - used) {
			atomic_inc(&early->dropped);
			return -ENOSPC;
		}
	} while (cmpxchg(&early->used, used, used + size) != used);

	entry = early->buffer + used;
	*entry = (struct early_entry){
		/* Monotonic time starts from 0 just before interrupts do. */
		.stamp = early_boot_irqs_disabled ? 0 : dbf_stamp_now(),
		.ip = call->address,
		.room = size - sizeof(*entry),
		.length = length,
		.source = DBF_SOURCE(0, call->tag & DBF_TAG_LEVEL,
				     raw_smp_processor_id()),
		.flags = call->tag & DBF_TAG_EXCEPTION ? DBF_SLOT_EXCEPTION : 0,
	};
	if (args)
		render(entry, call->format, args);
	else
		memcpy(entry->data, data, length);
	return 0;
}

/*
 * Writers go on appending until this has caught up with them, so that entries
 * stay in order. It does catch up, at the latest when the buffer is full.
 */
void __init dbf_early_hand_over(struct dbf_live_log *log)
{
	struct dbf_static_log *early = static_of(log);
	u32 done = 0, end;

	do {
		end = READ_ONCE(early->used);
		dbf_quiesce();
		while (done < end) {
			struct early_entry *entry = early->buffer + done;

			preempt_disable();
			entry->source |= dbf_log_caller(log, entry->ip);
			dbf_log_write(log, entry->source, entry->stamp,
				      entry->flags, entry->data, entry->length);
			preempt_enable();
			done += sizeof(*entry) + entry->room;
		}
		/* Fully ordered, and so publishes the log to dbf_early_write(). */
	} while (cmpxchg(&early->used, end, HANDED_OVER) != end);

	dbf_log_end_early(log);
	dbf_seal_add(&log->page->dropped, atomic_read(&early->dropped));
}

/* The log stays early, with a buffer that looks full and is never touched. */
void __init dbf_early_give_up(struct dbf_live_log *log)
{
	WRITE_ONCE(static_of(log)->used, DBF_EARLY_BYTES);
	/* Not dbf_quiesce(): it may be dbf itself that has failed to start. */
	synchronize_rcu();
}

#endif /* !MODULE */
