/* SPDX-License-Identifier: GPL-2.0 */
/* The tracepoints that dbf is compared with. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM cost

#if !defined(_COST_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define _COST_TRACE_H

#include <linux/tracepoint.h>

/* clang-format off */
TRACE_EVENT(cost_words,
	TP_PROTO(u64 a, u64 b, u64 c),
	TP_ARGS(a, b, c),
	TP_STRUCT__entry(
		__field(u64, a)
		__field(u64, b)
		__field(u64, c)
	),
	TP_fast_assign(
		__entry->a = a;
		__entry->b = b;
		__entry->c = c;
	),
	TP_printk("%llu %llu %llu", __entry->a, __entry->b, __entry->c)
);
/* clang-format on */

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE cost_trace
#include <trace/define_trace.h>
