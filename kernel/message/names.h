/* SPDX-License-Identifier: GPL-2.0 */
/* The names of devices, stored once. */
#ifndef _DBF_NAMES_H
#define _DBF_NAMES_H

#include <linux/hash.h>
#include <linux/string.h>
#ifdef CONFIG_DCACHE_WORD_ACCESS
#include <asm/word-at-a-time.h>
#endif

#define DBF_NAME_BITS 10
#define DBF_NR_NAMES (1 << DBF_NAME_BITS)
#define DBF_NAME_WORDS (32 / sizeof(long))

/* Never changes once it has an id. */
struct dbf_known_name {
	unsigned long words[DBF_NAME_WORDS]; /* the text, and zeros */
	unsigned long mask; /* of the last word's bytes, up to the NUL */
	u32 last; /* the offset of that word */
	u32 id; /* of the same text in the dictionary */
};

extern struct dbf_known_name dbf_names[DBF_NR_NAMES] DBF_LOCAL;
/* By the hash of an address: the offsets of the last two names that lay there. */
extern u32 dbf_name_hints[DBF_NR_NAMES] DBF_LOCAL;

const char *dbf_names_search(const char *text, u32 *hint);
void dbf_names_reset(void);

static __always_inline struct dbf_known_name *dbf_name_at(u32 offset)
{
	return (void *)dbf_names + offset;
}

static __always_inline bool dbf_name_matches(const struct dbf_known_name *name,
					     const char *text)
{
#ifdef CONFIG_DCACHE_WORD_ACCESS
	const void *words = name->words;
	size_t at, last = name->last;

	/* A word is read only after one that had no NUL. */
	for (at = 0; at != last; at += sizeof(long))
		if (unlikely(load_unaligned_zeropad(text + at) !=
			     *(unsigned long *)(words + at)))
			return false;
	return (load_unaligned_zeropad(text + at) & name->mask) ==
	       *(unsigned long *)(words + at);
#else
	return name->mask && !strcmp(text, (const char *)name->words);
#endif
}

/*
 * Returns the stored copy of a name, or @text if there is no room for one. The
 * bytes are compared at each call, so a device may be renamed or freed without
 * telling anyone. Any context.
 */
static __always_inline const char *dbf_names_find(const char *text)
{
	u32 *hint =
		&dbf_name_hints[hash_32((unsigned long)text, DBF_NAME_BITS)];
	/* Pairs with the release in dbf_names_search(). */
	const struct dbf_known_name *name =
		dbf_name_at((u16)smp_load_acquire(hint));

	OPTIMIZER_HIDE_VAR(name);
	if (likely(dbf_name_matches(name, text)))
		return (const char *)name;
	return dbf_names_search(text, hint);
}

static __always_inline bool dbf_is_stored_name(const char *text)
{
	return (unsigned long)text - (unsigned long)dbf_names <
	       sizeof(dbf_names);
}

static __always_inline u32 dbf_name_id(const char *stored)
{
	return ((const struct dbf_known_name *)stored)->id;
}

#endif /* _DBF_NAMES_H */
