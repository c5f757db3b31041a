// SPDX-License-Identifier: GPL-2.0
/* dbf_device_failed(): all that is done when a driver reports a failure. */

#include <linux/device.h>

#include "base/chore.h"
#include "crash/incident.h"
#include "failure.h"
#include "log/list.h"

/* In this time, a device gets one devcoredump and so many messages. */
#define INTERVAL (10 * HZ)
#define BURST 10

/* The devices that have failed lately. Any more share one limit, and get no dump. */
static struct failure {
	unsigned long since; /* whoever changes this takes the place */
	const void *key; /* the device, which may be gone */
	atomic_t count;
	struct device *to_dump; /* with a reference */
	char module[MODULE_NAME_LEN];
} failures[32];

static DEFINE_MUTEX(dump_lock);

static void dump_device(struct failure *failure)
{
	struct device *dev;

	mutex_lock(&dump_lock);
	/* Pairs with the release in dbf_fail_device(). */
	dev = smp_load_acquire(&failure->to_dump);
	if (dev) {
		if (dbf_attach_coredump(dev, failure->module) == -ENOMEM)
			pr_warn("%s: no memory for its devcoredump\n",
				dev_name(dev));
		/* The name has been used before the place is free. */
		smp_store_release(&failure->to_dump, NULL);
	}
	mutex_unlock(&dump_lock);
	/* Its release may unregister a log, which takes the lock. */
	put_device(dev);
}

/* Takes no lock unless there is a dump to make or wait for. */
void dbf_failure_flush(void)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(failures); i++)
		if (READ_ONCE(failures[i].to_dump))
			dump_device(&failures[i]);
}

static void dump_devices(struct work_struct *work)
{
	dbf_failure_flush();
}

static DEFINE_DBF_CHORE(dumping, dump_devices);

void dbf_failure_exit(void)
{
	dbf_chore_cancel(&dumping);
	dbf_failure_flush();
}

static bool is_recent(unsigned long since)
{
	return since && jiffies - since < INTERVAL;
}

static struct failure *find_place(const struct device *dev)
{
	struct failure *failure, *end = failures + ARRAY_SIZE(failures);

	for (failure = failures; failure < end; failure++)
		if (READ_ONCE(failure->key) == dev &&
		    is_recent(READ_ONCE(failure->since)))
			return failure;
	for (failure = failures; failure < end; failure++) {
		unsigned long since = READ_ONCE(failure->since);

		if (is_recent(since) || READ_ONCE(failure->to_dump) ||
		    cmpxchg(&failure->since, since, jiffies ?: -1UL) != since)
			continue;
		atomic_set(&failure->count, 0);
		/* Whoever finds the device here counts from 0. */
		smp_store_release(&failure->key, dev);
		return failure;
	}
	return NULL;
}

static void record(struct device *dev, struct va_format *message,
		   unsigned long ip, bool is_news)
{
	char cause[DBF_STRING_MAX + 1];
	size_t start, end;
	struct dbf_live_log *log;
	u32 incident;

	start = dev ? scnprintf(cause, sizeof(cause) / 2,
				"%s %s: ", dev_driver_string(dev),
				dev_name(dev)) :
		      0;
	end = start +
	      scnprintf(cause + start, sizeof(cause) - start, "%pV", message);

	preempt_disable();
	/* First, so that the exceptions join it and move no log before its own. */
	incident =
		dbf_incident_begin(is_news ? DBF_IF_SAVED : DBF_AFTER_HOLDOFF);
	dbf_list_for_each_driver_log(log)
		if (dev && READ_ONCE(log->device) == dev)
			dbf_log_say(log, DBF_ERROR_LEVEL, DBF_SLOT_EXCEPTION,
				    ip, cause + start, end - start);
	dbf_incident_end(incident, "device", cause);
	preempt_enable();
}

/* A devcoredump holds its device, and may outlast the module that has to release it. */
static bool is_released_by(const struct device *dev, const struct module *owner)
{
	void *release = dev->release;

	if (!release && dev->type)
		release = dev->type->release;
	if (!release && dev->class)
		release = dev->class->dev_release;
	return owner && within_module((unsigned long)release, owner);
}

void dbf_fail_device(struct device *dev, struct module *owner,
		     const char *module, const char *fmt, ...)
{
	struct failure *failure = dev ? find_place(dev) : NULL;
	unsigned int count = failure ? atomic_inc_return(&failure->count) : 0;
	va_list args;
	struct va_format message = { fmt, &args };

	/* The logs first, since printk can take long, or never return. */
	va_start(args, fmt);
	record(dev, &message, _RET_IP_, count == 1);
	if (!failure)
		dev_err_ratelimited(dev, "%pV", &message);
	else if (count <= BURST)
		dev_err(dev, "%pV", &message);
	else if (count == BURST + 1)
		dev_err(dev, "more failures are in its logs only\n");
	va_end(args);

	if (count == 1 && IS_ENABLED(CONFIG_DEV_COREDUMP) &&
	    !is_released_by(dev, owner)) {
		strscpy(failure->module, module, sizeof(failure->module));
		/* The name comes before the device. */
		smp_store_release(&failure->to_dump, get_device(dev));
		dbf_chore_request(&dumping);
	}
}
EXPORT_SYMBOL_GPL(dbf_fail_device);
