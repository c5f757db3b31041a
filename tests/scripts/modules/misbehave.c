// SPDX-License-Identifier: GPL-2.0
/* Makes the mistake named by how=, to show that the runner catches it. */
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/slab.h>

static char *how = "";
module_param(how, charp, 0);

static DEFINE_MUTEX(first);
static DEFINE_MUTEX(second);

static void nest(struct mutex *outer, struct mutex *inner)
{
	mutex_lock(outer);
	mutex_lock(inner);
	mutex_unlock(inner);
	mutex_unlock(outer);
}

static void read_after_free(void)
{
	int *freed = kzalloc(sizeof(*freed), GFP_KERNEL);
	int *alias = freed;

	OPTIMIZER_HIDE_VAR(alias);
	kfree(freed);
	READ_ONCE(*alias);
}

static void shift_too_far(void)
{
	int bits = 40;

	OPTIMIZER_HIDE_VAR(bits);
	pr_info("%d\n", 1 << bits);
}

static int __init misbehave_init(void)
{
	WARN_ON(!strcmp(how, "warn"));
	BUG_ON(!strcmp(how, "bug"));
	if (!strcmp(how, "deadlock")) {
		nest(&first, &second);
		nest(&second, &first);
	} else if (!strcmp(how, "sleep")) {
		preempt_disable();
		might_sleep();
		preempt_enable();
	} else if (!strcmp(how, "free")) {
		read_after_free();
	} else if (!strcmp(how, "shift")) {
		shift_too_far();
	}
	/* Leave at once, so that the next mistake can be loaded. */
	return -ECANCELED;
}
module_init(misbehave_init);

MODULE_DESCRIPTION("Mistakes for the guest runner to catch");
MODULE_LICENSE("GPL");
