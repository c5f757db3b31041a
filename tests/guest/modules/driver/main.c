// SPDX-License-Identifier: GPL-2.0
/*
 * dbf_test: a driver that does what a shell tells it to.
 *
 * Write one command to /proc/dbf_test, then read the reply from there. A wrong
 * command fails the write with EINVAL. LOG is a handle given to "register", or
 * NULL. Words and text may hold \xHH and \n. The commands are listed below.
 */
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/proc_fs.h>
#include <linux/slab.h>
#include <linux/string_helpers.h>
#include <linux/vmalloc.h>

#include "command.h"

#define COMMAND_MAX 16384
#define REPLY_MAX (256 * 1024)

static DEFINE_MUTEX(command_lock);
static char *reply_text;
static size_t reply_length;

void reply(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	reply_length += vscnprintf(reply_text + reply_length,
				   REPLY_MAX - reply_length, format, args);
	va_end(args);
}

static char *unescape(char *text)
{
	string_unescape_inplace(text, UNESCAPE_HEX | UNESCAPE_SPACE);
	return text;
}

char *take_word(struct command *cmd)
{
	if (has_more(cmd))
		return unescape(strsep(&cmd->rest, " "));
	cmd->bad = true;
	return "";
}

char *take_rest(struct command *cmd)
{
	return has_more(cmd) ? unescape(strsep(&cmd->rest, "")) : "";
}

long long take_number(struct command *cmd)
{
	long long number = 0;

	if (kstrtoll(take_word(cmd), 0, &number))
		cmd->bad = true;
	return number;
}

/* @choices ends with NULL. */
int take_choice(struct command *cmd, const char *const *choices)
{
	int choice = match_string(choices, -1, take_word(cmd));

	if (choice < 0)
		cmd->bad = true;
	return max(choice, 0);
}

static int do_stop_all(struct command *cmd)
{
	debug_stop_all();
	return 0;
}

static int do_set_critical(struct command *cmd)
{
	debug_set_critical();
	return 0;
}

static int do_constants(struct command *cmd)
{
	reply("%d %d %d %d %d %d %d\n", DEBUG_MAX_LEVEL, DEBUG_DEFAULT_LEVEL,
	      DEBUG_OFF_LEVEL, DEBUG_FLUSH_ALL, DEBUG_MAX_VIEWS,
	      DEBUG_MAX_NAME_LEN, DEBUG_MAX_PROCF_LEN);
	return 0;
}

static int do_reset(struct command *cmd)
{
	stop_writer();
	do_unplug(cmd);
	unregister_all_logs();
	return do_disperse(cmd);
}

static const struct {
	const char *name;
	int (*run)(struct command *cmd);
} commands[] = {
	/* LOG[=NAME] PAGES AREAS BUF_SIZE [VIEW...]: "ok" or "NULL" */
	{ "register", do_register },
	/* LOG[=NAME] PAGES AREAS BUF_SIZE MODE UID GID: the same */
	{ "register_mode", do_register_mode },
	/* LOG[=NAME] PAGES AREAS BUF_SIZE FLAGS FIELDS [VIEW]: see fields.c */
	{ "create", do_create },
	/* LOG: one sample record of each kind */
	{ "records", do_records },
	/* ID ok|fail|defer|break: adds a device, whose logs are @io and @msg */
	{ "plug", do_plug },
	{ "unplug", do_unplug },
	/* The call's result */
	{ "coredump", do_coredump },
	/* COUNT: dbf_device_failed() so often, with interrupts off */
	{ "fail", do_fail },
	{ "fail_and_go", do_fail_and_go },
	/* LOG: dbf_dev_err(); how often it evaluated its argument */
	{ "error", do_error },
	/* LOG COUNT: rate-limited messages */
	{ "chatter", do_chatter },
	/* LOG VIEW: the call's result */
	{ "dump_size", do_dump_size },
	/* LOG */
	{ "unregister", do_unregister },
	/* LOG: forgets the handle, as a careless driver does */
	{ "abandon", do_abandon },
	/* Stops the writer and unregisters every log. */
	{ "reset", do_reset },
	/* LOG: name, level, pages, areas and buf_size, as a driver sees them */
	{ "info", do_info },
	/* LOG LEVEL */
	{ "level", do_level },
	/* LOG LEVEL: 1 or 0 */
	{ "enabled", do_enabled },
	/* LOG VIEW: the call's result; views.c has the views */
	{ "view", do_view },
	{ "unview", do_unview },
	/* LOG VIEW SIZE forward|reverse: the call's result, then the text */
	{ "dump", do_dump },
	/* LOG LEVEL KIND ARGUMENT: 1 if written, or 0; see calls.c */
	{ "event", do_event },
	{ "exception", do_exception },
	/* LOG GROUP: the text to expect; see messages.c */
	{ "message", do_message },
	/* LOG text|int|sprintf FIRST COUNT: how many were written */
	{ "burst", do_burst },
	/* LOG text|int|sprintf FIRST COUNT PER_TICK: a burst in the background */
	{ "writer", do_writer },
	/* Let the writer finish, or end it now: how many were written */
	{ "writer_wait", do_writer_wait },
	{ "writer_stop", do_writer_stop },
	/* COUNT: registers so many logs, crowd00000 and on; see crowd.c */
	{ "crowd", do_crowd },
	{ "disperse", do_disperse },
	{ "stop_all", do_stop_all },
	/* LOG: sets level 6, logs and stops all; 1 if that was in a hardirq */
	{ "trouble", do_trouble },
	{ "set_critical", do_set_critical },
	{ "constants", do_constants },
	/* null, bug, or "writing LOG": in a thread, which dies */
	{ "oops", do_oops },
	{ "warn", do_warn },
	/* Kernel messages: one in three parts, and one of two lines */
	{ "printk", do_printk },
	{ "panic", do_panic },
};

static int run_command(char *line)
{
	struct command cmd = { .rest = line };
	const char *name = take_word(&cmd);
	size_t i;

	reply_length = 0;
	for (i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(name, commands[i].name))
			return commands[i].run(&cmd);
	return -EINVAL;
}

static ssize_t command_write(struct file *file, const char __user *user,
			     size_t length, loff_t *offset)
{
	char *line;
	int err;

	if (length > COMMAND_MAX)
		return -E2BIG;
	line = memdup_user_nul(user, length);
	if (IS_ERR(line))
		return PTR_ERR(line);
	*strchrnul(line, '\n') = '\0';

	mutex_lock(&command_lock);
	err = run_command(line);
	mutex_unlock(&command_lock);
	kfree(line);
	return err ?: length;
}

static ssize_t reply_read(struct file *file, char __user *user, size_t length,
			  loff_t *offset)
{
	ssize_t done;

	mutex_lock(&command_lock);
	done = simple_read_from_buffer(user, length, offset, reply_text,
				       reply_length);
	mutex_unlock(&command_lock);
	return done;
}

static const struct proc_ops command_ops = {
	.proc_read = reply_read,
	.proc_write = command_write,
	.proc_lseek = default_llseek,
};

static int __init dbf_test_init(void)
{
	reply_text = vmalloc(REPLY_MAX);
	if (!reply_text)
		return -ENOMEM;
	if (!proc_create("dbf_test", 0600, NULL, &command_ops)) {
		vfree(reply_text);
		return -ENOMEM;
	}
	return 0;
}
module_init(dbf_test_init);

static void __exit dbf_test_exit(void)
{
	remove_proc_entry("dbf_test", NULL);
	do_reset(NULL);
	vfree(reply_text);
}
module_exit(dbf_test_exit);

MODULE_DESCRIPTION("Calls the dbf API on behalf of a test");
MODULE_LICENSE("GPL");
