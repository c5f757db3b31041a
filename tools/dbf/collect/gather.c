// SPDX-License-Identifier: GPL-2.0-or-later
/* Finding the incidents that are not yet in the store, and saving them. */
#include "dbf/collect/steps.h"

#include <inttypes.h>
#include <time.h>
#include <unistd.h>

#include "dbf/collect/summary.h"
#include "dbf/control.h"
#include "dbf/saving.h"
#include "dbf/story.h"
#include "dbf/sysfs.h"

#define TAINT_DIE (1 << 7)
/* What follows an incident, such as a backtrace, gets this long to be logged. */
#define SETTLE_TIME DBF_SECOND
/* A devcoredump belongs to an incident that came at most this long before. */
#define SAME_FAILURE (15 * DBF_SECOND)
#define READ_TRIES 3

/* Returns whether it was new. */
static bool add_once(struct dbf_source *source, const struct summary *summary,
		     long beside)
{
	if (store_find(summary->key))
		return false;
	summary_attach(summary, source);
	store_add(source, summary->key, beside);
	return true;
}

/* What was read @in_part gets a key of its own, so that the whole can follow. */
static bool add_incidents(struct dbf_source *source, bool in_part)
{
	const struct dbf_incident_info *incident;
	bool any = false;

	for (size_t i = 0; (incident = dbf_incident_at(source, i)); i++) {
		struct summary summary = summary_of_incident(incident);

		if (incident->released || store_find(summary.key))
			continue;
		if (in_part) {
			summary.key--;
			summary.cause =
				xasprintf("%s (read in part)", summary.cause);
		}
		any |= add_once(source, &summary, 0);
	}
	return any;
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

/* A bad end is one incident, with all that led to it. Returns whether any was new. */
static bool add_ended(struct dbf_source *source)
{
	struct summary summary;

	sysfs_describe_ended(source);
	if (!ended_badly(&source->info))
		return add_incidents(source, false);
	summary = summary_of_source(source);
	return add_once(source, &summary, 0);
}

int gather_dump(void)
{
	struct dbf_source *source = cli_open();

	if (source->info.running)
		cli_usage("%s: it is the running system, so leave out --from",
			  source->info.name);
	store_lock(collection.store);
	add_ended(source);
	return cli_damage(source);
}

/* It is there all through a boot, so its damage is told only if it is new. */
static int gather_last_boot(void)
{
	struct dbf_options options = { .size = sizeof(options),
				       .previous = true };
	struct dbf_source *source = dbf_open(NULL, &options, &cli_err);

	if (!source)
		return cli_err.errnum == ENODEV ? 0 : cli_error(&cli_err);
	if (!add_ended(source) || !source->info.damaged)
		return 0;
	cli_warn(
		"the last boot's logs are damaged (`dbf list --previous` says how)");
	return EXIT_DAMAGED;
}

/* Read all of the running system. Returns NULL if it has nothing to be saved. */
static struct dbf_source *read_running(void)
{
	struct dbf_source *source = cli_try_open();
	const struct dbf_incident_info *last;
	int64_t age;

	cli_check(source || cli_err.errnum == ENODEV);
	if (!source || source->info.unsaved <= 0)
		return NULL;
	last = story_last_incident(source);
	if (!last || last->released)
		cli_die("cannot read the kernel's incidents (that takes CAP_SYSLOG)");
	age = cli_monotonic() - last->monotonic;
	if (age > 0 && age < SETTLE_TIME)
		nanosleep(&(struct timespec){ .tv_nsec = SETTLE_TIME - age },
			  NULL);
	for (size_t i = 0; i < source->nr_logs; i++)
		cli_check(!dbf_load_log(source, source->logs[i], &cli_err));
	return source;
}

static int gather_running(void)
{
	struct dbf_source *source = read_running();
	char *dir = sysfs_path(SYSFS_PARAMETERS), *number;

	for (int try = 1; source && source->info.damaged && try < READ_TRIES;
	     try++) {
		dbf_close(source);
		sleep(1);
		source = read_running();
	}
	if (!source)
		return 0;
	sysfs_describe(source);
	add_incidents(source, source->info.damaged);
	number = xasprintf("%" PRIu64, story_last_incident(source)->number);
	/* What could not be read, a release would lose. */
	if (source->info.damaged)
		return cli_fail(
			"the logs were read only in part, so the kernel keeps them for the next run (to give up the rest, write %s to %s/incidents_saved)",
			number, dir);
	return control_write(dir, "incidents_saved", number);
}

static const char *devcoredump;

/* Those of other drivers are left alone. */
static int gather_devcoredump(void)
{
	char *path = xasprintf("%s/data", devcoredump), *device;
	const struct dbf_incident_info *last;
	struct dbf_source *source;
	struct summary summary;
	long beside = 0;

	if (!saving_recognises(path))
		return 0;
	array_push(cli_from.paths, path);
	source = cli_open();
	last = story_last_incident(source);
	device = realpath(xasprintf("%s/failing_device", devcoredump), NULL);
	summary = summary_of_source(source);
	summary.cause = xasprintf("devcoredump of %s",
				  device ? dbf_base_name(device) : "a device");
	free(device);
	summary.key = summary.time = story_last_word(source);
	if (last && summary.time - last->time <= SAME_FAILURE) {
		beside = store_find(last->time);
		/* Its last entry may be the incident itself. */
		summary.key += summary.key == last->time;
	}
	sysfs_describe(source);
	add_once(source, &summary, beside);
	return cli_worse(control_write(devcoredump, "data", "1"),
			 cli_damage(source));
}

int gather_system(void)
{
	strings_t dumps = { 0 };
	int status;

	store_lock(collection.store);
	/* First, so that the incident of each is saved before it is. */
	file_list(&dumps, sysfs_path("class/devcoredump"), "devcd*");
	status = cli_step(gather_last_boot);
	status = cli_worse(status, cli_step(gather_running));
	for (size_t i = 0; i < dumps.count; i++) {
		devcoredump = dumps.at[i];
		status = cli_worse(status, cli_step(gather_devcoredump));
	}
	return status;
}
