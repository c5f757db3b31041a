// SPDX-License-Identifier: GPL-2.0
/*
 * The write path. It runs in any context, with preemption off so that it can be
 * waited out, and never waits, allocates or takes a lock.
 *
 * Every instruction here is paid by every driver. An entry takes one of two ways:
 *
 *  - One of one slot, from a known place, goes straight into its slot, through
 *    inlined code that calls nothing. Each other case leaves that code for a
 *    function that ends the call itself, and so few registers have to be saved.
 *  - Any other is complete before it is written. A message is put together in
 *    scratch space, and write_message() takes it from there, however it came in.
 */

#include <linux/slab.h>

#include "base/clock.h"
#include "base/scratch.h"
#include "log/early.h"
#include "log/stop.h"
#include "message/capture.h"

static_assert(NR_CPUS - 1 <= DBF_SOURCE_CPU(~0U));
static_assert(!IS_ENABLED(CONFIG_MODULES) ||
	      __alignof__(struct module) > (DBF_TAG_LEVEL | DBF_TAG_KIND));

#define ONE_SLOT (DBF_SLOT_FIRST | DBF_SLOT_LAST)

/* Drivers only test what a logging call returns. */
#define WRITTEN ((debug_entry_t *)ZERO_SIZE_PTR)

/* Either value of a racing change will do, and this read can be part of a compare. */
#define PEEK(x) data_race(x)

/* Every way into a logging call. It turns preemption off, unless it fails. */
static __always_inline bool enter(void)
{
	if (unlikely(!PEEK(dbf_active)))
		return false;
	preempt_disable_notrace();
	return true;
}

/* Every way out of it. */
static __always_inline debug_entry_t *leave(bool is_written)
{
	preempt_enable_notrace();
	return is_written ? WRITTEN : NULL;
}

static __always_inline u32 source_of(u32 caller, unsigned long tag)
{
	return caller | DBF_SOURCE(0, (u32)(tag & DBF_TAG_LEVEL),
				   raw_smp_processor_id());
}

/* A source passes for its CPU, which is in its lowest bits. */
static __always_inline struct dbf_ring *ring_for(const struct dbf_area *area,
						 u32 cpu)
{
	return &area->rings[cpu & READ_ONCE(area->cpu_mask)];
}

static __always_inline struct dbf_area *
open_area(const struct dbf_live_log *log)
{
	return dbf_log_has_flag(log, DBF_LOG_STOPPED) ? NULL :
							READ_ONCE(log->active);
}

static __always_inline bool count(struct dbf_live_log *log,
				  enum dbf_ring_result result)
{
	if (unlikely(result == DBF_RING_DROPPED))
		dbf_seal_add(&log->page->dropped, 1);
	else if (unlikely(result == DBF_RING_CUT))
		dbf_seal_add(&log->page->cut, 1);
	return result != DBF_RING_DROPPED;
}

static __always_inline struct dbf_index_value
look_up(struct dbf_live_log *log, const struct dbf_call *call)
{
	const struct dbf_index_value *known;
	struct dbf_index_value site;

	if (dbf_index_find(&dbf_addresses, call->address, call->format, true,
			   &known))
		return *known;
	site = dbf_dictionary_add_call(call);
	if (!site.source)
		dbf_seal_add(&log->page->unknown_callers, 1);
	return site;
}

/* Returns the caller's part of a source. */
u32 dbf_log_caller(struct dbf_live_log *log, unsigned long ip)
{
	return look_up(log, &(struct dbf_call){ ip }).source;
}

/*
 * Any entry
 */

/* As dbf_ring_write(), to a log. No stop of all logs affects this. */
bool dbf_log_write(struct dbf_live_log *log, u32 source, u64 stamp, u32 flags,
		   const void *data, size_t length)
{
	struct dbf_area *area = open_area(log);
	enum dbf_ring_result result;

	if (unlikely(!area))
		return false;
	result = dbf_ring_write(ring_for(area, source), source, stamp, flags,
				data, length);
	if (flags & DBF_SLOT_EXCEPTION)
		dbf_log_leave_area(log, area);
	return count(log, result);
}

/*
 * For what dbf puts in a driver's log, cut at DBF_STRING_MAX. The entry is marked,
 * so that it can be kept from the driver's own views.
 */
bool dbf_log_say(struct dbf_live_log *log, int level, u32 flags,
		 unsigned long ip, const char *text, size_t length)
{
	unsigned long words[2 + DBF_STRING_MAX / sizeof(long)];

	if (!debug_level_enabled(&log->info, level) || !READ_ONCE(dbf_active))
		return false;
	length = min_t(size_t, length, DBF_STRING_MAX);
	words[0] = DBF_STRING_COPY | DBF_STRING_FOREIGN | length;
	memcpy(words + 1, text, length);

	preempt_disable_notrace();
	return leave(dbf_log_write(
		log, source_of(dbf_log_caller(log, ip), level), dbf_stamp_now(),
		flags | DBF_SLOT_MESSAGE, words, sizeof(long) + length));
}

/* Like all that follow, ends a call that has turned preemption off. */
static noinline debug_entry_t *write_raw(struct dbf_live_log *log,
					 unsigned long tag, const void *data,
					 int length, unsigned long ip)
{
	int err = length < 0 ? -EINVAL : -EAGAIN;

	if (dbf_log_is_early(log) && length >= 0)
		err = dbf_early_write(log, &(struct dbf_call){ ip, tag }, NULL,
				      data, length);
	if (err != -EAGAIN || !open_area(log))
		return leave(!err);
	return leave(dbf_log_write(
		log, source_of(dbf_log_caller(log, ip), tag), dbf_stamp_now(),
		tag & DBF_TAG_EXCEPTION ? DBF_SLOT_EXCEPTION : 0, data,
		length));
}

static debug_entry_t *write_rare_strings(struct dbf_live_log *log, u32 source,
					 unsigned long *buf,
					 unsigned long strings, void *tail,
					 const struct module *owner);

/*
 * The message lies in scratch space, up to @tail. @strings has a bit for each of
 * its arguments that is still the pointer of a %s.
 */
static noinline notrace debug_entry_t *
write_message(struct dbf_live_log *log, u32 source, unsigned long *buf,
	      unsigned long strings, void *tail, const struct module *owner)
{
	enum dbf_ring_result result;
	struct dbf_area *area;
	u64 stamp;

	for (; strings; strings &= strings - 1)
		if (!dbf_capture_string(buf + 1 + __ffs(strings), &tail, owner))
			return write_rare_strings(log, source, buf, strings,
						  tail, owner);
	stamp = dbf_stamp_now();
	area = READ_ONCE(log->active);
	if (unlikely(!area)) {
		dbf_scratch_put();
		return leave(false);
	}
	result = dbf_ring_write_message(ring_for(area, source), source, stamp,
					(u8 *)buf, tail - (void *)buf);
	dbf_scratch_put();
	return likely(result == DBF_RING_WRITTEN) ? leave(true) :
						    leave(count(log, result));
}

static noinline debug_entry_t *
write_rare_strings(struct dbf_live_log *log, u32 source, unsigned long *buf,
		   unsigned long strings, void *tail,
		   const struct module *owner)
{
	tail = dbf_capture_strings(buf + 1, strings, tail, owner);
	return write_message(log, source, buf, 0, tail, owner);
}

static noinline notrace debug_entry_t *
write_va(struct dbf_live_log *log, const struct dbf_call *call, va_list *args)
{
	struct dbf_index_value site;
	unsigned int strings = 0;
	unsigned long *buf, *word;
	int err = -EAGAIN;
	bool is_written;
	void *tail;
	u32 source;

	if (dbf_log_is_early(log))
		err = dbf_early_write(log, call, args, NULL, 0);
	if (unlikely(err != -EAGAIN || !open_area(log)))
		return leave(!err);
	site = look_up(log, call);
	buf = dbf_scratch_get();
	if (unlikely(!buf))
		return leave(count(log, DBF_RING_DROPPED));

	if (DBF_PLAN_IS_SIMPLE(site.plan) && !(call->tag & DBF_TAG_EXCEPTION)) {
		tail = (void *)buf + DBF_PLAN_SIZE(site.plan);
		strings = DBF_PLAN_STRINGS(site.plan);
		word = dbf_capture_word(buf, site.id);
		if (call->name)
			strings |= dbf_capture_name(word++, call->name);
		/* Every ABI of Linux passes an int as a long, in its low bits. */
		while (word != tail)
			*word++ = va_arg(*args, unsigned long);
	} else {
		tail = dbf_capture((char *)buf, call, site,
				   (call->tag & DBF_TAG_DEBUG) &&
					   !READ_ONCE(log->takes_payload),
				   args);
	}
	source = source_of(site.source, call->tag);
	if (likely(!(call->tag & DBF_TAG_EXCEPTION)))
		return write_message(log, source, buf, strings, tail,
				     dbf_owner_of(call->tag));
	is_written = dbf_log_write(log, source, dbf_stamp_now(),
				   DBF_SLOT_MESSAGE | DBF_SLOT_EXCEPTION, buf,
				   tail - (void *)buf);
	dbf_scratch_put();
	return leave(is_written);
}

/* The caller has tested the level, and keeps the log alive. */
notrace debug_entry_t *dbf_log_call(struct dbf_live_log *log,
				    const struct dbf_call *call, va_list *args)
{
	return enter() ? write_va(log, call, args) : NULL;
}

notrace debug_entry_t *dbf_exception(debug_info_t *id, int level,
				     const void *data, int length)
{
	if (!enter())
		return NULL;
	return write_raw(dbf_log_of(id), level | DBF_TAG_EXCEPTION, data,
			 length, _RET_IP_);
}
EXPORT_SYMBOL(dbf_exception);

notrace debug_entry_t *dbf_message(debug_info_t *id, unsigned long tag,
				   const char *fmt, ...)
{
	struct dbf_call call = { _RET_IP_, tag, fmt };
	debug_entry_t *entry;
	va_list args;

	va_start(args, fmt);
	entry = dbf_log_call(dbf_log_of(id), &call, &args);
	va_end(args);
	return entry;
}
EXPORT_SYMBOL(dbf_message);

notrace debug_entry_t *dbf_named_message(debug_info_t *id, unsigned long tag,
					 const char *name, const char *fmt, ...)
{
	struct dbf_call call = { _RET_IP_, tag, fmt, name };
	debug_entry_t *entry;
	va_list args;

	va_start(args, fmt);
	entry = dbf_log_call(dbf_log_of(id), &call, &args);
	va_end(args);
	return entry;
}
EXPORT_SYMBOL(dbf_named_message);

/*
 * An entry of one slot, the fast way
 */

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

/* The same in a checked ring. @sum lacks only the stamp. */
static __always_inline debug_entry_t *
commit_checked(struct dbf_slot *slot, u32 flags, u32 *check, u64 sum, u64 time)
{
	u64 stamp = dbf_stamp_of(time);

	dbf_ring_stamp(slot, stamp);
	*check = dbf_check_step(sum, stamp);
	dbf_ring_commit(slot, flags);
	return leave(true);
}

static noinline debug_entry_t *
finish_checked_slow(struct dbf_slot *slot, u32 flags, u32 *check, u64 sum)
{
	return commit_checked(slot, flags, check, sum,
			      ktime_get_mono_fast_ns());
}

static __always_inline debug_entry_t *finish_checked(struct dbf_ring *ring,
						     struct dbf_slot *slot,
						     u64 position, u32 flags,
						     unsigned long length)
{
	u64 time, sum = dbf_ring_sum(ring, slot, position, flags, 0, length);
	u32 *check = dbf_ring_check_of(ring, slot);

	/* Now, so that the clock finds the registers of their inputs free. */
	OPTIMIZER_HIDE_VAR(check);
	if (unlikely(!dbf_clock_read(&dbf_clock, &time)))
		return finish_checked_slow(slot, flags, check, sum);
	return commit_checked(slot, flags, check, sum, time);
}

/* At the start of a page, or in a slot that the lap before did not leave free. */
static noinline debug_entry_t *write_reserved(struct dbf_ring *ring,
					      u64 position, u32 source,
					      u32 flags, const void *data,
					      int length)
{
	return leave(count(
		ring->log,
		dbf_ring_write_rest(ring, position, source, dbf_stamp_now(),
				    flags | DBF_SLOT_FIRST, data, length)));
}

/* Ends a call in a checked ring. Calling nothing pays for much of the check. */
static noinline notrace debug_entry_t *
write_checked(struct dbf_ring *ring, struct dbf_slot *slot, u64 position,
	      const u8 *data, unsigned long length)
{
	unsigned long words = length & -sizeof(long), zero = 0, at;

	if (words < ring->buf_size) {
		OPTIMIZER_HIDE_VAR(zero);
		for (at = words; at < ring->buf_size; at += sizeof(long))
			dbf_capture_word(slot->data + at, zero);
		for (at = words; at < length; at++)
			WRITE_ONCE(slot->data[at], data[at]);
	}
	if (words)
		dbf_ring_copy_words(slot->data, data, words);
	return finish_checked(ring, slot, position, ONE_SLOT, length);
}

/* With preemption off. The data fills one slot, but for @padding bytes. */
static __always_inline debug_entry_t *write_event(struct dbf_live_log *log,
						  int level, const void *data,
						  int length, int padding,
						  unsigned long ip)
{
	struct dbf_area *area = READ_ONCE(log->active);
	const struct dbf_index_value *call;
	enum dbf_ring_kind kind;
	struct dbf_ring *ring;
	struct dbf_slot *slot;
	u32 source, cpu;
	u64 position;

	if (unlikely(!area ||
		     !dbf_index_find(&dbf_addresses, ip, NULL, false, &call)))
		return write_raw(log, level, data, length, ip);

	cpu = raw_smp_processor_id();
	source = call->source | DBF_SOURCE(0, level, cpu);
	ring = ring_for(area, cpu);
	position = dbf_ring_reserve(ring, 1);
	kind = dbf_ring_claim_fast(ring, position, &slot);
	if (likely(kind == DBF_RING_PLAIN)) {
		slot->source = source;
		memcpy(slot->data, data, length);
		memset(slot->data + length, 0, padding);
		return finish(slot, ONE_SLOT);
	}
	if (kind == DBF_RING_SLOW)
		return write_reserved(ring, position, source, 0, data, length);
	slot->source = source;
	if (!__builtin_constant_p(length) || padding)
		return write_checked(ring, slot, position, data, length);
	memcpy(slot->data, data, length);
	return finish_checked(ring, slot, position, ONE_SLOT, length);
}

static noinline notrace debug_entry_t *write_padded(struct dbf_live_log *log,
						    int level, const void *data,
						    int length,
						    unsigned long ip)
{
	int size = READ_ONCE(log->fast_size);

	if (length < 0 || length > size)
		return write_raw(log, level, data, length, ip);
	return write_event(log, level, data, length, size - length, ip);
}

static __always_inline debug_entry_t *event(debug_info_t *id, int level,
					    const void *data, int length,
					    unsigned long ip)
{
	struct dbf_live_log *log = dbf_log_of(id);

	if (!enter())
		return NULL;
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

/* Like write_reserved(), but so that the words of its callers need no address. */
static noinline debug_entry_t *
write_reserved_words(struct dbf_ring *ring, u64 position, u32 source,
		     int length, unsigned long format, unsigned long a,
		     unsigned long b, unsigned long c, unsigned long d,
		     unsigned long e, unsigned long f)
{
	unsigned long words[] = { format, a, b, c, d, e, f };

	return write_reserved(ring, position, source, DBF_SLOT_MESSAGE, words,
			      length);
}

/* For a site's first call, or a plan that is not simple. Words pass for any type. */
static noinline notrace debug_entry_t *
write_words(struct dbf_live_log *log, unsigned long tag, unsigned long ip,
	    const char *fmt, int is_named, ...)
{
	struct dbf_call call = { ip, tag, fmt };
	debug_entry_t *entry;
	va_list args;

	va_start(args, is_named);
	if (is_named)
		call.name = va_arg(args, const char *);
	entry = write_va(log, &call, &args);
	va_end(args);
	return entry;
}

/* @length is a constant, and so the words stay in registers. */
static __always_inline void store_words(void *to, u32 format,
					const unsigned long *words, int length)
{
	int i;

	to = dbf_capture_word(to, format);
#pragma GCC unroll 6
	for (i = 0; i < length / sizeof(long) - 1; i++)
		to = dbf_capture_word(to, words[i]);
}

static __always_inline debug_entry_t *
write_fixed_arity(struct dbf_live_log *log, unsigned long tag, const char *fmt,
		  unsigned long ip, const int length, const bool is_named,
		  unsigned long *w)
{
	const u32 flags = ONE_SLOT | DBF_SLOT_MESSAGE;
	const struct dbf_index_value *site;
	u32 source, cpu, strings;
	enum dbf_ring_kind kind;
	struct dbf_area *area;
	struct dbf_ring *ring;
	struct dbf_slot *slot;
	u64 position;
	void *buf;

	if (!enter())
		return NULL;
	area = READ_ONCE(log->active);
	if (unlikely(!area ||
		     !dbf_index_find(&dbf_addresses, ip, fmt, true, &site)))
		goto slow;
	if (unlikely(is_named && !dbf_is_stored_name((const char *)w[0])) ||
	    unlikely(length > PEEK(log->fast_size)))
		goto scratch;
	/* The string that a format most often starts with is __func__. */
	if (unlikely(site->plan != length) &&
	    !(length > (1 + is_named) * sizeof(long) &&
	      site->plan == length + DBF_PLAN_STRING(is_named) &&
	      dbf_is_constant(dbf_owner_of(tag), (const char *)w[is_named]) &&
	      dbf_capture_constant(&w[is_named])))
		goto scratch;
	if (is_named)
		w[0] = dbf_name_id((const char *)w[0]);

	cpu = raw_smp_processor_id();
	source = site->source | DBF_SOURCE(0, tag & DBF_TAG_LEVEL, cpu);
	ring = ring_for(area, cpu);
	position = dbf_ring_reserve(ring, 1);
	kind = dbf_ring_claim_fast(ring, position, &slot);
	if (likely(kind == DBF_RING_PLAIN)) {
		slot->source = source;
		store_words(slot->data, site->id, w, length);
		return finish(slot, flags);
	}
	if (kind == DBF_RING_SLOW)
		return write_reserved_words(ring, position, source, length,
					    site->id, w[0], w[1], w[2], w[3],
					    w[4], w[5]);
	slot->source = source;
	store_words(slot->data, site->id, w, length);
	return finish_checked(ring, slot, position, flags, length);

scratch:
	/* A simple plan, for no more words than were passed. */
	if ((site->plan & ~DBF_PLAN_ALL_STRINGS) != length ||
	    PEEK(log->fast_size) < 0)
		goto slow;
	buf = dbf_scratch_get();
	if (likely(buf)) {
		strings = DBF_PLAN_STRINGS(site->plan);
		if (is_named)
			strings |= dbf_capture_name(&w[0], (const char *)w[0]);
		store_words(buf, site->id, w, length);
		return write_message(log, source_of(site->source, tag), buf,
				     strings, buf + length, dbf_owner_of(tag));
	}
slow:
	return write_words(log, tag, ip, fmt, is_named, w[0], w[1], w[2], w[3],
			   w[4], w[5]);
}

#define DEFINE_ENTRY(name, nr_words, is_named, ...)                          \
	notrace debug_entry_t *name(DBF_WORDS_##nr_words)                    \
	{                                                                    \
		unsigned long words[DBF_MAX_WORDS] = { __VA_ARGS__ };        \
		return write_fixed_arity(dbf_log_of(id), tag, fmt, _RET_IP_, \
					 (1 + nr_words) * sizeof(long),      \
					 is_named, words);                   \
	}                                                                    \
	EXPORT_SYMBOL(name)

DEFINE_ENTRY(dbf_message_0, 0, false, 0);
DEFINE_ENTRY(dbf_message_1, 1, false, a);
DEFINE_ENTRY(dbf_message_2, 2, false, a, b);
DEFINE_ENTRY(dbf_message_3, 3, false, a, b, c);
DEFINE_ENTRY(dbf_message_4, 4, false, a, b, c, d);
DEFINE_ENTRY(dbf_message_5, 5, false, a, b, c, d, e);
DEFINE_ENTRY(dbf_message_6, 6, false, a, b, c, d, e, f);
DEFINE_ENTRY(dbf_named_1, 1, true, a);
DEFINE_ENTRY(dbf_named_2, 2, true, a, b);
DEFINE_ENTRY(dbf_named_3, 3, true, a, b, c);
DEFINE_ENTRY(dbf_named_4, 4, true, a, b, c, d);
DEFINE_ENTRY(dbf_named_5, 5, true, a, b, c, d, e);
DEFINE_ENTRY(dbf_named_6, 6, true, a, b, c, d, e, f);
