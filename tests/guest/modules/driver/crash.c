// SPDX-License-Identifier: GPL-2.0
/* Ways for a driver to go wrong. */
#include <linux/bug.h>
#include <linux/completion.h>
#include <linux/kthread.h>
#include <linux/sched/task.h>

#include "command.h"

enum oops_kind {
	OOPS_NULL,
	OOPS_BUG,
	OOPS_WRITING
};

struct victim {
	struct completion started;
	enum oops_kind kind;
	debug_info_t *log;
};

/* NULL, hidden from the compiler; but on s390 that address can be read. */
static int *nowhere(void)
{
	int *pointer = IS_ENABLED(CONFIG_S390) ? (int *)-PAGE_SIZE : NULL;

	OPTIMIZER_HIDE_VAR(pointer);
	return pointer;
}

static int victim_thread(void *data)
{
	struct victim *victim = data;

	complete(&victim->started);
	switch (victim->kind) {
	case OOPS_NULL:
		WRITE_ONCE(*nowhere(), 1);
		break;
	case OOPS_BUG:
		BUG();
		break;
	case OOPS_WRITING:
		/* Dies with a slot claimed, when the data is copied. */
		debug_event(victim->log, 0, nowhere(), victim->log->buf_size);
		break;
	}
	return 0;
}

int do_oops(struct command *cmd)
{
	static const char *const kinds[] = { "null", "bug", "writing", NULL };
	static struct victim victim;
	struct task_struct *task;

	victim.kind = take_choice(cmd, kinds);
	if (victim.kind == OOPS_WRITING) {
		victim.log = take_log(cmd);
		cmd->bad |= !victim.log;
	}
	if (!well_formed(cmd))
		return -EINVAL;
	init_completion(&victim.started);
	task = kthread_create(victim_thread, &victim, "dbf_test_victim");
	if (IS_ERR(task))
		return PTR_ERR(task);

	get_task_struct(task);
	wake_up_process(task);
	wait_for_completion(&victim.started);
	kthread_stop(task);
	put_task_struct(task);
	return 0;
}

int do_warn(struct command *cmd)
{
	WARN(true, "dbf_test: warning on request\n");
	return 0;
}

int do_printk(struct command *cmd)
{
	pr_err("dbf_test: one");
	pr_cont(" in three");
	pr_cont(" \\ parts\n");
	pr_err("dbf_test: two\nlines\n");
	return 0;
}

int do_panic(struct command *cmd)
{
	panic("dbf_test: panic on request");
}
