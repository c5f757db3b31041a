/* SPDX-License-Identifier: GPL-2.0 */
/* The two signatures that a view's callbacks can have. */
#ifndef _DBF_ABI_H
#define _DBF_ABI_H

#include <linux/dbf.h>

/*
 * A view's callbacks take the size of their buffer or not, as their driver was
 * built. abi_sized.c and abi_unsized.c each see struct debug_view in one form
 * and do all that depends on it, so no function is ever called through a cast.
 * The rest of the module uses only the fields that are the same in both.
 */
struct dbf_abi {
	const struct debug_view *hex_ascii_view;
	struct debug_view *sprintf_view;
	struct debug_view *fields_view;

	/* These call a view's callback with a buffer of DBF_VIEW_BUFFER_SIZE. */
	int (*prolog)(debug_info_t *id, struct debug_view *view, char *out);
	int (*header)(debug_info_t *id, struct debug_view *view, int area,
		      debug_entry_t *entry, char *out);
	int (*format)(debug_info_t *id, struct debug_view *view, char *out,
		      const char *in);
};

extern const struct dbf_abi dbf_abi_sized, dbf_abi_unsized;

static inline const struct dbf_abi *dbf_abi(bool sized)
{
	return sized ? &dbf_abi_sized : &dbf_abi_unsized;
}

#endif /* _DBF_ABI_H */
