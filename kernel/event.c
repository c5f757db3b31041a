// SPDX-License-Identifier: GPL-2.0
/*
 * The write path. It runs in any context, with preemption off so that it can be
 * waited out, and never waits, allocates or takes a lock.
 *
 * Most calls come from a known caller and fit one slot. Those run through
 * inlined code that calls nothing but the clock; write_any() does the rest.
 */

#include <linux/slab.h>
#include <linux/ktime.h>

#include "capture.h"
#include "log.h"
#include "scratch.h"
#include "stop.h"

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
	const struct dbf_index_value *known =
		dbf_index_peek(&dbf_addresses, ip);
	u32 caller = likely(known) ? known->id : add_caller(log, ip);

	return DBF_SOURCE(caller, level, raw_smp_processor_id());
}

static noinline __cold debug_entry_t *count_drop(struct dbf_log *log)
{
	atomic64_inc(dbf_log_counter(&log->page->dropped));
	return NULL;
}

static __always_inline debug_entry_t *write_any(struct dbf_log *log, u32 source,
						u32 flags, const void *data,
						u32 length)
{
	u64 time = ktime_get_real_fast_ns();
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
						  u32 source, u32 *lap)
{
	u64 time = ktime_get_real_fast_ns();
	struct dbf_storage_area *area = READ_ONCE(log->active);
	struct dbf_slot *slot;

	if (unlikely(!area))
		return NULL;
	slot = dbf_ring_claim(&area->ring, dbf_ring_reserve(&area->ring, 1),
			      lap);
	if (unlikely(!slot)) {
		count_drop(log);
		return NULL;
	}
	dbf_ring_stamp(slot, source, time);
	return slot;
}

static noinline debug_entry_t *write_raw(debug_info_t *id, int level,
					 const void *data, int length,
					 u32 flags, unsigned long ip)
{
	struct dbf_log *log = dbf_log_of(id);
	debug_entry_t *entry;

	if (unlikely(!READ_ONCE(dbf_active) || length < 0))
		return NULL;
	preempt_disable_notrace();
	entry = write_any(log, source_of(log, level, ip), flags, data, length);
	preempt_enable_notrace();
	return entry;
}

/* An event that fits one slot, where @length is best a constant. */
static __always_inline debug_entry_t *write_event(debug_info_t *id, int level,
						  const void *data, int length,
						  unsigned long ip)
{
	struct dbf_log *log = dbf_log_of(id);
	struct dbf_slot *slot;
	u32 lap;

	if (unlikely((unsigned int)length > id->buf_size))
		return write_raw(id, level, data, length, 0, ip);
	if (unlikely(!READ_ONCE(dbf_active)))
		return NULL;

	preempt_disable_notrace();
	slot = open_slot(log, source_of(log, level, ip), &lap);
	if (likely(slot)) {
		memcpy(slot->data, data, length);
		if (length != id->buf_size)
			memset(slot->data + length, 0, id->buf_size - length);
		dbf_ring_commit(slot, lap, ONE_SLOT);
	}
	preempt_enable_notrace();
	return slot ? WRITTEN : NULL;
}

notrace debug_entry_t *dbf_event(debug_info_t *id, int level, const void *data,
				 int length)
{
	return write_event(id, level, data, length, _RET_IP_);
}
EXPORT_SYMBOL(dbf_event);

#define DEFINE_FIXED(length)                                                   \
	notrace debug_entry_t *dbf_event_##length(debug_info_t *id, int level, \
						  const void *data)            \
	{                                                                      \
		return write_event(id, level, data, length, _RET_IP_);         \
	}                                                                      \
	EXPORT_SYMBOL(dbf_event_##length);
DBF_FOR_EACH_FIXED_LENGTH(DEFINE_FIXED)

notrace debug_entry_t *dbf_exception(debug_info_t *id, int level,
				     const void *data, int length)
{
	return write_raw(id, level, data, length, DBF_SLOT_EXCEPTION, _RET_IP_);
}
EXPORT_SYMBOL(dbf_exception);

static noinline __printf(5, 0) debug_entry_t *write_captured(
	struct dbf_log *log, u32 source, u32 flags, const struct module *owner,
	const char *fmt, va_list *args)
{
	debug_entry_t *entry;
	size_t size;
	void *buf = dbf_scratch_get(&size);

	if (likely(buf))
		entry = write_any(log, source, flags | DBF_SLOT_MESSAGE, buf,
				  dbf_capture(buf, size, owner, fmt, args));
	else
		entry = count_drop(log);
	dbf_scratch_put();
	return entry;
}

static __always_inline debug_entry_t *write_plain(struct dbf_log *log,
						  u32 source,
						  struct dbf_index_value format,
						  va_list *args)
{
	u32 lap;
	struct dbf_slot *slot = open_slot(log, source, &lap);

	if (unlikely(!slot))
		return NULL;
	dbf_capture_plain(slot->data, format, args);
	dbf_ring_commit(slot, lap, ONE_SLOT | DBF_SLOT_MESSAGE);
	return WRITTEN;
}

static __always_inline __printf(6, 0) debug_entry_t *write_message(
	debug_info_t *id, int level, u32 flags, unsigned long ip,
	const struct module *owner, const char *fmt, va_list *args)
{
	struct dbf_log *log = dbf_log_of(id);
	const struct dbf_index_value *format = NULL;
	debug_entry_t *entry;
	u32 source;

	if (unlikely(!READ_ONCE(dbf_active)))
		return NULL;

	preempt_disable_notrace();
	source = source_of(log, level, ip);
	if (!flags && dbf_is_constant(owner, fmt))
		format = dbf_index_peek(&dbf_addresses, (unsigned long)fmt);
	if (format && format->detail <= id->buf_size)
		entry = write_plain(log, source, *format, args);
	else
		entry = write_captured(log, source, flags, owner, fmt, args);
	preempt_enable_notrace();
	return entry;
}

notrace debug_entry_t *dbf_sprintf_event(debug_info_t *id, int level,
					 struct module *owner, const char *fmt,
					 ...)
{
	debug_entry_t *entry;
	va_list args;

	va_start(args, fmt);
	entry = write_message(id, level, 0, _RET_IP_, owner, fmt, &args);
	va_end(args);
	return entry;
}
EXPORT_SYMBOL(dbf_sprintf_event);

notrace debug_entry_t *dbf_sprintf_exception(debug_info_t *id, int level,
					     struct module *owner,
					     const char *fmt, ...)
{
	debug_entry_t *entry;
	va_list args;

	va_start(args, fmt);
	entry = write_message(id, level, DBF_SLOT_EXCEPTION, _RET_IP_, owner,
			      fmt, &args);
	va_end(args);
	return entry;
}
EXPORT_SYMBOL(dbf_sprintf_exception);
