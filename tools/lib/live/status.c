// SPDX-License-Identifier: GPL-2.0-or-later
/* What a running system says about its logging as a whole. */
#include "lib/live/scan.h"

#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>

#include "lib/live/keys.h"
#include "util/times.h"

static const char *keep_value(struct dbf_source *source,
			      const struct dbf_buf *keys, const char *key)
{
	const char *value = dbf_keys_find(keys, key, NULL);

	return value ? dbf_keep(source, value, SIZE_MAX) : NULL;
}

static int64_t value_or_0(const struct dbf_buf *keys, const char *key)
{
	int64_t value = dbf_keys_number(keys, key, INT64_MIN, INT64_MAX);

	return value == DBF_UNKNOWN ? 0 : value;
}

static void take_stop(struct dbf_source *source, const struct dbf_buf *keys)
{
	const char *ip = dbf_keys_find(keys, "stop_ip", NULL);

	source->stop = (struct dbf_stop){
		.reason = source->info.stop_reason,
		.task = keep_value(source, keys, "stop_task"),
		.symbol = keep_value(source, keys, "stop_symbol"),
		.words = keep_value(source, keys, "stop_words"),
		.time = source->info.stop_time,
		.monotonic = value_or_0(keys, "stop_monotonic"),
		.ip = ip ? strtoull(ip, NULL, 10) : 0,
		.cpu = (int)dbf_keys_number(keys, "stop_cpu", 0, INT32_MAX),
		.pid = (int)dbf_keys_number(keys, "stop_pid", 0, INT32_MAX),
		.context = dbf_context_of((uint64_t)dbf_keys_number(
			keys, "stop_context", 0, DBF_IN_NMI)),
	};
	source->info.stop = source->stop.reason && source->stop.monotonic ?
				    &source->stop :
				    NULL;
}

void dbf_take_status(struct dbf_source *source, const struct dbf_buf *keys)
{
	int64_t version = dbf_keys_number(keys, "version", 1, INT32_MAX);
	struct dbf_info *info = &source->info;

	info->release = keep_value(source, keys, "release");
	info->arch = keep_value(source, keys, "arch");
	info->host = keep_value(source, keys, "host");
	info->format_version = version > 0 ? (int)version : 0;
	info->active = (int)dbf_keys_number(keys, "active", 0, 1);
	info->stoppable = (int)dbf_keys_number(keys, "stoppable", 0, 1);
	info->stop_reason =
		dbf_stop_reason_name(value_or_0(keys, "stop_reason"));
	info->stop_time = value_or_0(keys, "stop_time");
	info->boot_time = value_or_0(keys, "boot_offset");
	info->alive_time = value_or_0(keys, "alive_time");
	info->alive_monotonic = value_or_0(keys, "alive_monotonic");
	info->taint = dbf_keys_number(keys, "taint", 0, INT64_MAX);
	info->shortages = (unsigned int)value_or_0(keys, "shortages");
	info->incidents = dbf_keys_number(keys, "incidents", 0, INT64_MAX);
	source->released =
		dbf_keys_number(keys, "incidents_saved", 0, info->incidents);
	info->unsaved = source->released < 0 ?
				DBF_UNKNOWN :
				info->incidents - source->released;
	info->clock =
		dbf_clock_name(dbf_keys_number(keys, "clock", 0, INT32_MAX));
	take_stop(source, keys);
}

static int read_switch(const char *sysctls, const char *name)
{
	struct dbf_buf line = { 0 };
	int value = DBF_UNKNOWN;

	if (!dbf_keys_read(&line, sysctls, name, NULL) && line.size)
		value = strcmp(line.data, "0") != 0;
	dbf_buf_free(&line);
	return value;
}

void dbf_take_native_status(struct dbf_source *source, const char *sysctls)
{
	struct dbf_info *info = &source->info;
	struct utsname names;
	struct timespec up;

	if (!uname(&names)) {
		info->release = dbf_keep(source, names.release, SIZE_MAX);
		info->arch = dbf_keep(source, names.machine, SIZE_MAX);
		info->host = dbf_keep(source, names.nodename, SIZE_MAX);
	}
	info->active = read_switch(sysctls, "debug_active");
	info->stoppable = read_switch(sysctls, "debug_stoppable");
	clock_gettime(CLOCK_MONOTONIC, &up);
	info->boot_time = dbf_now() - up.tv_sec * DBF_SECOND - up.tv_nsec;
}
