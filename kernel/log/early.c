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
#include "message/capture.h"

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

static struct dbf_static_log *static_of(struct dbf_live_log *log)
{
	return container_of(&log->info, struct dbf_static_log, info);
}

/* Gives an entry with room for @length bytes, if the result says it is written. */
static enum dbf_early_result reserve(struct dbf_live_log *log, u32 source,
				     u32 flags, unsigned long ip, size_t length,
				     struct dbf_early_entry **entry)
{
	struct dbf_static_log *early = static_of(log);
	size_t room = ALIGN(length, __alignof__(**entry));
	size_t size = sizeof(**entry) + room;
	u32 used;

	do {
		/* Pairs with the exchange in dbf_early_hand_over(). */
		used = smp_load_acquire(&early->used);
		if (used == HANDED_OVER)
			return DBF_EARLY_OVER;
		if (size > DBF_EARLY_BYTES - used) {
			atomic_inc(&early->dropped);
			return DBF_EARLY_REFUSED;
		}
	} while (cmpxchg(&early->used, used, used + size) != used);

	*entry = early->buffer + used;
	**entry = (struct dbf_early_entry){
		/* Monotonic time starts from 0 just before interrupts do. */
		.stamp = early_boot_irqs_disabled ? 0 : dbf_stamp_now(),
		.ip = ip,
		.room = room,
		.length = length,
		.source = source,
		.flags = flags,
	};
	return DBF_EARLY_WRITTEN;
}

enum dbf_early_result dbf_early_write(struct dbf_live_log *log, u32 source,
				      u32 flags, unsigned long ip,
				      const void *data, int length)
{
	struct dbf_early_entry *entry;
	enum dbf_early_result result;

	if (length < 0)
		return DBF_EARLY_REFUSED;
	result = reserve(log, source, flags, ip, length, &entry);
	if (result == DBF_EARLY_WRITTEN)
		memcpy(entry->data, data, length);
	return result;
}

enum dbf_early_result dbf_early_write_message(struct dbf_live_log *log,
					      u32 source, u32 flags,
					      unsigned long ip, const char *fmt,
					      va_list *args)
{
	struct dbf_early_entry *entry;
	enum dbf_early_result result;
	va_list copy;
	size_t size;

	/* As dbf_capture_rendered() needs it: a word, the text and its NUL. */
	va_copy(copy, *args);
	size = sizeof(long) + vsnprintf(NULL, 0, fmt, copy) + 1;
	va_end(copy);
	size = min_t(size_t, size, DBF_SCRATCH_MAX);

	result = reserve(log, source, flags | DBF_SLOT_MESSAGE, ip, size,
			 &entry);
	if (result == DBF_EARLY_WRITTEN)
		entry->length = dbf_capture_rendered(entry->data,
						     entry->data + size - 1,
						     NULL, fmt, args) -
				(char *)entry->data;
	return result;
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
			struct dbf_early_entry *entry = early->buffer + done;

			dbf_log_write_late(log, entry);
			done += sizeof(*entry) + entry->room;
		}
		/* Fully ordered, and so publishes the log to reserve(). */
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
