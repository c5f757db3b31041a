// SPDX-License-Identifier: GPL-2.0
/*
 * The write path. It runs in any context, with preemption off so that it can be
 * waited out, and never waits, allocates or takes a lock.
 *
 * Every instruction here is paid by every driver, so a call from a known place
 * runs through inlined code that calls nothing but the clock. The clock comes
 * first, while few registers are live.
 */

#include <linux/slab.h>
#include <linux/ktime.h>

#include "base/scratch.h"
#include "log/log.h"
#include "log/stop.h"
#include "message/capture.h"

static_assert(NR_CPUS - 1 <= DBF_SOURCE_CPU(~0U));

#define ONE_SLOT (DBF_SLOT_FIRST | DBF_SLOT_LAST)

/* Drivers only test what a logging call returns. */
#define WRITTEN ((debug_entry_t *)ZERO_SIZE_PTR)

static noinline u32 add_caller(struct dbf_log *log, unsigned long ip)
{
	u32 id = dbf_dictionary_add_caller(ip);

	if (!id)
		atomic64_inc(dbf_log_counter(&log->page->unknown_callers));
	return id;
}

static __always_inline u32 source_of(struct dbf_log *log, u32 level,
				     unsigned long ip)
{
	const struct dbf_index_value *known;
	u32 caller = dbf_index_peek(&dbf_addresses, ip, &known) ?
			     known->detail :
			     DBF_SOURCE(add_caller(log, ip), 0, 0);

	return caller | DBF_SOURCE(0, level, raw_smp_processor_id());
}

static __always_inline debug_entry_t *count_drop(struct dbf_log *log)
{
	atomic64_inc(dbf_log_counter(&log->page->dropped));
	return NULL;
}

static __always_inline debug_entry_t *write_any(struct dbf_log *log, u32 source,
						u64 time, u32 flags,
						const void *data, size_t length)
{
	struct dbf_storage_area *area = READ_ONCE(log->active);
	enum dbf_ring_result result;

	if (unlikely(!area))
		return NULL;
	result = dbf_ring_write(&area->ring, source, time, flags, data, length);
	if (flags & DBF_SLOT_EXCEPTION)
		dbf_log_leave_area(log, area);
	if (unlikely(result == DBF_RING_DROPPED))
		return count_drop(log);
	if (unlikely(result == DBF_RING_CUT))
		atomic64_inc(dbf_log_counter(&log->page->cut));
	return WRITTEN;
}

/* Returns a slot of the active area to fill and commit, or NULL. */
static __always_inline struct dbf_slot *open_slot(struct dbf_log *log,
						  u32 source, u64 time)
{
	struct dbf_storage_area *area = READ_ONCE(log->active);
	struct dbf_slot *slot;

	if (unlikely(!area))
		return NULL;
	slot = dbf_ring_claim(&area->ring, dbf_ring_reserve(&area->ring, 1));
	if (likely(slot))
		dbf_ring_stamp(slot, source, time);
	else
		count_drop(log);
	return slot;
}

static __always_inline debug_entry_t *write_raw(debug_info_t *id, int level,
						const void *data, int length,
						u32 flags, unsigned long ip)
{
	struct dbf_log *log = dbf_log_of(id);
	debug_entry_t *entry;
	u64 time;

	if (unlikely(!READ_ONCE(dbf_active) || length < 0))
		return NULL;
	preempt_disable_notrace();
	time = ktime_get_real_fast_ns();
	entry = write_any(log, source_of(log, level, ip), time, flags, data,
			  length);
	preempt_enable_notrace();
	return entry;
}

notrace debug_entry_t *dbf_event(debug_info_t *id, int level, const void *data,
				 int length)
{
	return write_raw(id, level, data, length, 0, _RET_IP_);
}
EXPORT_SYMBOL(dbf_event);

notrace debug_entry_t *dbf_exception(debug_info_t *id, int level,
				     const void *data, int length)
{
	return write_raw(id, level, data, length, DBF_SLOT_EXCEPTION, _RET_IP_);
}
EXPORT_SYMBOL(dbf_exception);

static noinline debug_entry_t *write_split(debug_info_t *id, int level,
					   const void *data, int length,
					   unsigned long ip)
{
	return write_raw(id, level, data, length, 0, ip);
}

/* An event that fits one slot, and leaves @padding bytes of it. */
static __always_inline debug_entry_t *write_short(debug_info_t *id, int level,
						  const void *data, int length,
						  int padding, unsigned long ip)
{
	struct dbf_log *log = dbf_log_of(id);
	struct dbf_slot *slot;
	u64 time;

	if (unlikely(!READ_ONCE(dbf_active)))
		return NULL;

	preempt_disable_notrace();
	time = ktime_get_real_fast_ns();
	slot = open_slot(log, source_of(log, level, ip), time);
	if (unlikely(!slot)) {
		preempt_enable_notrace();
		return NULL;
	}
	memcpy(slot->data, data, length);
	memset(slot->data + length, 0, padding);
	dbf_ring_commit(slot, ONE_SLOT);
	preempt_enable_notrace();
	return WRITTEN;
}

/* With a constant @length, the copy is a few moves. */
static __always_inline debug_entry_t *write_fixed(debug_info_t *id, int level,
						  const void *data, int length,
						  unsigned long ip)
{
	if (likely(length == id->buf_size))
		return write_short(id, level, data, length, 0, ip);
	if (length > id->buf_size)
		return write_split(id, level, data, length, ip);
	return write_short(id, level, data, length, id->buf_size - length, ip);
}

#define DEFINE_FIXED(length)                                                   \
	notrace debug_entry_t *dbf_event_##length(debug_info_t *id, int level, \
						  const void *data)            \
	{                                                                      \
		return write_fixed(id, level, data, length, _RET_IP_);         \
	}                                                                      \
	EXPORT_SYMBOL(dbf_event_##length);
DBF_FOR_EACH_FIXED_LENGTH(DEFINE_FIXED)

/*
 * Puts a message together in scratch space, since its strings decide its
 * length, and writes it. A macro because of va_start(), from which the compiler
 * can follow the arguments only as far as the next barrier.
 */
#define WRITE_CAPTURED(log, source, time, flags, owner, format, fmt)        \
	({                                                                  \
		debug_entry_t *result;                                      \
		va_list args __uninitialized;                               \
		size_t size;                                                \
		void *buf = dbf_scratch_get(&size);                         \
                                                                            \
		if (likely(buf)) {                                          \
			va_start(args, fmt);                                \
			size = dbf_capture(buf, size, owner, format, fmt,   \
					   &args);                          \
			va_end(args);                                       \
			result = write_any(log, source, time,               \
					   (flags) | DBF_SLOT_MESSAGE, buf, \
					   size);                           \
		} else {                                                    \
			result = count_drop(log);                           \
		}                                                           \
		dbf_scratch_put();                                          \
		result;                                                     \
	})

notrace debug_entry_t *dbf_sprintf_event(debug_info_t *id, int level,
					 struct module *owner, const char *fmt,
					 ...)
{
	struct dbf_log *log = dbf_log_of(id);
	struct dbf_index_value format;
	debug_entry_t *entry;
	u32 source;
	u64 time;

	if (unlikely(!READ_ONCE(dbf_active)))
		return NULL;

	preempt_disable_notrace();
	time = ktime_get_real_fast_ns();
	source = source_of(log, level, _RET_IP_);
	format = dbf_capture_look_up(owner, fmt);
	/* A message of words that fits one slot goes straight into it. */
	if (format.detail <= id->buf_size) {
		struct dbf_slot *slot = open_slot(log, source, time);
		va_list args __uninitialized;

		entry = NULL;
		if (likely(slot)) {
			va_start(args, fmt);
			dbf_capture_plain(slot->data, format, &args);
			va_end(args);
			dbf_ring_commit(slot, ONE_SLOT | DBF_SLOT_MESSAGE);
			entry = WRITTEN;
		}
	} else {
		entry = WRITE_CAPTURED(log, source, time, 0, owner, format,
				       fmt);
	}
	preempt_enable_notrace();
	return entry;
}
EXPORT_SYMBOL(dbf_sprintf_event);

notrace debug_entry_t *dbf_sprintf_exception(debug_info_t *id, int level,
					     struct module *owner,
					     const char *fmt, ...)
{
	struct dbf_log *log = dbf_log_of(id);
	struct dbf_index_value format;
	debug_entry_t *entry;
	u32 source;
	u64 time;

	if (unlikely(!READ_ONCE(dbf_active)))
		return NULL;

	preempt_disable_notrace();
	time = ktime_get_real_fast_ns();
	source = source_of(log, level, _RET_IP_);
	format = dbf_capture_look_up(owner, fmt);
	entry = WRITE_CAPTURED(log, source, time, DBF_SLOT_EXCEPTION, owner,
			       format, fmt);
	preempt_enable_notrace();
	return entry;
}
EXPORT_SYMBOL(dbf_sprintf_exception);
