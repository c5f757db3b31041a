// SPDX-License-Identifier: GPL-2.0
/*
 * Numbered entries of level 1, at once or from a thread. The number N gives the
 * text "0000000N" (eight digits), the int N, or the message "number N".
 */
#include <linux/completion.h>
#include <linux/kthread.h>
#include <linux/sched.h>

#include "command.h"

#define BURST_LEVEL 1

enum burst_kind {
	BURST_TEXT,
	BURST_INT,
	BURST_SPRINTF
};

struct burst {
	debug_info_t *log;
	enum burst_kind kind;
	unsigned int next;
	unsigned int left;
	unsigned int written;
};

static struct {
	struct task_struct *task;
	struct completion finished;
	struct burst burst;
	unsigned int per_tick;
} writer;

static noinline bool log_number(const struct burst *burst)
{
	char text[16];

	switch (burst->kind) {
	case BURST_TEXT:
		snprintf(text, sizeof(text), "%08u", burst->next);
		return debug_text_event(burst->log, BURST_LEVEL, text);
	case BURST_INT:
		return debug_int_event(burst->log, BURST_LEVEL, burst->next);
	default:
		return debug_sprintf_event(burst->log, BURST_LEVEL,
					   "number %u\n", burst->next);
	}
}

static void log_numbers(struct burst *burst, unsigned int at_most)
{
	for (; at_most && burst->left; at_most--, burst->left--) {
		burst->written += log_number(burst);
		if (++burst->next % 256 == 0)
			cond_resched();
	}
}

static void take_burst(struct command *cmd, struct burst *burst)
{
	static const char *const kinds[] = { "text", "int", "sprintf", NULL };

	burst->log = take_log(cmd);
	burst->kind = take_choice(cmd, kinds);
	burst->next = take_number(cmd);
	burst->left = take_number(cmd);
	burst->written = 0;
}

int do_burst(struct command *cmd)
{
	struct burst burst;

	take_burst(cmd, &burst);
	if (!well_formed(cmd))
		return -EINVAL;
	log_numbers(&burst, UINT_MAX);
	reply("%u\n", burst.written);
	return 0;
}

static int writer_thread(void *unused)
{
	while (writer.burst.left && !kthread_should_stop()) {
		log_numbers(&writer.burst, writer.per_tick);
		schedule_timeout_idle(1);
	}
	complete(&writer.finished);
	while (!kthread_should_stop())
		schedule_timeout_idle(HZ / 10);
	return 0;
}

/* Logs PER_TICK entries, sleeps a timer tick, and so on. COUNT -1 is no end. */
int do_writer(struct command *cmd)
{
	struct task_struct *task;

	if (writer.task)
		return -EBUSY;
	take_burst(cmd, &writer.burst);
	writer.per_tick = take_number(cmd);
	if (!well_formed(cmd) || !writer.per_tick)
		return -EINVAL;
	init_completion(&writer.finished);
	task = kthread_run(writer_thread, NULL, "dbf_test_writer");
	if (IS_ERR(task))
		return PTR_ERR(task);
	writer.task = task;
	return 0;
}

void stop_writer(void)
{
	if (writer.task)
		kthread_stop(writer.task);
	writer.task = NULL;
}

void stop_writer_of(debug_info_t *log)
{
	if (writer.burst.log == log)
		stop_writer();
}

int do_writer_stop(struct command *cmd)
{
	stop_writer();
	reply("%u\n", writer.burst.written);
	return 0;
}

int do_writer_wait(struct command *cmd)
{
	if (writer.task && wait_for_completion_killable(&writer.finished))
		return -EINTR;
	return do_writer_stop(cmd);
}
