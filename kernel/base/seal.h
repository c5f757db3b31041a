/* SPDX-License-Identifier: GPL-2.0 */
/* The checks of all but slots, by which a reader tells what has decayed. */
#ifndef _DBF_SEAL_H
#define _DBF_SEAL_H

#include <uapi/dbf_format.h>

/* All for any context. */
void dbf_seal(const void *start, size_t size);
void dbf_seal_add(u64 *counter, u64 count);
void dbf_seal_page(const struct dbf_page_header *page);
void dbf_seal_text(struct dbf_text *text, u32 id);
void dbf_seal_caller(struct dbf_caller *caller, u32 id);

#define dbf_seal_member(member) dbf_seal(&(member), sizeof(member))

#endif /* _DBF_SEAL_H */
