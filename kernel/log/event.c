// SPDX-License-Identifier: GPL-2.0
/*
 * The write path. It runs in any context, with preemption off so that it can be
 * waited out, and never waits, allocates or takes a lock.
 *
 * Every instruction here is paid by every driver. So an entry of one slot from a
 * known place runs through inlined code that calls nothing. Each other case
 * leaves for a function that ends the call itself, and so few registers have to
 * be saved.
 */

#include <linux/device.h>
#include <linux/slab.h>

#include "base/clock.h"
#include "base/scratch.h"
#include "log/early.h"
#include "log/log.h"
#include "log/stop.h"
#include "message/capture.h"

static_assert(NR_CPUS - 1 <= DBF_SOURCE_CPU(~0U));
static_assert(__alignof__(struct module) > DBF_TAG_LEVEL);

#define ONE_SLOT (DBF_SLOT_FIRST | DBF_SLOT_LAST)

/* Drivers only test what a logging call returns. */
#define WRITTEN ((debug_entry_t *)ZERO_SIZE_PTR)

/* Every way out of a logging call that has turned preemption off. */
static __always_inline debug_entry_t *leave(bool is_written)
{
	preempt_enable_notrace();
	return is_written ? WRITTEN : NULL;
}

/* Either value of a racing change will do, and this read can be part of a compare. */
#define PEEK(x) data_race(x)

static __always_inline u32 source_of(u32 caller, u32 level)
{
	return caller | DBF_SOURCE(0, level, raw_smp_processor_id());
}

static __always_inline struct dbf_ring *
ring_for(const struct dbf_storage_area *area, u32 cpu)
{
	return &area->rings[cpu & READ_ONCE(area->cpu_mask)];
}

static __always_inline struct dbf_storage_area *
open_area(const struct dbf_log *log)
{
	return dbf_log_has_flag(log, DBF_LOG_STOPPED) ? NULL :
							READ_ONCE(log->active);
}

static __always_inline bool count(struct dbf_log *log,
				  enum dbf_ring_result result)
{
	if (unlikely(result == DBF_RING_DROPPED))
		atomic64_inc(dbf_log_counter(&log->page->dropped));
	else if (unlikely(result == DBF_RING_CUT))
		atomic64_inc(dbf_log_counter(&log->page->cut));
	return result != DBF_RING_DROPPED;
}

static struct dbf_index_value look_up(struct dbf_log *log, unsigned long ip,
				      const char *constant_format)
{
	struct dbf_index_value call =
		dbf_dictionary_add_call(ip, constant_format);

	if (!call.source)
		atomic64_inc(dbf_log_counter(&log->page->unknown_callers));
	return call;
}

/*
 * Any entry, the slow way
 */

static noinline debug_entry_t *write_raw(struct dbf_log *log, int level,
					 const void *data, int length,
					 u32 flags, unsigned long ip)
{
	struct dbf_storage_area *area;
	enum dbf_ring_result result;
	u32 source;

	if (dbf_log_is_early(log)) {
		enum dbf_early_result early = dbf_early_write(
			log, source_of(0, level), flags, ip, data, length);

		if (early != DBF_EARLY_OVER)
			return leave(early == DBF_EARLY_WRITTEN);
	}
	area = open_area(log);
	if (!area || length < 0)
		return leave(false);
	source = source_of(look_up(log, ip, NULL).source, level);
	result = dbf_ring_write(ring_for(area, raw_smp_processor_id()), source,
				dbf_stamp_now(), flags, data, length);
	if (flags & DBF_SLOT_EXCEPTION)
		dbf_log_leave_area(log, area);
	return leave(count(log, result));
}

/* With preemption off. */
bool dbf_log_write_message(struct dbf_log *log, u32 source, u64 stamp,
			   u32 flags, const void *data, size_t length)
{
	struct dbf_storage_area *area = open_area(log);
	enum dbf_ring_result result;

	if (!area)
		return false;
	result = dbf_ring_write(ring_for(area, raw_smp_processor_id()), source,
				stamp, flags | DBF_SLOT_MESSAGE, data, length);
	if (flags & DBF_SLOT_EXCEPTION)
		dbf_log_leave_area(log, area);
	return count(log, result);
}

#ifndef MODULE
/* Writes an entry that was held back, as its call would have written it. */
void __init dbf_log_write_late(struct dbf_log *log,
			       const struct dbf_early_entry *entry)
{
	struct dbf_storage_area *area = log->active;
	u32 source;

	if (!area)
		return;
	preempt_disable();
	source = entry->source | look_up(log, entry->ip, NULL).source;
	count(log, dbf_ring_write(ring_for(area, DBF_SOURCE_CPU(source)),
				  source, entry->stamp, entry->flags,
				  entry->data, entry->length));
	if (entry->flags & DBF_SLOT_EXCEPTION)
		dbf_log_leave_area(log, area);
	preempt_enable();
}
#endif

/* A message is put together in scratch space, since its strings decide its length. */
static __printf(6, 0) debug_entry_t *write_va(struct dbf_log *log, int level,
					      u32 flags,
					      const struct module *owner,
					      unsigned long ip, const char *fmt,
					      va_list *args)
{
	struct dbf_index_value call;
	bool is_written;
	size_t size;
	void *buf;

	if (dbf_log_is_early(log)) {
		enum dbf_early_result early = dbf_early_write_message(
			log, source_of(0, level), flags, ip, fmt, args);

		if (early != DBF_EARLY_OVER)
			return leave(early == DBF_EARLY_WRITTEN);
	}
	if (!open_area(log))
		return leave(false);
	call = look_up(log, ip, dbf_is_constant(owner, fmt) ? fmt : NULL);
	buf = dbf_scratch_get(&size);
	if (buf) {
		size = dbf_capture(buf, size, owner, call.id, call.detail, fmt,
				   args);
		is_written = dbf_log_write_message(
			log, source_of(call.source, level), dbf_stamp_now(),
			flags, buf, size);
	} else {
		is_written = count(log, DBF_RING_DROPPED);
	}
	dbf_scratch_put();
	return leave(is_written);
}

static __always_inline const struct module *owner_of(unsigned long tag)
{
	return (const struct module *)(tag & ~DBF_TAG_LEVEL);
}

/* The arguments are words, which vsnprintf() takes for whatever @fmt says. */
static noinline __printf(4, 5) debug_entry_t *write_words(struct dbf_log *log,
							  unsigned long tag,
							  unsigned long ip,
							  const char *fmt, ...)
{
	debug_entry_t *entry;
	va_list args;

	va_start(args, fmt);
	entry = write_va(log, tag & DBF_TAG_LEVEL, 0, owner_of(tag), ip, fmt,
			 &args);
	va_end(args);
	return entry;
}

notrace debug_entry_t *dbf_exception(debug_info_t *id, int level,
				     const void *data, int length)
{
	if (unlikely(!PEEK(dbf_active)))
		return NULL;
	preempt_disable_notrace();
	return write_raw(dbf_log_of(id), level, data, length,
			 DBF_SLOT_EXCEPTION, _RET_IP_);
}
EXPORT_SYMBOL(dbf_exception);

#define DEFINE_VARIADIC(name, flags)                                       \
	notrace debug_entry_t *name(debug_info_t *id, int level,           \
				    struct module *owner, const char *fmt, \
				    ...)                                   \
	{                                                                  \
		debug_entry_t *entry;                                      \
		va_list args;                                              \
		if (unlikely(!PEEK(dbf_active)))                           \
			return NULL;                                       \
		preempt_disable_notrace();                                 \
		va_start(args, fmt);                                       \
		entry = write_va(dbf_log_of(id), level, flags, owner,      \
				 _RET_IP_, fmt, &args);                    \
		va_end(args);                                              \
		return entry;                                              \
	}                                                                  \
	EXPORT_SYMBOL(name)

DEFINE_VARIADIC(dbf_sprintf_event, 0);
DEFINE_VARIADIC(dbf_sprintf_exception, DBF_SLOT_EXCEPTION);

void dbf_error(const struct device *dev, debug_info_t *id, struct module *owner,
	       const char *fmt, ...)
{
	struct va_format message = { .fmt = fmt };
	va_list args;

	/* The log first, since printk can take long, or never return. */
	if (debug_level_enabled(id, DBF_ERROR_LEVEL) && PEEK(dbf_active)) {
		preempt_disable_notrace();
		va_start(args, fmt);
		write_va(dbf_log_of(id), DBF_ERROR_LEVEL, DBF_SLOT_EXCEPTION,
			 owner, _RET_IP_, fmt, &args);
		va_end(args);
	}
	va_start(args, fmt);
	message.va = &args;
	dev_err(dev, "%pV", &message);
	va_end(args);
}
EXPORT_SYMBOL(dbf_error);

/*
 * An entry of one slot, the fast way
 */

/* Returns false if the position has to be claimed the slow way. */
static __always_inline bool claim_fast(struct dbf_ring *ring, u64 position,
				       struct dbf_slot **slot)
{
	u32 old_lap;

	return dbf_ring_guess(ring, position, 1, slot, &old_lap) &&
	       dbf_ring_take(*slot, old_lap);
}

static noinline debug_entry_t *finish_slow(struct dbf_slot *slot, u32 flags)
{
	dbf_ring_stamp(slot, dbf_stamp_of(ktime_get_mono_fast_ns()));
	dbf_ring_commit(slot, flags);
	return leave(true);
}

/* The clock comes last, when few registers are live. */
static __always_inline debug_entry_t *finish(struct dbf_slot *slot, u32 flags)
{
	u64 time;

	if (unlikely(!dbf_clock_read(&dbf_clock, &time)))
		return finish_slow(slot, flags);
	dbf_ring_stamp(slot, dbf_stamp_of(time));
	dbf_ring_commit(slot, flags);
	return leave(true);
}

/* At the start of a page, or in a slot that the lap before did not leave free. */
static noinline debug_entry_t *write_reserved(struct dbf_log *log,
					      struct dbf_ring *ring,
					      u64 position, u32 source,
					      const void *data, int length)
{
	return leave(count(log, dbf_ring_write_rest(
					ring, position, source, dbf_stamp_now(),
					DBF_SLOT_FIRST, data, length)));
}

/* With preemption off. The data fills one slot, but for @padding bytes. */
static __always_inline debug_entry_t *write_event(struct dbf_log *log,
						  int level, const void *data,
						  int length, int padding,
						  unsigned long ip)
{
	struct dbf_storage_area *area = READ_ONCE(log->active);
	const struct dbf_index_value *call;
	struct dbf_ring *ring;
	struct dbf_slot *slot;
	u32 source, cpu;
	u64 position;

	if (unlikely(!area ||
		     !dbf_index_find(&dbf_addresses, ip, NULL, false, &call)))
		return write_raw(log, level, data, length, 0, ip);

	cpu = raw_smp_processor_id();
	source = call->source | DBF_SOURCE(0, level, cpu);
	ring = ring_for(area, cpu);
	position = dbf_ring_reserve(ring, 1);
	if (unlikely(!claim_fast(ring, position, &slot)))
		return write_reserved(log, ring, position, source, data,
				      length);
	slot->source = source;
	memcpy(slot->data, data, length);
	memset(slot->data + length, 0, padding);
	return finish(slot, ONE_SLOT);
}

static noinline notrace debug_entry_t *write_padded(struct dbf_log *log,
						    int level, const void *data,
						    int length,
						    unsigned long ip)
{
	int size = READ_ONCE(log->fast_size);

	if (length < 0 || length > size)
		return write_raw(log, level, data, length, 0, ip);
	return write_event(log, level, data, length, size - length, ip);
}

static __always_inline debug_entry_t *event(debug_info_t *id, int level,
					    const void *data, int length,
					    unsigned long ip)
{
	struct dbf_log *log = dbf_log_of(id);

	if (unlikely(!PEEK(dbf_active)))
		return NULL;
	preempt_disable_notrace();
	if (unlikely(length != PEEK(log->fast_size) || length < 0))
		return write_padded(log, level, data, length, ip);
	return write_event(log, level, data, length, 0, ip);
}

notrace debug_entry_t *dbf_event(debug_info_t *id, int level, const void *data,
				 int length)
{
	return event(id, level, data, length, _RET_IP_);
}
EXPORT_SYMBOL(dbf_event);

/* With a constant length, the copy is a few moves. */
#define DEFINE_FIXED(length)                                                   \
	notrace debug_entry_t *dbf_event_##length(debug_info_t *id, int level, \
						  const void *data)            \
	{                                                                      \
		return event(id, level, data, length, _RET_IP_);               \
	}                                                                      \
	EXPORT_SYMBOL(dbf_event_##length)

DEFINE_FIXED(4);
DEFINE_FIXED(8);
DEFINE_FIXED(16);
DEFINE_FIXED(24);
DEFINE_FIXED(32);
DEFINE_FIXED(64);

/* Like write_reserved(), for a format's id and @nr_words more words. */
static noinline debug_entry_t *write_reserved_words(struct dbf_log *log,
						    struct dbf_ring *ring,
						    u64 position, u32 source,
						    unsigned int nr_words, ...)
{
	unsigned long words[1 + DBF_MAX_WORDS];
	unsigned int i;
	va_list args;

	va_start(args, nr_words);
	for (i = 0; i <= nr_words; i++)
		words[i] = va_arg(args, unsigned long);
	va_end(args);
	return leave(count(log, dbf_ring_write_rest(
					ring, position, source, dbf_stamp_now(),
					DBF_SLOT_FIRST | DBF_SLOT_MESSAGE,
					words, i * sizeof(long))));
}

/* Ends a call whose message lies in the first buffer of scratch space. */
static __always_inline debug_entry_t *write_scratch(struct dbf_log *log,
						    u32 source, const void *buf,
						    size_t length, u64 stamp)
{
	struct dbf_storage_area *area = READ_ONCE(log->active);
	enum dbf_ring_result result;

	if (unlikely(!area)) {
		dbf_scratch_put();
		return leave(false);
	}
	result = dbf_ring_write_message(ring_for(area, DBF_SOURCE_CPU(source)),
					source, stamp, buf, length);
	dbf_scratch_put();
	return likely(result == DBF_RING_WRITTEN) ? leave(true) :
						    leave(count(log, result));
}

/* The rest of write_strings(), from a string or a clock that is not the usual. */
static noinline debug_entry_t *
write_strings_slow(struct dbf_log *log, u32 source, unsigned long *word,
		   unsigned int strings, char *tail, const struct module *owner)
{
	char *buf = raw_cpu_ptr(dbf_scratch)->first;

	tail = dbf_capture_strings(word, strings, tail,
				   buf + DBF_SCRATCH_MAX - 1, owner);
	return write_scratch(log, source, buf, tail - buf, dbf_stamp_now());
}

static_assert((1 + DBF_MAX_WORDS) * (sizeof(long) + DBF_STRING_MAX) <
	      DBF_SCRATCH_MAX);

/* Like write_scratch(), where the word of each %s is still its pointer. */
static noinline notrace debug_entry_t *
write_strings(struct dbf_log *log, u32 source, unsigned long *buf,
	      unsigned int strings, char *tail, const struct module *owner)
{
	unsigned long *word = buf + 1;
	u64 time;

	for (; strings; strings >>= 1, word++)
		if ((strings & 1) && !dbf_capture_string(word, &tail, owner))
			goto slow;
	if (likely(dbf_clock_read(&dbf_clock, &time)))
		return write_scratch(log, source, buf, tail - (char *)buf,
				     dbf_stamp_of(time));
slow:
	return write_strings_slow(log, source, word, strings, tail, owner);
}

/* Behind the format's word. @nr_words is a constant. */
static __always_inline void store_words(void *to, unsigned int nr_words,
					unsigned long a, unsigned long b,
					unsigned long c, unsigned long d,
					unsigned long e, unsigned long f)
{
	if (nr_words > 0)
		dbf_capture_word(to + 1 * sizeof(long), a);
	if (nr_words > 1)
		dbf_capture_word(to + 2 * sizeof(long), b);
	if (nr_words > 2)
		dbf_capture_word(to + 3 * sizeof(long), c);
	if (nr_words > 3)
		dbf_capture_word(to + 4 * sizeof(long), d);
	if (nr_words > 4)
		dbf_capture_word(to + 5 * sizeof(long), e);
	if (nr_words > 5)
		dbf_capture_word(to + 6 * sizeof(long), f);
}

static __always_inline debug_entry_t *
write_fixed_arity(debug_info_t *id, unsigned long tag, const char *fmt,
		  unsigned long ip, const unsigned int nr_words,
		  unsigned long a, unsigned long b, unsigned long c,
		  unsigned long d, unsigned long e, unsigned long f)
{
	const int length = (1 + nr_words) * sizeof(long);
	struct dbf_log *log = dbf_log_of(id);
	const struct dbf_index_value *call;
	struct dbf_storage_area *area;
	struct dbf_ring *ring;
	struct dbf_slot *slot;
	u32 source, cpu;
	u64 position;
	void *buf;

	if (unlikely(!PEEK(dbf_active)))
		return NULL;
	preempt_disable_notrace();
	area = READ_ONCE(log->active);
	if (unlikely(!area ||
		     !dbf_index_find(&dbf_addresses, ip, fmt, true, &call)))
		goto slow;
	if (unlikely(call->detail != length || length > PEEK(log->fast_size)))
		goto scratch;

	cpu = raw_smp_processor_id();
	source = call->source | DBF_SOURCE(0, tag & DBF_TAG_LEVEL, cpu);
	ring = ring_for(area, cpu);
	position = dbf_ring_reserve(ring, 1);
	if (unlikely(!claim_fast(ring, position, &slot)))
		return write_reserved_words(log, ring, position, source,
					    nr_words, (unsigned long)call->id,
					    a, b, c, d, e, f);
	slot->source = source;
	dbf_capture_word(slot->data, call->id);
	store_words(slot->data, nr_words, a, b, c, d, e, f);
	return finish(slot, ONE_SLOT | DBF_SLOT_MESSAGE);

scratch:
	/* Words and plain strings, and no more of them than were passed. */
	if (likely((call->detail & ~DBF_DETAIL_ALL_STRINGS) == length &&
		   PEEK(log->fast_size) >= 0 && dbf_scratch_get_first(&buf))) {
		dbf_capture_word(buf, call->id);
		store_words(buf, nr_words, a, b, c, d, e, f);
		return write_strings(
			log, source_of(call->source, tag & DBF_TAG_LEVEL), buf,
			DBF_DETAIL_STRINGS(call->detail), buf + length,
			owner_of(tag));
	}
slow:
	return write_words(log, tag, ip, fmt, a, b, c, d, e, f);
}

#define DEFINE_FIXED_ARITY(nr_words, ...)                                  \
	notrace debug_entry_t *dbf_message_##nr_words(                     \
		debug_info_t *id, unsigned long tag, DBF_WORDS_##nr_words) \
	{                                                                  \
		return write_fixed_arity(id, tag, fmt, _RET_IP_, nr_words, \
					 __VA_ARGS__);                     \
	}                                                                  \
	EXPORT_SYMBOL(dbf_message_##nr_words)

DEFINE_FIXED_ARITY(0, 0, 0, 0, 0, 0, 0);
DEFINE_FIXED_ARITY(1, a, 0, 0, 0, 0, 0);
DEFINE_FIXED_ARITY(2, a, b, 0, 0, 0, 0);
DEFINE_FIXED_ARITY(3, a, b, c, 0, 0, 0);
DEFINE_FIXED_ARITY(4, a, b, c, d, 0, 0);
DEFINE_FIXED_ARITY(5, a, b, c, d, e, 0);
DEFINE_FIXED_ARITY(6, a, b, c, d, e, f);
