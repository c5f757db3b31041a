// SPDX-License-Identifier: GPL-2.0-or-later
/* The local time zone. */
#define _DEFAULT_SOURCE
#include "util/local_time.h"

#include <time.h>

#include "util/times.h"

int dbf_local_offset(int64_t time)
{
	time_t seconds = (time_t)(time / DBF_SECOND);
	struct tm local;

	return localtime_r(&seconds, &local) ? (int)local.tm_gmtoff : 0;
}

int64_t dbf_from_local(int64_t shown)
{
	time_t seconds = (time_t)(shown / DBF_SECOND);
	struct tm local;

	gmtime_r(&seconds, &local);
	local.tm_isdst = -1;
	return (int64_t)((uint64_t)shown +
			 (uint64_t)(mktime(&local) - seconds) * DBF_SECOND);
}
