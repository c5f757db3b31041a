// SPDX-License-Identifier: GPL-2.0
/* Which of the kernel's messages make an incident, and the parameters for that. */

#include <linux/ctype.h>
#include <linux/moduleparam.h>

#include "base/quiesce.h"
#include "crash/incident.h"
#include "crash/trigger.h"

#define MAX_LIST 255

/* Texts, each with a NUL behind it; an empty one ends them. */
struct patterns {
	const char *texts;
	size_t size; /* without the empty one */
	/* Writers may still look at one while the other is filled. */
	char lists[2][MAX_LIST + 2];
};

static int incident_level = LOGLEVEL_ERR;
static bool incident_warn = true;
static struct patterns to_match = { "" }, to_ignore = { "" };

/* On arm64 and others, each bad access leaves oops_in_progress higher for good. */
static int left_over;

void dbf_trigger_end_crash(void)
{
	WRITE_ONCE(left_over, READ_ONCE(oops_in_progress));
}

bool dbf_trigger_in_crash(void)
{
	int old = READ_ONCE(left_over), depth = READ_ONCE(oops_in_progress);

	/* Another CPU was in an oops when this was noted. */
	if (unlikely(depth < old))
		cmpxchg(&left_over, old, depth);
	return depth > old;
}

static bool matches(const struct patterns *patterns, const char *text)
{
	const char *pattern = READ_ONCE(patterns->texts);

	for (; *pattern; pattern += strlen(pattern) + 1)
		if (strstr(text, pattern))
			return true;
	return false;
}

/* powerpc has capitals where x86 has none. */
static bool starts_like(const char *text, const char *start)
{
	return !strncasecmp(text, start, strlen(start));
}

/* Whether this is the first line of an oops that has one before "Oops:". */
bool dbf_trigger_is_oops(const char *text)
{
	if (*text == 'B')
		return starts_like(text, "BUG: kernel NULL pointer") ||
		       starts_like(text, "BUG: unable to handle");
	return (*text == 'U' &&
		str_has_prefix(text, "Unable to handle kernel")) ||
	       (*text == 'k' && str_has_prefix(text, "kernel BUG at"));
}

/* This line of a WARN() names its place, unlike "cut here". */
static bool is_warning(const char *text)
{
	return *text == 'W' && str_has_prefix(text, "WARNING: ") &&
	       strstr(text, " at ");
}

void dbf_trigger_hear(int level, const char *text)
{
	const char *kind;

	if (dbf_trigger_is_oops(text)) {
		dbf_incident_end(dbf_incident_begin(DBF_URGENT), "oops", text);
		return;
	}
	/* An orderly shutdown ends in a line of the gravest level. */
	if (level == LOGLEVEL_EMERG && str_has_prefix(text, "reboot: "))
		return;
	/* powerpc says this just before an oops or warning, which is the incident. */
	if (level == LOGLEVEL_CRIT && strstr(text, " - exploit attempt?"))
		return;
	if (READ_ONCE(incident_warn) && is_warning(text))
		kind = "warning";
	else if (level <= READ_ONCE(incident_level))
		kind = "error";
	else if (matches(&to_match, text))
		kind = "match";
	else
		return;
	/* A crash is no more than one incident, which its notifier sees to. */
	if (!dbf_trigger_in_crash() && !str_has_prefix(text, pr_fmt("")) &&
	    !matches(&to_ignore, text))
		dbf_incident_end(dbf_incident_begin(DBF_IF_LOGGED), kind, text);
}

static int set_level(const char *text, const struct kernel_param *param)
{
	int level;

	if (kstrtoint(text, 10, &level) || level < -1 ||
	    level > LOGLEVEL_DEBUG) {
		pr_err("incident_level= takes 0 to 7, or -1 for none\n");
		return -EINVAL;
	}
	WRITE_ONCE(incident_level, level);
	return 0;
}

static const struct kernel_param_ops level_ops = {
	.set = set_level,
	.get = param_get_int,
};

/* Adds the texts of @text to a list of *@size bytes. Returns their fault, or NULL. */
static const char *split(char *list, size_t *size, const char *text)
{
	size_t length = strlen(text), i;

	length -= length && text[length - 1] == '\n';
	list += *size;
	if (length && *size + length > MAX_LIST)
		return "they are over " __stringify(MAX_LIST) " bytes in all";
	for (i = 0; i < length; i++) {
		if (isascii(text[i]) && iscntrl(text[i]))
			return "one has a control character";
		if (text[i] == ',' && (!i || !list[i - 1] || i == length - 1))
			return "one is empty";
		list[i] = text[i] == ',' ? '\0' : text[i];
	}
	*size += length + !!length;
	memset(list + length, 0, 1 + !!length);
	return NULL;
}

/* The kernel calls this under its lock for parameters. */
static int set_patterns(const char *text, const struct kernel_param *param)
{
	struct patterns *patterns = param->arg;
	char *list = patterns->lists[patterns->texts == patterns->lists[0]];
	/* A write replaces the texts, but a command line may give several lists. */
	size_t size = dbf_incident_is_running() ? 0 : patterns->size;
	const char *fault =
		split(memcpy(list, patterns->texts, size), &size, text);

	if (fault) {
		pr_err("%s= takes TEXT[,TEXT...], but %s\n", param->name,
		       fault);
		return -EINVAL;
	}
	patterns->size = size;
	/* The texts come before the pointer to them. */
	smp_store_release(&patterns->texts, list);
	if (dbf_incident_is_running())
		dbf_quiesce();
	return 0;
}

static int get_patterns(char *buffer, const struct kernel_param *param)
{
	const char *pattern = ((struct patterns *)param->arg)->texts;
	int length = 0;

	for (; *pattern; pattern += strlen(pattern) + 1)
		length += sprintf(buffer + length, "%s%s", length ? "," : "",
				  pattern);
	return length + sprintf(buffer + length, "\n");
}

static const struct kernel_param_ops patterns_ops = {
	.set = set_patterns,
	.get = get_patterns,
};

module_param_cb(incident_level, &level_ops, &incident_level, 0644);
MODULE_PARM_DESC(incident_level,
		 "Messages of this level or graver are incidents; -1 for none");
module_param(incident_warn, bool, 0644);
MODULE_PARM_DESC(incident_warn, "A WARN() is an incident");
module_param_cb(incident_match, &patterns_ops, &to_match, 0644);
MODULE_PARM_DESC(incident_match,
		 "Messages with one of TEXT[,TEXT...] are incidents");
module_param_cb(incident_ignore, &patterns_ops, &to_ignore, 0644);
MODULE_PARM_DESC(incident_ignore,
		 "Messages with one of TEXT[,TEXT...] are no incidents");
