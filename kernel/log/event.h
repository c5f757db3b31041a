/* SPDX-License-Identifier: GPL-2.0 */
/* The way into the write path for dbf's own code. Drivers have dbf_call.h. */
#ifndef _DBF_EVENT_H
#define _DBF_EVENT_H

#include "log/log.h"
#include "message/call.h"

/* Any context. The caller has tested the level, and keeps the log alive. */
debug_entry_t *dbf_log_call(struct dbf_live_log *log,
			    const struct dbf_call *call, va_list *args);

static __always_inline const struct module *dbf_owner_of(unsigned long tag)
{
	return (const struct module *)(tag & ~(DBF_TAG_LEVEL | DBF_TAG_KIND));
}

static __always_inline struct dbf_call
dbf_call_of(unsigned long tag, unsigned long ip, const char *fmt)
{
	return (struct dbf_call){
		.address = ip,
		.format = fmt,
		.owner = dbf_owner_of(tag),
		.level = tag & DBF_TAG_LEVEL,
		.flags = (tag & DBF_TAG_KIND) == DBF_TAG_EXCEPTION ?
				 DBF_SLOT_EXCEPTION :
				 0,
		.is_debug = tag & DBF_TAG_DEBUG,
	};
}

static inline bool dbf_log_withholds(const struct dbf_live_log *log)
{
	return !READ_ONCE(log->takes_payload);
}

#endif /* _DBF_EVENT_H */
