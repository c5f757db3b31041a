// SPDX-License-Identifier: GPL-2.0
/* All logs: their names, and the lists by which a dump's reader finds them. */

#include <linux/ctype.h>
#include <linux/hashtable.h>
#include <linux/stringhash.h>

#include "base/anchor.h"
#include "log/list.h"

debug_info_t *debug_area_first;

/* Protects what follows, and the links between logs. Outside a log's locks. */
static DEFINE_MUTEX(list_lock);
static LIST_HEAD(logs);
static u64 last_ordinal;
static DEFINE_HASHTABLE(names, 11);

static u32 hash_name(const char *name)
{
	return full_name_hash(NULL, name, strlen(name));
}

static bool is_taken(const char *name)
{
	static const char *const reserved[] = { ".",	     "..",
						".status",   ".mark",
						".kmsg",     ".previous",
						".incidents" };
	struct dbf_live_log *log;

	hash_for_each_possible(names, log, by_name, hash_name(name))
		if (!strcmp(log->info.name, name))
			return true;
	return match_string(reserved, ARRAY_SIZE(reserved), name) >= 0;
}

/* Makes a name of DBF_NAME_LEN fit for a directory and for a line of text. */
void dbf_list_clean_name(char *name, const char *wanted)
{
	size_t length = strnlen(wanted, DBF_NAME_LEN - 1), i;

	for (i = 0; i < length; i++) {
		u8 c = wanted[i];

		name[i] = c == '/' || (isascii(c) && iscntrl(c)) ? '!' : c;
	}
	name[length] = '\0';
}

static void choose_name(char *name, const char *wanted)
{
	size_t length = strscpy(name, wanted, DBF_NAME_LEN);
	unsigned int number = 1;
	char suffix[12];

	while (is_taken(name)) {
		size_t size =
			scnprintf(suffix, sizeof(suffix), "~%u", ++number);

		memcpy(name + min(length, DBF_NAME_LEN - 1 - size), suffix,
		       size + 1);
	}
}

/* Makes the links that leave the list's node @from lead to its successor. */
static void relink(struct list_head *from)
{
	struct dbf_live_log *log =
		list_entry(from, struct dbf_live_log, in_order);
	struct dbf_live_log *to = NULL;
	debug_info_t **next = &debug_area_first;
	u64 *link = &dbf_anchor->first_log;

	if (from != &logs) {
		next = &log->info.next;
		link = &log->page->next;
	}
	if (from->next != &logs)
		to = list_entry(from->next, struct dbf_live_log, in_order);
	dbf_page_link(link, to ? to->page : NULL);
	/* Those who walk without the lock see the log as it was made. */
	smp_store_release(next, to ? &to->info : NULL);
}

/* Gives a log a clean name, or the nearest that is free. */
void dbf_list_take_name(struct dbf_live_log *log, const char *name)
{
	mutex_lock(&list_lock);
	choose_name(log->info.name, name);
	memcpy(log->page->name, log->info.name, DBF_NAME_LEN);
	hash_add(names, &log->by_name, hash_name(log->info.name));
	mutex_unlock(&list_lock);
}

void dbf_list_add(struct dbf_live_log *log)
{
	mutex_lock(&list_lock);
	log->ordinal = ++last_ordinal;
	dbf_seal_page(&log->page->header);
	list_add_tail(&log->in_order, &logs);
	relink(log->in_order.prev);
	mutex_unlock(&list_lock);
}

void dbf_list_free_name(struct dbf_live_log *log)
{
	mutex_lock(&list_lock);
	hash_del(&log->by_name);
	mutex_unlock(&list_lock);
}

/* The log must not be freed before the next dbf_quiesce(). */
void dbf_list_remove(struct dbf_live_log *log)
{
	struct list_head *before;

	mutex_lock(&list_lock);
	before = log->in_order.prev;
	list_del_init(&log->in_order);
	relink(before);
	mutex_unlock(&list_lock);
}

/* Returns the log that was added after @log, or the first, with a reference. */
static struct dbf_live_log *get_next(struct dbf_live_log *log)
{
	struct list_head *from =
		log && !list_empty(&log->in_order) ? &log->in_order : &logs;
	struct dbf_live_log *next =
		list_entry(from, struct dbf_live_log, in_order);

	list_for_each_entry_continue(next, &logs, in_order) {
		if (!log || next->ordinal > log->ordinal) {
			dbf_log_get(next);
			return next;
		}
	}
	return NULL;
}

/* @call runs under no lock, so its log may be unregistered meanwhile. */
void dbf_list_for_each(void (*call)(struct dbf_live_log *log, void *arg),
		       void *arg)
{
	struct dbf_live_log *log = NULL, *next;

	do {
		mutex_lock(&list_lock);
		next = get_next(log);
		mutex_unlock(&list_lock);
		if (log)
			dbf_log_put(log);
		log = next;
		if (log)
			call(log, arg);
	} while (log);
}
