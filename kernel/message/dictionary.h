/* SPDX-License-Identifier: GPL-2.0 */
/* From addresses to text that outlives them. */
#ifndef _DBF_DICTIONARY_H
#define _DBF_DICTIONARY_H

#include "base/vmlinux.h"
#include "message/arena.h"
#include "message/call.h"
#include "message/index.h"
#include "message/plan.h"

/*
 * The detail of a format says how to take its arguments. Most call sites need no
 * stored plan, since their arguments are all words: without either of the first
 * two flags, the detail is an abridged plan. It has the size of the words with
 * the format's, and a bit for each that is a plain %s and no name.
 */
#define DBF_DETAIL_PLAN 0x80000000U /* follow a struct dbf_plan */
#define DBF_DETAIL_NO_PLAN 0x40000000U
#define DBF_DETAIL_NO_STRING 0x20000000U /* as a %s, it must be copied */
#define DBF_DETAIL_PLAN_ID(detail) ((detail) & 0xffffff)
#define DBF_DETAIL_SIZE(detail) ((detail) & 0xfff)
#define DBF_DETAIL_STRING(word) (0x1000U << (word))
#define DBF_DETAIL_STRINGS(detail) ((u16)((detail) / DBF_DETAIL_STRING(0)))
#define DBF_DETAIL_ALL_STRINGS (U16_MAX * DBF_DETAIL_STRING(0))

#define DBF_DETAIL_IS_ABRIDGED(detail) \
	(!((detail) & (DBF_DETAIL_PLAN | DBF_DETAIL_NO_PLAN)))
#define DBF_DETAIL_UNKNOWN (DBF_DETAIL_NO_PLAN | DBF_DETAIL_NO_STRING)

#define DBF_MAX_TEXT_LENGTH 4000

extern struct dbf_index dbf_addresses DBF_LOCAL;
extern struct dbf_arena dbf_texts DBF_LOCAL;

int dbf_dictionary_init(void);
void dbf_dictionary_exit(void);
size_t dbf_dictionary_size(void);

/* For writers, in any context, with preemption off. An id of 0 is a failure. */
struct dbf_index_value dbf_dictionary_add_call(const struct dbf_call *call);
struct dbf_index_value dbf_dictionary_add_constant(const char *text);
u32 dbf_dictionary_add_spare(const void *bytes, u32 length);

/* In process context. Returns the id of a text with these bytes, or 0. */
u32 dbf_dictionary_add_bytes(const void *bytes, u32 length);

/* In process context. Makes room for the sites of code that has no marks. */
void dbf_dictionary_expect(const char *name, u32 sites);
u32 dbf_count_marks(unsigned long rodata, size_t size, u32 mark);

/* For readers, in any context. The ids are those that entries hold. */
const struct dbf_caller *dbf_dictionary_caller(u32 id);

static inline const struct dbf_text *dbf_dictionary_text(u32 id)
{
	return dbf_arena_at(&dbf_texts, id);
}

static inline const struct dbf_plan *dbf_dictionary_plan(u32 detail)
{
	return (const void *)dbf_dictionary_text(DBF_DETAIL_PLAN_ID(detail))
		->bytes;
}

/* Whether @text cannot change for as long as @owner is loaded. NULL is the kernel. */
static __always_inline bool dbf_is_constant(const struct module *owner,
					    const char *text)
{
	if (DBF_BUILT_IN && !owner)
		return (unsigned long)text - dbf_kernel_rodata_start() <
		       dbf_kernel_rodata_size();
	return likely(owner) && (unsigned long)text - dbf_rodata_start(owner) <
					dbf_rodata_size(owner);
}

#endif /* _DBF_DICTIONARY_H */
