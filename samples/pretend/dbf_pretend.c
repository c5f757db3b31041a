// SPDX-License-Identifier: GPL-2.0
/*
 * A driver for a disk that does not exist, with a bug that its log explains.
 *
 *   echo 5 > /sys/module/dbf_pretend/parameters/requests   runs five requests
 *   echo 1 > /sys/module/dbf_pretend/parameters/unplug     OOPSES THE KERNEL
 *
 * The oops says only that an interrupt handler followed a NULL pointer. The log
 * says why: the queue was freed while a request was still in flight.
 */

#include <linux/dbf.h>
#include <linux/module.h>
#include <linux/slab.h>

#define QUEUE_DEPTH 8
#define MAX_REQUESTS 1000000
/* Every so many requests, the device is busy at the first try. */
#define BUSY_INTERVAL 4

enum {
	LOG_ERROR = 1,
	LOG_NOTICE = 2,
	LOG_INFO = 3,
	LOG_DETAIL = 6
};

/* What the device reports with an interrupt. */
struct completion_entry {
	__be32 tag;
	char status[4];
};

struct queue {
	unsigned int in_flight;
};

/* The lock of the module's parameters serialises all that uses these. */
static debug_info_t *log, *irq_log;
static struct queue *queue;
static unsigned int last_tag;

static noinline void pretend_submit(unsigned int tag)
{
	queue->in_flight++;
	debug_sprintf_event(log, LOG_DETAIL, "submit tag %u: read sector %u\n",
			    tag, tag * 8);
}

static noinline void pretend_interrupt(unsigned int tag, const char *status)
{
	struct completion_entry entry = { .tag = cpu_to_be32(tag) };
	struct queue *completed = READ_ONCE(queue);

	memcpy(entry.status, status, sizeof(entry.status));
	debug_event(irq_log, LOG_INFO, &entry, sizeof(entry));
	debug_sprintf_event(log, completed ? LOG_DETAIL : LOG_ERROR,
			    "interrupt for tag %u, status %s, queue %s\n", tag,
			    status, completed ? "present" : "missing");
	/* The bug: after an unplug, there is no queue. */
	WRITE_ONCE(completed->in_flight, completed->in_flight - 1);
}

static noinline void pretend_request(void)
{
	unsigned int tag = ++last_tag;

	pretend_submit(tag);
	if (tag % BUSY_INTERVAL == 0) {
		pretend_interrupt(tag, "BUSY");
		debug_sprintf_event(log, LOG_NOTICE,
				    "tag %u: device busy, retrying\n", tag);
		pretend_submit(tag);
	}
	pretend_interrupt(tag, "GOOD");
}

static noinline void pretend_unplug(void)
{
	unsigned int tag = ++last_tag;

	pretend_submit(tag);
	debug_sprintf_exception(log, LOG_ERROR, "link down, rc=%d\n", -ENODEV);
	debug_sprintf_event(log, LOG_NOTICE,
			    "freeing the queue with %u request in flight\n",
			    queue->in_flight);
	kfree(queue);
	WRITE_ONCE(queue, NULL);
	pretend_interrupt(tag, "GONE");
}

static int set_requests(const char *text, const struct kernel_param *param)
{
	unsigned int count, i;

	if (kstrtouint(text, 0, &count) || count > MAX_REQUESTS)
		return -EINVAL;
	if (!queue)
		return -ENODEV;
	for (i = 0; i < count; i++) {
		pretend_request();
		cond_resched();
	}
	debug_sprintf_event(log, LOG_INFO, "%u requests done\n", count);
	return 0;
}

static int set_unplug(const char *text, const struct kernel_param *param)
{
	bool unplug;

	if (kstrtobool(text, &unplug))
		return -EINVAL;
	if (!queue)
		return -ENODEV;
	if (unplug)
		pretend_unplug();
	return 0;
}

static const struct kernel_param_ops requests_ops = { .set = set_requests };
static const struct kernel_param_ops unplug_ops = { .set = set_unplug };

module_param_cb(requests, &requests_ops, NULL, 0200);
MODULE_PARM_DESC(requests, "Write a number to run that many requests");
module_param_cb(unplug, &unplug_ops, NULL, 0200);
MODULE_PARM_DESC(unplug, "Write 1 to lose the device, and oops");

static int __init pretend_init(void)
{
	struct queue *new_queue = kzalloc(sizeof(*new_queue), GFP_KERNEL);

	if (!new_queue)
		return -ENOMEM;

	/* The driver works without its logs too: every call accepts NULL. */
	log = debug_register("pretend", 1, 4, 4 * sizeof(long));
	debug_register_view(log, &debug_sprintf_view);
	irq_log = debug_register("pretend_irq", 1, 1,
				 sizeof(struct completion_entry));
	debug_register_view(irq_log, &debug_hex_ascii_view);

	debug_sprintf_event(log, LOG_INFO, "found %s, queue depth %d\n",
			    "disk pd0", QUEUE_DEPTH);
	debug_sprintf_event(log, LOG_INFO, "link up\n");

	kernel_param_lock(THIS_MODULE);
	queue = new_queue;
	kernel_param_unlock(THIS_MODULE);
	return 0;
}

static void __exit pretend_exit(void)
{
	kernel_param_lock(THIS_MODULE);
	kfree(queue);
	queue = NULL;
	kernel_param_unlock(THIS_MODULE);

	debug_unregister(irq_log);
	debug_unregister(log);
}

module_init(pretend_init);
module_exit(pretend_exit);

MODULE_DESCRIPTION("dbf sample: a pretend disk whose log ends in an oops");
MODULE_LICENSE("GPL");
