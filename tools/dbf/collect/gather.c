// SPDX-License-Identifier: GPL-2.0-or-later
/* Finding the incidents that are not yet in the store, and saving them. */
#include "dbf/collect/steps.h"

#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <time.h>
#include <unistd.h>

#include <uapi/dbf_saved.h>

#include "dbf/collect/summary.h"
#include "dbf/control.h"
#include "dbf/story.h"
#include "dbf/sysfs.h"
#include "util/times.h"

#define TAINT_DIE (1 << 7)
/* What follows an incident, such as a backtrace, gets this long to be logged. */
#define SETTLE_TIME DBF_SECOND
/* A devcoredump belongs to an incident that came at most this long before. */
#define SAME_FAILURE (15 * DBF_SECOND)
#define READ_TRIES 3

static int add_once(struct store *store, struct dbf_source *source,
		    struct summary *summary, long beside, struct dbf_error *err)
{
	int ret = 0;

	if (!store_find(store, summary->key))
		ret = summary_attach(summary, source, err) ||
		      store_add(store, source, summary->key, beside, err);
	summary_free(summary);
	return -ret;
}

static int add_incidents(struct store *store, struct dbf_source *source,
			 struct dbf_error *err)
{
	const struct dbf_incident_info *incident;
	struct summary summary;

	for (size_t i = 0; (incident = dbf_incident_at(source, i)); i++) {
		if (incident->released)
			continue;
		summary_of_incident(&summary, incident);
		if (add_once(store, source, &summary, 0, err))
			return -1;
	}
	return 0;
}

static bool ended_badly(const struct dbf_info *info)
{
	if (!info->previous || !info->end ||
	    strcmp(info->end->reason, "reboot") != 0)
		return true;
	/* An oops is among the incidents, in a source that has those. */
	return info->incidents == DBF_UNKNOWN && info->taint > 0 &&
	       info->taint & TAINT_DIE;
}

/* A bad end is one incident, with all that led to it. */
static int add_ended(struct store *store, struct dbf_source *source,
		     struct dbf_error *err)
{
	const struct dbf_info *info = dbf_source_info(source);
	struct summary summary;

	if (info->running)
		return dbf_fail_as(
			err, DBF_ERR_USAGE,
			"%s: it is the running system (leave out --from)",
			info->name);
	if (!ended_badly(info))
		return add_incidents(store, source, err);
	summary_of_source(&summary, source);
	return add_once(store, source, &summary, 0, err);
}

int gather_dump(struct store *store, const struct cli_source *from)
{
	struct dbf_error err;
	struct dbf_source *source = cli_open_source(from, &err);

	if (!source || add_ended(store, source, &err))
		return cli_close(source, cli_error(&err));
	return cli_close(source, 0);
}

/* It is there all through a boot, so its notes are given only if it is new. */
static int gather_last_boot(struct store *store)
{
	struct dbf_options options = { .size = sizeof(options),
				       .previous = true };
	size_t count = store->files.count;
	struct dbf_error err;
	struct dbf_source *source = dbf_open(NULL, &options, &err);
	int status = 0;

	if (!source)
		return err.errnum == ENODEV ? 0 : cli_error(&err);
	if (add_ended(store, source, &err)) {
		status = cli_error(&err);
	} else if (store->files.count > count &&
		   dbf_source_info(source)->damaged) {
		cli_warn(
			"the last boot's logs are damaged (`dbf list --previous` says how)");
		status = EXIT_DAMAGED;
	}
	dbf_close(source);
	return status;
}

static void settle(const struct dbf_incident_info *incident)
{
	int64_t due = incident->monotonic + SETTLE_TIME;
	struct timespec now, until = { (time_t)(due / DBF_SECOND),
				       (long)(due % DBF_SECOND) };

	clock_gettime(CLOCK_MONOTONIC, &now);
	if (until.tv_sec <= now.tv_sec + SETTLE_TIME / DBF_SECOND)
		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

/* Returns 1 if it is better to try again, else 0 or -1. */
static int add_running(struct store *store, struct dbf_source *source,
		       bool last_try, struct dbf_error *err)
{
	const struct dbf_incident_info *last = story_last_incident(source);
	char number[24];

	if (!last || last->released)
		return dbf_fail(
			err,
			"cannot read the kernel's incidents (that takes CAP_SYSLOG)");
	settle(last);
	if (sysfs_describe(source, err))
		return -1;
	/* That has read all logs. What could not be read, a release would lose. */
	if (dbf_source_info(source)->damaged && !last_try)
		return 1;
	if (add_incidents(store, source, err))
		return -1;
	snprintf(number, sizeof(number), "%" PRIu64, last->number);
	return sysfs_set_parameter("incidents_saved", number, err);
}

static int gather_running(struct store *store)
{
	const struct cli_source this_system = { 0 };
	struct dbf_error err;

	for (int try = 1;; try++) {
		struct dbf_source *source = cli_open_source(&this_system, &err);
		int ret = 0;

		if (!source)
			return err.errnum == ENODEV ? 0 : cli_error(&err);
		if (dbf_source_info(source)->unsaved > 0)
			ret = add_running(store, source, try == READ_TRIES,
					  &err);
		if (ret <= 0)
			return cli_close(source, ret ? cli_error(&err) : 0);
		dbf_close(source);
		sleep(1);
	}
}

static bool is_saved_file(const char *path)
{
	char head[DBF_SAVED_MAGIC_SIZE];
	FILE *file = fopen(path, "re");
	bool is = file && fread(head, sizeof(head), 1, file) &&
		  !memcmp(head, DBF_SAVED_MAGIC, sizeof(head));

	if (file)
		fclose(file);
	return is;
}

static int add_devcoredump(struct store *store, struct dbf_source *source,
			   const char *dir, struct dbf_error *err)
{
	const struct dbf_incident_info *last = story_last_incident(source);
	char *link = xasprintf("%s/failing_device", dir);
	char *device = realpath(link, NULL);
	struct summary summary;
	long beside = 0;

	summary_of_source(&summary, source);
	free(summary.cause);
	summary.cause =
		xasprintf("devcoredump of %s",
			  device ? strrchr(device, '/') + 1 : "a device");
	summary.key = summary.time = story_last_word(source);
	if (last && summary.time - last->time <= SAME_FAILURE) {
		beside = store_find(store, last->time);
		/* Its last entry may be the incident itself. */
		summary.key += summary.key == last->time;
	}
	free(device);
	free(link);
	if (!sysfs_describe(source, err))
		return add_once(store, source, &summary, beside, err);
	summary_free(&summary);
	return -1;
}

/* Those of other drivers are left alone. */
static int gather_devcoredump(struct store *store, const char *dir)
{
	char *path = xasprintf("%s/data", dir);
	struct cli_source from = { .paths = { path }, .count = 1 };
	struct dbf_source *source = NULL;
	struct dbf_error err;
	int status = 0;

	if (is_saved_file(path)) {
		source = cli_open_source(&from, &err);
		if (!source || add_devcoredump(store, source, dir, &err) ||
		    control_write(dir, "data", "1", &err))
			status = cli_error(&err);
	}
	status = cli_close(source, status);
	free(path);
	return status;
}

int gather_system(struct store *store)
{
	char *pattern = sysfs_path("class/devcoredump/devcd*");
	glob_t dumps = { 0 };
	int status;

	/* First, so that the incident of each is saved before it is. */
	glob(pattern, 0, NULL, &dumps);
	status = gather_last_boot(store);
	status = cli_worse(status, gather_running(store));
	for (size_t i = 0; i < dumps.gl_pathc; i++)
		status = cli_worse(
			status, gather_devcoredump(store, dumps.gl_pathv[i]));
	globfree(&dumps);
	free(pattern);
	return status;
}
