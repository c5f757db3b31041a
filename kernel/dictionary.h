/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _DBF_DICTIONARY_H
#define _DBF_DICTIONARY_H

#include "compat.h"
#include "heap.h"
#include "index.h"

/*
 * The detail of a constant says how to take its arguments if it is used as a
 * format. If they are all words, it is the size of the message; so a detail of
 * at most buf_size means a plain copy into one slot.
 */
#define DBF_DETAIL_PLAN 0x80000000U /* with the id of a struct dbf_plan */
#define DBF_DETAIL_RENDER 0x40000000U /* it must be rendered at the call */

extern struct dbf_index dbf_addresses;
extern struct dbf_heap dbf_texts;

int dbf_dictionary_init(void);
void dbf_dictionary_exit(void);
size_t dbf_dictionary_size(void);

/* For writers, in any context, with preemption off. An id of 0 is a failure. */
u32 dbf_dictionary_add_caller(unsigned long address);
struct dbf_index_value dbf_dictionary_add_constant(const char *text);

/* For readers, in any context. The ids are those that entries hold. */
const struct dbf_caller *dbf_dictionary_caller(u32 id);

static inline const struct dbf_text *dbf_dictionary_text(u32 id)
{
	return dbf_heap_at(&dbf_texts, id);
}

/* Whether @text cannot change for as long as @owner is loaded. */
static __always_inline bool dbf_is_constant(const struct module *owner,
					    const char *text)
{
	return likely(owner) && dbf_in_rodata(owner, text);
}

#endif /* _DBF_DICTIONARY_H */
