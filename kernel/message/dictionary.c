// SPDX-License-Identifier: GPL-2.0
/*
 * From addresses to text that outlives them: callers, formats and constant
 * strings. The first writer to use an address stores its text, and entries hold
 * the id. Text is never removed, so equal text is stored once, and a driver
 * that is reloaded adds only its callers' new addresses.
 */

#include <linux/jhash.h>
#include <linux/kallsyms.h>
#include <linux/rcupdate.h>
#include <linux/sizes.h>

#include "base/anchor.h"
#include "base/chore.h"
#include "base/scratch.h"
#include "message/conversion.h"
#include "message/dictionary.h"

#define MAX_TEXT_LENGTH 4000
#define MAX_TEXT_BYTES SZ_16M
#define TEXT_HEADROOM SZ_128K
/* What the 16 bits of a caller id reach. */
#define MAX_CALLER_BYTES (SZ_64K * sizeof(struct dbf_caller))
#define CALLER_HEADROOM (2048 * sizeof(struct dbf_caller))

static_assert(MAX_TEXT_BYTES - 1 <= DBF_DETAIL_PLAN_ID(~0U));
static_assert(DBF_MAX_BUF_SIZE < 1U << DBF_DETAIL_STRINGS_SHIFT);

struct dbf_arena dbf_texts;
static struct dbf_arena callers;

/* Callers and constants by address; code and data never share one. */
struct dbf_index dbf_addresses;
/* Records by a hash of their content. The detail is the kind of their arena. */
static struct dbf_index contents;

/* Serialises growth and the dropping of addresses. Writers never take it. */
static DEFINE_MUTEX(upkeep_lock);

static int make_room(void)
{
	int err;

	mutex_lock(&upkeep_lock);
	err = dbf_arena_make_room(&dbf_texts)		  ?:
		      dbf_arena_make_room(&callers)	  ?:
		      dbf_index_make_room(&dbf_addresses) ?:
		      dbf_index_make_room(&contents);
	mutex_unlock(&upkeep_lock);
	return err;
}

/* If memory is short, writers fall back and ask again. */
static void grow(struct work_struct *work)
{
	make_room();
	dbf_index_free_retired(&dbf_addresses);
	dbf_index_free_retired(&contents);
}

static DEFINE_DBF_CHORE(growth, grow);

static void ask_for_room(void)
{
	/* Raising an interrupt can be traced, and tracing needs RCU. */
	if (rcu_is_watching() &&
	    (dbf_arena_is_low(&dbf_texts) || dbf_arena_is_low(&callers) ||
	     dbf_index_is_low(&dbf_addresses) || dbf_index_is_low(&contents)))
		dbf_chore_request(&growth);
}

/*
 * Returns the offset of a record of @size bytes that starts with @head and goes
 * on with @tail, stored now or before, or 0. Of two writers that race, each
 * stores its own.
 */
static u32 intern(struct dbf_arena *arena, const void *head, u32 head_size,
		  const void *tail, u32 tail_size, u32 size)
{
	unsigned long key = jhash(tail, tail_size, jhash(head, head_size, 0)) |
			    DBF_INDEX_FIRST_KEY;
	const struct dbf_index_value *known = dbf_index_find(&contents, key);
	void *record;
	u32 offset;

	if (known && known->detail == arena->kind) {
		record = dbf_arena_at(arena, known->id);
		if (!memcmp(record, head, head_size) &&
		    !memcmp(record + head_size, tail, tail_size))
			return known->id;
	}

	offset = dbf_arena_alloc(arena, size);
	if (!offset)
		return 0;
	record = dbf_arena_at(arena, offset);
	memcpy(record, head, head_size);
	memcpy(record + head_size, tail, tail_size);
	if (!known)
		dbf_index_add(&contents, key,
			      (struct dbf_index_value){ offset, arena->kind });
	return offset;
}

static u32 intern_text(const void *bytes, u32 length)
{
	return intern(&dbf_texts, &length, sizeof(length), bytes, length,
		      ALIGN(sizeof(struct dbf_text) + length + 1, 4));
}

/* Returns the id of "function+0x1a [module]", or 0. */
static u32 intern_name(unsigned long address)
{
	char *name, *slash, *rest;
	size_t size;
	u32 id = 0;

	BUILD_BUG_ON(KSYM_SYMBOL_LEN > DBF_SCRATCH_MIN);

	/* The symbols of modules are found under RCU. */
	if (!rcu_is_watching())
		return 0;

	name = dbf_scratch_get(&size);
	if (name) {
		sprint_symbol(name, address);
		/* Without the function's size behind a slash, it is no name. */
		slash = strchr(name, '/');
		if (slash) {
			rest = strchrnul(slash, ' ');
			memmove(slash, rest, strlen(rest) + 1);
			id = intern_text(name, strlen(name));
		}
	}
	dbf_scratch_put();
	return id;
}

u32 dbf_dictionary_add_caller(unsigned long address)
{
	const struct dbf_index_value *known =
		dbf_index_find(&dbf_addresses, address);
	struct dbf_caller caller = { .address = address };
	u32 id = 0;

	if (known)
		return known->id;

	/* Naming is slow; a full dictionary must not make every call so. */
	if (!dbf_index_is_full(&dbf_addresses) &&
	    dbf_arena_has_room(&callers, sizeof(caller))) {
		caller.name = intern_name(address);
		id = intern(&callers, &caller, sizeof(caller), "", 0,
			    sizeof(caller)) /
		     sizeof(caller);
	}
	if (id)
		dbf_index_add(&dbf_addresses, address,
			      (struct dbf_index_value){ id,
							DBF_SOURCE(id, 0, 0) });
	ask_for_room();
	return id;
}

/* Returns the detail that makes a stored plan needless, or 0. */
static u32 abridge(const struct dbf_plan *plan)
{
	u32 detail = plan->word_bytes;
	unsigned int i;

	for (i = 0; i < plan->nr_steps; i++) {
		if (plan->steps[i] == DBF_STEP_STRING && i < BITS_PER_TYPE(u16))
			detail |= 1U << (DBF_DETAIL_STRINGS_SHIFT + i);
		else if (plan->steps[i] != DBF_STEP_WORD)
			return 0;
	}
	return detail;
}

/* Returns a constant's detail, or 0 if there is no room for its plan. */
static u32 intern_plan(const char *format)
{
	struct dbf_plan plan;
	u32 detail, id;

	if (!dbf_conversion_plan(format, &plan))
		return DBF_DETAIL_RENDER;
	detail = abridge(&plan);
	if (detail)
		return detail;
	id = intern_text(&plan,
			 offsetof(struct dbf_plan, steps[plan.nr_steps]));
	return id ? DBF_DETAIL_PLAN | id : 0;
}

/* @text has passed dbf_is_constant(). */
struct dbf_index_value dbf_dictionary_add_constant(const char *text)
{
	const struct dbf_index_value *known =
		dbf_index_find(&dbf_addresses, (unsigned long)text);
	struct dbf_index_value value = {};
	size_t length;

	if (known)
		return *known;
	length = strnlen(text, MAX_TEXT_LENGTH + 1);
	if (length > MAX_TEXT_LENGTH)
		return DBF_NOT_IN_DICTIONARY;

	if (!dbf_index_is_full(&dbf_addresses))
		value.detail = intern_plan(text);
	if (value.detail)
		value.id = intern_text(text, length);
	if (length > DBF_STRING_MAX)
		value.detail |= DBF_DETAIL_NO_STRING;
	if (value.id)
		dbf_index_add(&dbf_addresses, (unsigned long)text, value);
	ask_for_room();
	return value.id ? value : DBF_NOT_IN_DICTIONARY;
}

const struct dbf_caller *dbf_dictionary_caller(u32 id)
{
	static const struct dbf_caller unknown;

	return id ? dbf_arena_at(&callers, id * sizeof(unknown)) : &unknown;
}

size_t dbf_dictionary_size(void)
{
	return READ_ONCE(dbf_texts.used) + READ_ONCE(callers.used);
}

static bool is_within(unsigned long address, void *mod)
{
	return within_module(address, mod);
}

/*
 * A module that is coming may lie where another was, or another's init text.
 * None of its code has run yet. Waiting for writers is left to the chore, or a
 * task that hogs one CPU would hold up the loading of any module.
 */
static int module_changed(struct notifier_block *block, unsigned long state,
			  void *mod)
{
	if (state != MODULE_STATE_COMING)
		return NOTIFY_DONE;
	mutex_lock(&upkeep_lock);
	dbf_index_drop(&dbf_addresses, is_within, mod);
	mutex_unlock(&upkeep_lock);
	make_room();
	dbf_chore_request(&growth);
	return NOTIFY_OK;
}

static struct notifier_block module_notifier = {
	.notifier_call = module_changed,
};

static void destroy(void)
{
	dbf_page_link(&dbf_anchor->texts, NULL);
	dbf_page_link(&dbf_anchor->callers, NULL);
	dbf_index_destroy(&contents);
	dbf_index_destroy(&dbf_addresses);
	dbf_arena_destroy(&callers);
	dbf_arena_destroy(&dbf_texts);
}

int __init dbf_dictionary_init(void)
{
	int err;

	err = dbf_arena_init(&dbf_texts, DBF_PAGE_TEXTS, DBF_OWNER_TEXTS,
			     TEXT_HEADROOM, MAX_TEXT_BYTES);
	if (!err)
		err = dbf_arena_init(&callers, DBF_PAGE_CALLERS,
				     DBF_OWNER_CALLERS, CALLER_HEADROOM,
				     MAX_CALLER_BYTES);
	if (!err)
		err = make_room();
	if (!err)
		err = register_module_notifier(&module_notifier);
	if (err) {
		destroy();
		return err;
	}
	dbf_page_link(&dbf_anchor->texts, dbf_texts.table.first);
	dbf_page_link(&dbf_anchor->callers, callers.table.first);
	return 0;
}

void dbf_dictionary_exit(void)
{
	unregister_module_notifier(&module_notifier);
	dbf_chore_cancel(&growth);
	destroy();
}
