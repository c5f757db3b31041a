// SPDX-License-Identifier: GPL-2.0
/*
 * The write path. It runs in any context, with preemption off so that it can be
 * waited out, and never waits, allocates or takes a lock.
 *
 * Every instruction here is paid by every driver. So an entry of one slot from a
 * known place runs through inlined code that calls nothing. Each other case
 * leaves for a function that ends the call itself, and so few registers have to
 * be saved. A message takes one of three ways:
 *
 *   write_fixed_arity()  only words, or a name and a constant too: into its slot
 *   write_strings()      those with other strings, or of several slots
 *   write_va()           all the rest, and each site's first call
 */

#include <linux/slab.h>

#include "base/clock.h"
#include "base/scratch.h"
#include "log/early.h"
#include "log/event.h"
#include "log/stop.h"
#include "message/capture.h"

static_assert(NR_CPUS - 1 <= DBF_SOURCE_CPU(~0U));
static_assert(!IS_ENABLED(CONFIG_MODULES) ||
	      __alignof__(struct module) > (DBF_TAG_LEVEL | DBF_TAG_KIND));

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

static struct dbf_index_value look_up(struct dbf_live_log *log,
				      const struct dbf_call *call)
{
	struct dbf_index_value site = dbf_dictionary_add_call(call);

	if (!site.source)
		dbf_seal_add(&log->page->unknown_callers, 1);
	return site;
}

static u32 caller_at(struct dbf_live_log *log, unsigned long ip)
{
	const struct dbf_index_value *site;

	if (dbf_index_find(&dbf_addresses, ip, NULL, true, &site))
		return site->source;
	return look_up(log, &(struct dbf_call){ .address = ip }).source;
}

/*
 * Any entry, the slow way
 */

static noinline debug_entry_t *write_raw(struct dbf_live_log *log, int level,
					 const void *data, int length,
					 u32 flags, unsigned long ip)
{
	struct dbf_area *area;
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
	source = source_of(caller_at(log, ip), level);
	result = dbf_ring_write(ring_for(area, raw_smp_processor_id()), source,
				dbf_stamp_now(), flags, data, length);
	if (flags & DBF_SLOT_EXCEPTION)
		dbf_log_leave_area(log, area);
	return leave(count(log, result));
}

/* With preemption off. */
bool dbf_log_write_message(struct dbf_live_log *log, u32 source, u64 stamp,
			   u32 flags, const void *data, size_t length)
{
	struct dbf_area *area = open_area(log);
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
void __init dbf_log_write_late(struct dbf_live_log *log,
			       const struct dbf_early_entry *entry)
{
	struct dbf_area *area = log->active;
	u32 source;

	if (!area)
		return;
	preempt_disable();
	source = entry->source | caller_at(log, entry->ip);
	count(log, dbf_ring_write(ring_for(area, DBF_SOURCE_CPU(source)),
				  source, entry->stamp, entry->flags,
				  entry->data, entry->length));
	if (entry->flags & DBF_SLOT_EXCEPTION)
		dbf_log_leave_area(log, area);
	preempt_enable();
}
#endif

/* Ends a call whose message lies in scratch space, from @buf to @end. */
static __always_inline debug_entry_t *write_scratch(struct dbf_live_log *log,
						    u32 source, const char *buf,
						    const char *end, u64 stamp)
{
	struct dbf_area *area = READ_ONCE(log->active);
	enum dbf_ring_result result;

	if (unlikely(!area)) {
		dbf_scratch_put();
		return leave(false);
	}
	result = dbf_ring_write_message(ring_for(area, DBF_SOURCE_CPU(source)),
					source, stamp, buf, end - buf);
	dbf_scratch_put();
	return likely(result == DBF_RING_WRITTEN) ? leave(true) :
						    leave(count(log, result));
}

static __always_inline char *
capture_abridged(unsigned long *words, const char *last,
		 const struct dbf_call *call,
		 const struct dbf_index_value *site, va_list *args)
{
	unsigned int strings = DBF_DETAIL_STRINGS(site->detail);
	void *tail = (void *)words + DBF_DETAIL_SIZE(site->detail);
	unsigned long *word = words + 1;

	words[0] = site->id;
	if (call->name)
		strings |= dbf_capture_name(word++, call->name);
	/* Every ABI of Linux passes an int as a long, with its value in the low bits. */
	while (word != tail)
		*word++ = va_arg(*args, unsigned long);
	if (!strings)
		return tail;
	return dbf_capture_strings(words + 1, strings, tail, last, call->owner);
}

/* With preemption off. The strings of a message decide its length. */
static noinline notrace debug_entry_t *
write_va(struct dbf_live_log *log, const struct dbf_call *call, va_list *args)
{
	const struct dbf_index_value *site;
	struct dbf_index_value new_site;
	char *buf, *end;
	bool is_written;
	size_t size;
	u32 source;

	if (dbf_log_is_early(log)) {
		enum dbf_early_result early = dbf_early_write_message(
			log, source_of(0, call->level), call->flags,
			call->address, call->format, args);

		if (early != DBF_EARLY_OVER)
			return leave(early == DBF_EARLY_WRITTEN);
	}
	if (unlikely(!open_area(log)))
		return leave(false);
	if (unlikely(!dbf_index_find(&dbf_addresses, call->address,
				     call->format, true, &site))) {
		new_site = look_up(log, call);
		site = &new_site;
	}
	buf = dbf_scratch_get(&size);
	if (unlikely(!buf)) {
		dbf_scratch_put();
		return leave(count(log, DBF_RING_DROPPED));
	}
	if (DBF_DETAIL_IS_ABRIDGED(site->detail))
		end = capture_abridged((unsigned long *)buf, buf + size - 1,
				       call, site, args);
	else
		end = dbf_capture(buf, buf + size - 1, call, site,
				  call->is_debug && dbf_log_withholds(log),
				  args);
	source = source_of(site->source, call->level);
	if (likely(!call->flags))
		return write_scratch(log, source, buf, end, dbf_stamp_now());
	is_written = dbf_log_write_message(log, source, dbf_stamp_now(),
					   call->flags, buf, end - buf);
	dbf_scratch_put();
	return leave(is_written);
}

notrace debug_entry_t *dbf_log_call(struct dbf_live_log *log,
				    const struct dbf_call *call, va_list *args)
{
	if (unlikely(!PEEK(dbf_active)))
		return NULL;
	preempt_disable_notrace();
	return write_va(log, call, args);
}

/* From write_fixed_arity(). Words pass for whatever @fmt says. */
static noinline notrace debug_entry_t *write_words(struct dbf_live_log *log,
						   unsigned long tag,
						   unsigned long ip,
						   const char *fmt, ...)
{
	struct dbf_call call = dbf_call_of(tag, ip, fmt);
	debug_entry_t *entry;
	va_list args;

	va_start(args, fmt);
	if ((tag & DBF_TAG_KIND) == DBF_TAG_NAMED)
		call.name = va_arg(args, const char *);
	entry = write_va(log, &call, &args);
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

notrace debug_entry_t *dbf_message(debug_info_t *id, unsigned long tag,
				   const char *fmt, ...)
{
	struct dbf_call call = dbf_call_of(tag, _RET_IP_, fmt);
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
	struct dbf_call call = dbf_call_of(tag, _RET_IP_, fmt);
	debug_entry_t *entry;
	va_list args;

	call.name = name;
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

/* The same in a checked ring, for a slot that was given @length bytes. */
static __always_inline debug_entry_t *
commit_checked(struct dbf_slot *slot, u32 flags, u32 *check, u64 sum,
	       unsigned long length, u64 time)
{
	u64 stamp = dbf_stamp_of(time);

	dbf_ring_stamp(slot, stamp);
	dbf_ring_seal(slot, check, sum, stamp, length);
	dbf_ring_commit(slot, flags);
	return leave(true);
}

static noinline debug_entry_t *finish_checked_slow(struct dbf_slot *slot,
						   u32 flags, u32 *check,
						   u64 sum,
						   unsigned long length)
{
	return commit_checked(slot, flags, check, sum, length,
			      ktime_get_mono_fast_ns());
}

static __always_inline debug_entry_t *finish_checked(struct dbf_ring *ring,
						     struct dbf_slot *slot,
						     u64 position, u32 flags,
						     unsigned long length)
{
	u64 time, sum = dbf_check_slot(ring->seed, position, flags,
				       slot->source, 0);
	u32 *check = dbf_ring_check_of(ring, slot);

	/* Now, so that the clock finds the registers of their inputs free. */
	OPTIMIZER_HIDE_VAR(check);
	if (unlikely(!dbf_clock_read(&dbf_clock, &time)))
		return finish_checked_slow(slot, flags, check, sum, length);
	return commit_checked(slot, flags, check, sum, length, time);
}

/* At the start of a page, or in a slot that the lap before did not leave free. */
static noinline debug_entry_t *write_reserved(struct dbf_ring *ring,
					      u64 position, u32 source,
					      const void *data, int length)
{
	return leave(count(ring->log,
			   dbf_ring_write_rest(ring, position, source,
					       dbf_stamp_now(), DBF_SLOT_FIRST,
					       data, length)));
}

/* Ends a call in a checked ring. Calling nothing pays for much of the check. */
static noinline debug_entry_t *write_checked(struct dbf_ring *ring,
					     struct dbf_slot *slot,
					     u64 position, const u8 *data,
					     unsigned long length)
{
	unsigned long words = length & -sizeof(long), zero = 0, at;

	OPTIMIZER_HIDE_VAR(zero);
	for (at = words; at < ring->buf_size; at += sizeof(long))
		dbf_capture_word(slot->data + at, zero);
	for (at = words; at < length; at++)
		WRITE_ONCE(slot->data[at], data[at]);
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
		return write_raw(log, level, data, length, 0, ip);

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
		return write_reserved(ring, position, source, data, length);
	slot->source = source;
	if (!__builtin_constant_p(length))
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
		return write_raw(log, level, data, length, 0, ip);
	return write_event(log, level, data, length, size - length, ip);
}

static __always_inline debug_entry_t *event(debug_info_t *id, int level,
					    const void *data, int length,
					    unsigned long ip)
{
	struct dbf_live_log *log = dbf_log_of(id);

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
static noinline debug_entry_t *write_reserved_words(struct dbf_ring *ring,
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
	return leave(count(
		ring->log,
		dbf_ring_write_rest(ring, position, source, dbf_stamp_now(),
				    DBF_SLOT_FIRST | DBF_SLOT_MESSAGE, words,
				    i * sizeof(long))));
}

/* The rest of write_strings(), from a string or a clock that is not the usual. */
static noinline debug_entry_t *
write_strings_slow(struct dbf_live_log *log, u32 source, unsigned long *word,
		   unsigned int strings, char *tail, const struct module *owner)
{
	char *buf = raw_cpu_ptr(dbf_scratch)->first;

	tail = dbf_capture_strings(word, strings, tail,
				   buf + DBF_SCRATCH_MAX - 1, owner);
	return write_scratch(log, source, buf, tail, dbf_stamp_now());
}

static_assert((1 + DBF_MAX_WORDS) * (sizeof(long) + DBF_STRING_ROOM) <
	      DBF_SCRATCH_MAX);

/* Like write_scratch(), where the word of each %s is still its pointer. */
static noinline notrace debug_entry_t *
write_strings(struct dbf_live_log *log, u32 source, unsigned long *buf,
	      unsigned int strings, char *tail, const struct module *owner)
{
	unsigned long *word = buf + 1;
	u64 time;

	for (; strings; strings >>= 1, word++)
		if ((strings & 1) && !dbf_capture_string(word, &tail, owner))
			goto slow;
	if (likely(dbf_clock_read(&dbf_clock, &time)))
		return write_scratch(log, source, (char *)buf, tail,
				     dbf_stamp_of(time));
slow:
	return write_strings_slow(log, source, word, strings, tail, owner);
}

/* The format's word, and @nr_words more. That is a constant. */
static __always_inline void store_words(void *to, unsigned int nr_words,
					u32 format, unsigned long a,
					unsigned long b, unsigned long c,
					unsigned long d, unsigned long e,
					unsigned long f)
{
	dbf_capture_word(to, format);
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
		  const bool is_named, unsigned long a, unsigned long b,
		  unsigned long c, unsigned long d, unsigned long e,
		  unsigned long f)
{
	const int length = (1 + nr_words) * sizeof(long);
	struct dbf_live_log *log = dbf_log_of(id);
	const struct dbf_index_value *site;
	struct dbf_area *area;
	u32 source, cpu, strings;
	enum dbf_ring_kind kind;
	struct dbf_ring *ring;
	struct dbf_slot *slot;
	u64 position;
	void *buf;

	if (unlikely(!PEEK(dbf_active)))
		return NULL;
	preempt_disable_notrace();
	area = READ_ONCE(log->active);
	if (unlikely(!area ||
		     !dbf_index_find(&dbf_addresses, ip, fmt, true, &site)))
		goto slow;
	if (unlikely(is_named && !dbf_is_stored_name((const char *)a)))
		goto scratch;
	/* The string that most often follows a name is __func__. */
	if (unlikely(site->detail != length || length > PEEK(log->fast_size)) &&
	    !(is_named && nr_words > 1 &&
	      site->detail == length + DBF_DETAIL_STRING(1) &&
	      length <= PEEK(log->fast_size) &&
	      dbf_is_constant(dbf_owner_of(tag), (const char *)b) &&
	      dbf_capture_constant(&b)))
		goto scratch;
	if (is_named)
		a = dbf_name_id((const char *)a);

	cpu = raw_smp_processor_id();
	source = site->source | DBF_SOURCE(0, tag & DBF_TAG_LEVEL, cpu);
	ring = ring_for(area, cpu);
	position = dbf_ring_reserve(ring, 1);
	kind = dbf_ring_claim_fast(ring, position, &slot);
	if (likely(kind == DBF_RING_PLAIN)) {
		slot->source = source;
		store_words(slot->data, nr_words, site->id, a, b, c, d, e, f);
		return finish(slot, ONE_SLOT | DBF_SLOT_MESSAGE);
	}
	if (kind == DBF_RING_SLOW)
		return write_reserved_words(ring, position, source, nr_words,
					    (unsigned long)site->id, a, b, c, d,
					    e, f);
	slot->source = source;
	store_words(slot->data, nr_words, site->id, a, b, c, d, e, f);
	return finish_checked(ring, slot, position, ONE_SLOT | DBF_SLOT_MESSAGE,
			      length);

scratch:
	/* Words and plain strings, and no more of them than were passed. */
	if (likely((site->detail & ~DBF_DETAIL_ALL_STRINGS) == length &&
		   PEEK(log->fast_size) >= 0 && dbf_scratch_get_first(&buf))) {
		strings = DBF_DETAIL_STRINGS(site->detail);
		if (is_named)
			strings |= dbf_capture_name(&a, (const char *)a);
		store_words(buf, nr_words, site->id, a, b, c, d, e, f);
		return write_strings(
			log, source_of(site->source, tag & DBF_TAG_LEVEL), buf,
			strings, buf + length, dbf_owner_of(tag));
	}
slow:
	return write_words(log, tag, ip, fmt, a, b, c, d, e, f);
}

#define DEFINE_ENTRY(name, nr_words, is_named, ...)                        \
	notrace debug_entry_t *name(DBF_WORDS_##nr_words)                  \
	{                                                                  \
		return write_fixed_arity(id, tag, fmt, _RET_IP_, nr_words, \
					 is_named, __VA_ARGS__);           \
	}                                                                  \
	EXPORT_SYMBOL(name)

DEFINE_ENTRY(dbf_message_0, 0, false, 0, 0, 0, 0, 0, 0);
DEFINE_ENTRY(dbf_message_1, 1, false, a, 0, 0, 0, 0, 0);
DEFINE_ENTRY(dbf_message_2, 2, false, a, b, 0, 0, 0, 0);
DEFINE_ENTRY(dbf_message_3, 3, false, a, b, c, 0, 0, 0);
DEFINE_ENTRY(dbf_message_4, 4, false, a, b, c, d, 0, 0);
DEFINE_ENTRY(dbf_message_5, 5, false, a, b, c, d, e, 0);
DEFINE_ENTRY(dbf_message_6, 6, false, a, b, c, d, e, f);
DEFINE_ENTRY(dbf_named_1, 1, true, a, 0, 0, 0, 0, 0);
DEFINE_ENTRY(dbf_named_2, 2, true, a, b, 0, 0, 0, 0);
DEFINE_ENTRY(dbf_named_3, 3, true, a, b, c, 0, 0, 0);
DEFINE_ENTRY(dbf_named_4, 4, true, a, b, c, d, 0, 0);
DEFINE_ENTRY(dbf_named_5, 5, true, a, b, c, d, e, 0);
DEFINE_ENTRY(dbf_named_6, 6, true, a, b, c, d, e, f);
