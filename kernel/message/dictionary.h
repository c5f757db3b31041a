/* SPDX-License-Identifier: GPL-2.0 */
/* From addresses to text that outlives them. */
#ifndef _DBF_DICTIONARY_H
#define _DBF_DICTIONARY_H

#include <linux/dbf_call.h>

#include "base/vmlinux.h"
#include "message/arena.h"
#include "message/index.h"
#include "message/plan.h"

struct _ddebug;

/* A logging call, whichever way it came in. */
struct dbf_call {
	/* Tells its site from all others; as a rule, the return address. */
	unsigned long address;
	unsigned long tag; /* a DBF_TAG() */
	const char *format; /* NULL for raw data */
	const char *name; /* of the device that it is about, or NULL */
	const struct _ddebug *descriptor; /* of a site of dynamic debug */
	bool has_constant_format; /* even if it is not the owner's */
};

#define DBF_MAX_TEXT_LENGTH 4000

extern struct dbf_index dbf_addresses DBF_LOCAL;
extern struct dbf_arena dbf_texts DBF_LOCAL;

int dbf_dictionary_init(void);
void dbf_dictionary_exit(void);
size_t dbf_dictionary_size(void);

/* For writers, in any context, with preemption off. An id of 0 is a failure. */
struct dbf_index_value dbf_dictionary_add_call(const struct dbf_call *call);
struct dbf_index_value dbf_dictionary_add_constant(const char *text,
						   const struct module *owner);
u32 dbf_dictionary_add_spare(const void *bytes, u32 length);

/* In process context. The first returns the id of a text with these bytes, or 0. */
u32 dbf_dictionary_add_bytes(const void *bytes, u32 length);
void dbf_dictionary_expect(int sites);
u32 dbf_count_marks(unsigned long rodata, size_t size, u32 mark);

/* Any context. */
bool dbf_name_address(char *name, size_t size, unsigned long address,
		      bool is_return);

/* For readers, in any context. The ids are those that entries hold. */
const struct dbf_caller *dbf_dictionary_caller(u32 id);

static inline const struct dbf_text *dbf_dictionary_text(u32 id)
{
	return dbf_arena_at(&dbf_texts, id);
}

/* The calling module, whose constants need no copy. */
static __always_inline const struct module *dbf_owner_of(unsigned long tag)
{
	return (const struct module *)(tag & ~(DBF_TAG_LEVEL | DBF_TAG_KIND));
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
