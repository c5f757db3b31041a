/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The local time zone. Times are in nanoseconds. */
#ifndef DBF_UTIL_LOCAL_TIME_H
#define DBF_UTIL_LOCAL_TIME_H

#include <stdint.h>

/* How many seconds the local clocks are ahead of UTC at @time. */
int dbf_local_offset(int64_t time);

/* The moment at which the local clocks show what those of UTC do at @shown. */
int64_t dbf_from_local(int64_t shown);

#endif /* DBF_UTIL_LOCAL_TIME_H */
