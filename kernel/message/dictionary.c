// SPDX-License-Identifier: GPL-2.0
/*
 * From addresses to text that outlives them: callers, formats and constant
 * strings. The first writer to use an address stores its text, and entries hold
 * the id. Text is never removed, but equal text is stored once, so a driver that
 * is reloaded adds nothing.
 */

#include <linux/dynamic_debug.h>
#include <linux/jhash.h>
#include <linux/kallsyms.h>
#include <linux/rcupdate.h>

#include "base/anchor.h"
#include "base/chore.h"
#include "base/scratch.h"
#include "message/dictionary.h"
#include "message/names.h"

#define MAX_TEXT_BYTES SZ_16M
#define TEXT_HEADROOM SZ_128K
/* What the 16 bits of a caller id reach. */
#define MAX_CALLERS SZ_64K
#define CALLER_HEADROOM (2048 * sizeof(struct dbf_caller))
/* A generous mean of what one call site adds to the texts. */
#define TEXT_BYTES_PER_SITE 256
#define NR_CHAINS 2048

struct dbf_arena dbf_texts;
static struct dbf_arena callers;
struct dbf_index dbf_addresses;

static const struct dbf_index_value unknown = { .plan = DBF_PLAN_UNKNOWN };

/* Records by a hash of their content. Each names the one that was first before. */
static u32 text_chains[NR_CHAINS], caller_chains[NR_CHAINS];

struct chained_text {
	u32 next;
	u32 check;
	u32 length; /* from here on, a struct dbf_text */
	char bytes[];
};

/* Protects nr_sites, growth and the dropping of addresses. Not for writers. */
static DEFINE_MUTEX(upkeep_lock);
/* The call sites of all code that is loaded. */
static int nr_sites;

static int make_room(void)
{
	int err;

	mutex_lock(&upkeep_lock);
	err = dbf_arena_make_room(&dbf_texts);
	if (!err)
		err = dbf_arena_make_room(&callers);
	if (!err)
		err = dbf_index_make_room(&dbf_addresses,
					  min(nr_sites, MAX_CALLERS));
	mutex_unlock(&upkeep_lock);
	return err;
}

/* If memory is short, writers fall back and ask again. */
static void grow(struct work_struct *work)
{
	make_room();
	dbf_index_free_retired(&dbf_addresses);
}

static DEFINE_DBF_CHORE(growth, grow);

static void ask_for_room(void)
{
	if (dbf_arena_is_low(&dbf_texts) || dbf_arena_is_low(&callers) ||
	    dbf_index_is_low(&dbf_addresses))
		dbf_chore_request(&growth);
}

static u32 chain_first(u32 *chain)
{
	/* Pairs with the exchange in chain_add(). */
	return smp_load_acquire(chain);
}

/* Of two writers that race with equal records, each adds its own. */
static void chain_add(u32 *chain, u32 offset, u32 *next)
{
	do {
		*next = READ_ONCE(*chain);
	} while (cmpxchg(chain, *next, offset) != *next);
}

static u32 intern_text(const void *bytes, u32 length)
{
	u32 *chain = &text_chains[jhash(bytes, length, 0) % NR_CHAINS], offset;
	struct chained_text *text;

	for (offset = chain_first(chain); offset; offset = text->next) {
		text = dbf_arena_at(&dbf_texts, offset);
		if (text->length == length &&
		    !memcmp(text->bytes, bytes, length))
			return offset + offsetof(struct chained_text, length);
	}
	offset = dbf_arena_alloc(&dbf_texts,
				 ALIGN(sizeof(*text) + length + 1, 4));
	if (!offset) {
		dbf_anchor_report_shortage(DBF_SHORT_OF_TEXTS);
		return 0;
	}
	text = dbf_arena_at(&dbf_texts, offset);
	text->length = length;
	memcpy(text->bytes, bytes, length);
	dbf_seal_text((struct dbf_text *)&text->length,
		      offset + offsetof(struct chained_text, length));
	chain_add(chain, offset, &text->next);
	return offset + offsetof(struct chained_text, length);
}

u32 dbf_dictionary_add_bytes(const void *bytes, u32 length)
{
	make_room();
	return length <= DBF_MAX_TEXT_LENGTH ? intern_text(bytes, length) : 0;
}

/* For text that entries can do without: it gets no room that others may need. */
u32 dbf_dictionary_add_spare(const void *bytes, u32 length)
{
	u32 id = 0;

	if (dbf_arena_has_room(&dbf_texts, TEXT_HEADROOM / 2))
		id = intern_text(bytes, length);
	ask_for_room();
	return id;
}

/*
 * Writes "function+0x1a [module]", or nothing and returns false. With @is_return,
 * the address may lie just behind its function.
 */
bool dbf_name_address(char *name, size_t size, unsigned long address,
		      bool is_return)
{
	char *slash, *rest;

	*name = '\0';
	/* The symbols of modules are found under RCU. */
	if (rcu_is_watching())
		snprintf(name, size, is_return ? "%pB" : "%pS",
			 (void *)address);
	/* Without the function's size behind a slash, it is a bare address. */
	slash = strchr(name, '/');
	rest = slash ? strchrnul(slash, ' ') : "";
	memmove(slash ?: name, rest, strlen(rest) + 1);
	return slash;
}

/* Returns the id of "function+0x1a [module]" or "function:line [module]", or 0. */
static u32 intern_name(const struct dbf_call *call)
{
	const struct _ddebug *site = call->descriptor;
	char *name = dbf_scratch_get();
	u32 id = 0;

	if (!name)
		return 0;
	if (site)
		scnprintf(name, KSYM_SYMBOL_LEN, "%s:%u [%s]", site->function,
			  site->lineno, site->modname);
	if (site ||
	    dbf_name_address(name, KSYM_SYMBOL_LEN, call->address, false))
		id = intern_text(name, strlen(name));
	dbf_scratch_put();
	return id;
}

/*
 * A place is known by its name and, since static functions may share a name, by
 * where it lies in its page. Neither changes when its module is reloaded.
 */
static u32 intern_caller(unsigned long address, u32 name)
{
	unsigned long same = name ? ~PAGE_MASK : ULONG_MAX;
	u32 *chain = &caller_chains[jhash_2words(name, address & same, 0) %
				    NR_CHAINS];
	struct dbf_caller *caller;
	u32 id;

	for (id = chain_first(chain); id;
	     id = (u16)READ_ONCE(caller->reserved)) {
		caller = dbf_arena_at(&callers, id * sizeof(*caller));
		if (caller->name == name &&
		    !((READ_ONCE(caller->address) ^ address) & same)) {
			WRITE_ONCE(caller->address, address);
			dbf_seal_caller(caller, id);
			return id;
		}
	}
	id = dbf_arena_alloc(&callers, sizeof(*caller)) / sizeof(*caller);
	if (!id)
		return 0;
	caller = dbf_arena_at(&callers, id * sizeof(*caller));
	caller->address = address;
	caller->name = name;
	chain_add(chain, id, &caller->reserved);
	dbf_seal_caller(caller, id);
	return id;
}

/* This is where it is decided, once, whether a format may have a secret. */
static struct dbf_index_value intern_constant(const char *text, bool is_named,
					      bool heeds_secrets)
{
	struct dbf_index_value value = unknown;
	size_t length = strnlen(text, DBF_MAX_TEXT_LENGTH + 1);

	if (length <= DBF_MAX_TEXT_LENGTH)
		value.id = intern_text(text, length);
	if (value.id)
		value.plan = dbf_plan_of(text, is_named, heeds_secrets);
	return value;
}

/* Joins a name's conversion to the format, so that readers need not know of names. */
static struct dbf_index_value intern_format(const struct dbf_call *call)
{
	struct dbf_index_value value;
	char *joined = dbf_scratch_get();

	if (!joined)
		return unknown;
	snprintf(joined, DBF_SCRATCH_SIZE, "%s%s",
		 call->name ? DBF_NAME_FORMAT : "", call->format);
	value = intern_constant(joined, call->name, call->tag & DBF_TAG_DEBUG);
	dbf_scratch_put();
	return value;
}

/* Whether more room would change nothing, so that the value can be remembered. */
static bool is_final(struct dbf_index_value value)
{
	return value.id || !dbf_arena_is_low(&dbf_texts);
}

struct dbf_index_value dbf_dictionary_add_call(const struct dbf_call *call)
{
	const struct module *owner = dbf_owner_of(call->tag);
	struct dbf_index_value value = unknown;
	unsigned long address = call->address;
	const struct dbf_index_value *known;
	const char *format = call->format;
	u32 caller = 0;

	if (!call->has_constant_format && !dbf_is_constant(owner, format))
		format = NULL;
	if (dbf_index_find(&dbf_addresses, address, format, true, &known))
		return *known;
	/* Naming is slow; a full dictionary must not make every call so. */
	if (!dbf_index_is_full(&dbf_addresses) &&
	    dbf_arena_has_room(&callers, sizeof(struct dbf_caller))) {
		if (format)
			value = intern_format(call);
		caller = intern_caller(address, intern_name(call));
		value.source = DBF_SOURCE(caller, 0, 0);
		if (caller && (!format || is_final(value)))
			dbf_index_add(&dbf_addresses, address, format, value);
	} else if (format && !call->name) {
		value = dbf_dictionary_add_constant(format, owner);
	}
	if (!caller)
		dbf_anchor_report_shortage(DBF_SHORT_OF_CALLERS);
	ask_for_room();
	return value;
}

/* The text is unknown if it is no constant of @owner. */
struct dbf_index_value dbf_dictionary_add_constant(const char *text,
						   const struct module *owner)
{
	struct dbf_index_value value = unknown;
	const struct dbf_index_value *known;

	if (!dbf_is_constant(owner, text))
		return unknown;
	if (dbf_index_find(&dbf_addresses, (unsigned long)text, NULL, false,
			   &known))
		return *known;
	if (!dbf_index_is_full(&dbf_addresses)) {
		/* It may turn up as the format in the %pV of any call. */
		value = intern_constant(text, false, true);
		if (strnlen(text, DBF_STRING_MAX + 1) > DBF_STRING_MAX)
			value.plan |= DBF_PLAN_NO_STRING;
		if (is_final(value))
			dbf_index_add(&dbf_addresses, (unsigned long)text, NULL,
				      value);
	}
	ask_for_room();
	return value;
}

const struct dbf_caller *dbf_dictionary_caller(u32 id)
{
	static const struct dbf_caller none;

	return id ? dbf_arena_at(&callers, id * sizeof(none)) : &none;
}

size_t dbf_dictionary_size(void)
{
	return READ_ONCE(dbf_texts.used) + READ_ONCE(callers.used);
}

/*
 * Each logging call leaves a mark in its module's read-only data. That has gaps
 * between its variables, which KASAN would not let be read.
 */
__no_sanitize_address noinline u32 dbf_count_marks(unsigned long rodata,
						   size_t size, u32 mark)
{
	const u32 *words = (const u32 *)rodata;
	size_t i, sites = 0;

	for (i = 0; i < size / sizeof(*words); i++)
		sites += words[i] == mark;
	return min_t(size_t, sites, MAX_CALLERS);
}

/*
 * Makes room for @sites more, so that all can log at once, before any work item
 * runs. A negative number takes them back.
 */
void dbf_dictionary_expect(int sites)
{
	u32 total;

	mutex_lock(&upkeep_lock);
	nr_sites = max(nr_sites + sites, 0);
	total = min(nr_sites, MAX_CALLERS);
	if (sites > 0) {
		/* A byte more for each covers the pages' headers. */
		dbf_arena_promise(&callers,
				  total * (sizeof(struct dbf_caller) + 1));
		dbf_arena_promise(&dbf_texts, total * TEXT_BYTES_PER_SITE);
	}
	mutex_unlock(&upkeep_lock);
	make_room();
}

static bool is_within(unsigned long address, void *mod)
{
	return within_module(address, mod);
}

static bool is_within_init(unsigned long address, void *mod)
{
	return within_module_init(address, mod);
}

/*
 * Addresses go when their code does, and again when another module takes their
 * place, of which nothing has run yet. Waiting for writers is left to the chore,
 * so that no other CPU can hold up the loading of a module.
 *
 * Those of the kernel's own init code stay: only a module could log from there.
 */
static int module_changed(struct notifier_block *block, unsigned long state,
			  void *arg)
{
	struct module *mod = arg;
	int sites = 0;

	mutex_lock(&upkeep_lock);
	dbf_index_drop(&dbf_addresses,
		       state == MODULE_STATE_LIVE ? is_within_init : is_within,
		       mod);
	mutex_unlock(&upkeep_lock);
	if (state != MODULE_STATE_LIVE)
		sites = dbf_count_marks(dbf_rodata_start(mod),
					dbf_rodata_size(mod), DBF_SITE_MARK);
	dbf_dictionary_expect(state == MODULE_STATE_GOING ? -sites : sites);
	if (!llist_empty(&dbf_addresses.retired))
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
	memset(text_chains, 0, sizeof(text_chains));
	memset(caller_chains, 0, sizeof(caller_chains));
	nr_sites = 0;
	dbf_index_destroy(&dbf_addresses);
	dbf_arena_destroy(&callers);
	dbf_arena_destroy(&dbf_texts);
}

int __init dbf_dictionary_init(void)
{
	int err;

	dbf_names_reset();
	err = dbf_arena_init(&dbf_texts, DBF_PAGE_TEXTS, DBF_OWNER_TEXTS,
			     TEXT_HEADROOM, MAX_TEXT_BYTES);
	if (!err)
		err = dbf_arena_init(&callers, DBF_PAGE_CALLERS,
				     DBF_OWNER_CALLERS, CALLER_HEADROOM,
				     MAX_CALLERS * sizeof(struct dbf_caller));
	if (!err)
		err = make_room();
	if (!err)
		err = register_module_notifier(&module_notifier);
	if (err) {
		destroy();
		return err;
	}
	if (DBF_BUILT_IN)
		dbf_dictionary_expect(dbf_count_marks(dbf_kernel_rodata_start(),
						      dbf_kernel_rodata_size(),
						      DBF_SITE_MARK));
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
