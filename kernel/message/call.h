/* SPDX-License-Identifier: GPL-2.0 */
/* A logging call, whichever way it came in. */
#ifndef _DBF_MESSAGE_CALL_H
#define _DBF_MESSAGE_CALL_H

#include <linux/types.h>

struct _ddebug;

/* What goes before the format of a message that has a name. */
#define DBF_NAME_FORMAT "%s: "

struct dbf_call {
	/* Tells its site from all others; as a rule, the return address. */
	unsigned long address;
	const char *format; /* NULL for raw data */
	const char *name; /* of the device that it is about, or NULL */
	const struct module *owner; /* whose constants need no copy */
	const struct _ddebug *descriptor; /* of a site of dynamic debug */
	u8 level;
	u8 flags; /* DBF_SLOT_EXCEPTION, or 0 */
	bool is_debug; /* its author did not write it for dbf */
	bool has_constant_format; /* even if it is not the owner's */
};

#endif /* _DBF_MESSAGE_CALL_H */
