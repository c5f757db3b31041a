// SPDX-License-Identifier: GPL-2.0
/* Views with unsized callbacks, and the commands that take a view. */
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "command.h"

static int describe_log(debug_info_t *id, struct debug_view *view, char *out)
{
	return sprintf(out, "%s of %s: %s\n", view->name, id->name,
		       (const char *)view->private_data);
}

static int short_header(debug_info_t *id, struct debug_view *view, int area,
			debug_entry_t *entry, char *out)
{
	return sprintf(out, "<%d %d %d>", area, (int)entry->level,
		       (int)entry->exception);
}

/* Builds the line of the default header from the fields, then adds the int. */
static int fields_header(debug_info_t *id, struct debug_view *view, int area,
			 debug_entry_t *entry, char *out)
{
	u64 seconds = entry->clock;
	u32 microseconds = do_div(seconds, USEC_PER_SEC);

	return sprintf(out, "%02d %011llu:%06u %d %c %04d %0*lx  value=%d\n",
		       area, seconds, microseconds, (int)entry->level,
		       entry->exception ? '*' : '-', (int)entry->cpu,
		       (int)sizeof(long) * 2, (unsigned long)entry->caller,
		       *(int *)DEBUG_DATA(entry));
}

static int format_int(debug_info_t *id, struct debug_view *view, char *out,
		      const char *in)
{
	return sprintf(out, "value=%d\n", *(const int *)in);
}

static int format_string(debug_info_t *id, struct debug_view *view, char *out,
			 const char *in)
{
	return sprintf(out, "in_buf=%s", in);
}

static int format_and_log(debug_info_t *id, struct debug_view *view, char *out,
			  const char *in)
{
	debug_int_event(id, 1, *(const int *)in + 100);
	return format_int(id, view, out, in);
}

static int format_nothing(debug_info_t *id, struct debug_view *view, char *out,
			  const char *in)
{
	return -EIO;
}

/* Fills all 64 KiB, and ends with whether an overrun would fault. */
static int fill_buffer(debug_info_t *id, struct debug_view *view, char *out)
{
	char beyond;
	bool guarded = copy_from_kernel_nofault(&beyond, out + SZ_64K, 1);

	memset(out, '.', SZ_64K);
	memcpy(out + SZ_64K - 9, guarded ? "\nguarded\n" : "\nexposed\n", 9);
	return SZ_64K;
}

/* Logs what is written to the file, as text of level 1; refuses a "!". */
static int log_input(debug_info_t *id, struct debug_view *view,
		     struct file *file, const char __user *user, size_t length,
		     loff_t *offset)
{
	char text[32] = "";

	length = min(length, sizeof(text) - 1);
	if (copy_from_user(text, user, length))
		return -EFAULT;
	if (text[0] == '!')
		return -ERANGE;
	debug_text_event(id, 1, strim(text));
	*offset += length;
	return length;
}

/* Drivers initialise views by position, so these do too. */
static struct debug_view views[] = {
	{ "value", NULL, debug_dflt_header_fn, format_int, NULL, NULL },
	{ "text", NULL, debug_dflt_header_fn, debug_sprintf_format_fn, NULL,
	  NULL },
	{ "all", describe_log, short_header, format_int, log_input, "private" },
	{ "prolog", describe_log, NULL, NULL, NULL, "alone" },
	{ "header", NULL, short_header, NULL, NULL, NULL },
	{ "format", NULL, NULL, format_int, NULL, NULL },
	{ "input", NULL, NULL, NULL, log_input, NULL },
	{ "none", NULL, NULL, NULL, NULL, NULL },
	{ "fields", NULL, fields_header, NULL, NULL, NULL },
	{ "in_buf", NULL, NULL, format_string, NULL, NULL },
	{ "logging", NULL, NULL, format_and_log, NULL, NULL },
	{ "failing", NULL, NULL, format_nothing, NULL, NULL },
	{ "filling", fill_buffer, NULL, NULL, NULL, NULL },
	{ "level", describe_log, NULL, NULL, NULL, "a control's name" },
};

struct debug_view *take_view(struct command *cmd)
{
	const char *name = take_word(cmd);
	size_t i;

	if (!strcmp(name, "hex_ascii"))
		return &debug_hex_ascii_view;
	if (!strcmp(name, "sprintf"))
		return &debug_sprintf_view;
	for (i = 0; i < ARRAY_SIZE(views); i++)
		if (!strcmp(name, views[i].name))
			return &views[i];
	if (strcmp(name, "NULL"))
		cmd->bad = true;
	return NULL;
}

static int change_view(struct command *cmd, bool add)
{
	debug_info_t *log = take_log(cmd);
	struct debug_view *view = take_view(cmd);

	if (!well_formed(cmd))
		return -EINVAL;
	reply("%d\n", add ? debug_register_view(log, view) :
			    debug_unregister_view(log, view));
	return 0;
}

int do_view(struct command *cmd)
{
	return change_view(cmd, true);
}

int do_unview(struct command *cmd)
{
	return change_view(cmd, false);
}

int do_dump_size(struct command *cmd)
{
	debug_info_t *log = take_log(cmd);
	struct debug_view *view = take_view(cmd);

	if (!well_formed(cmd))
		return -EINVAL;
	reply("%zd\n", dbf_dump_size(log, view));
	return 0;
}

int do_dump(struct command *cmd)
{
	static const char *const orders[] = { "forward", "reverse", NULL };
	debug_info_t *log = take_log(cmd);
	struct debug_view *view = take_view(cmd);
	size_t size = take_number(cmd);
	bool reverse = take_choice(cmd, orders);
	ssize_t length;
	char *text;

	if (!well_formed(cmd) || size > SZ_16K)
		return -EINVAL;
	/* The byte after the buffer shows an overrun also without KASAN. */
	text = kmalloc(size + 1, GFP_KERNEL);
	if (!text)
		return -ENOMEM;
	memset(text, '#', size + 1);
	length = debug_dump(log, view, text, size, reverse);
	if (text[size] != '#')
		reply("overrun\n");
	reply("%zd\n", length);
	if (length > 0)
		reply("%.*s", (int)size, text);
	kfree(text);
	return 0;
}
