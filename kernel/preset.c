// SPDX-License-Identifier: GPL-2.0
/* The parameter logs=, for the logs that exist and those to come. */

#include <linux/moduleparam.h>

#include "debugfs/debugfs.h"
#include "log/list.h"
#include "preset.h"
#include "register.h"

#define GRAMMAR \
	"GLOB:[LEVEL|-][:[PAGES]][+per_cpu][+keep_first][+incidents][+payload][,...]"
#define MAX_RULES_LENGTH 1023

/* Protects rules, and the copy that parsing cuts up. */
static DEFINE_MUTEX(rules_lock);
static char rules[MAX_RULES_LENGTH + 1];
static char copy[MAX_RULES_LENGTH + 1];

/* Takes the options off the end of a rule. Returns their fault, or NULL. */
static const char *take_options(char *last_field, struct dbf_preset *preset)
{
	const char *option;

	strsep(&last_field, "+");
	while ((option = strsep(&last_field, "+"))) {
		if (!strcmp(option, "per_cpu"))
			preset->flags |= DBF_LOG_PER_CPU;
		else if (!strcmp(option, "keep_first"))
			preset->flags |= DBF_LOG_KEEP_FIRST;
		else if (!strcmp(option, "incidents"))
			preset->flags |= DBF_LOG_INCIDENTS;
		else if (!strcmp(option, "payload"))
			preset->flags |= DBF_LOG_PAYLOAD;
		else
			return "an option is unknown";
	}
	return NULL;
}

static bool looks_like_level(const char *text)
{
	text += *text == '-';
	return !text[strspn(text, "0123456789")];
}

/*
 * Adds a rule to @preset if it matches @name. Returns its fault, or NULL. The
 * pattern may hold colons, so the rule is taken apart from its end.
 */
static const char *apply_rule(char *rule, const char *name,
			      struct dbf_preset *preset)
{
	char *level = strrchr(rule, ':'), *before;
	struct dbf_preset result = *preset;
	const char *pages = "", *fault;

	if (!level)
		return "a rule has no colon";
	*level++ = '\0';
	before = strrchr(rule, ':');
	if (!*level && !before)
		return "a rule sets nothing";
	fault = take_options(level, &result);
	if (fault)
		return fault;
	if (before && looks_like_level(before + 1)) {
		pages = level;
		*before = '\0';
		level = before + 1;
	}

	if (!*rule)
		return "a rule has no pattern";
	if (*level) {
		result.has_level = true;
		if (dbf_controls_parse_level(level, &result.level))
			return "a level is not 0 to 6 or -";
	}
	if (*pages) {
		result.has_pages = true;
		result.pages = dbf_controls_parse_number(pages, INT_MAX);
		if (result.pages < 0)
			return "pages is not a number";
	}
	if (dbf_glob_match(rule, name))
		*preset = result;
	return NULL;
}

/* Later rules override earlier ones. Returns the first fault, or NULL. */
static const char *apply_rules(const char *text, const char *name,
			       struct dbf_preset *preset)
{
	const char *fault = NULL;
	char *rest;

	if (strscpy(copy, text, sizeof(copy)) < 0)
		return "it is too long";
	rest = strim(copy);
	if (!*rest)
		return NULL;
	while (rest && !fault)
		fault = apply_rule(strsep(&rest, ","), name, preset);
	return fault;
}

struct dbf_preset dbf_preset_find(const char *name)
{
	struct dbf_preset preset = {};

	mutex_lock(&rules_lock);
	apply_rules(rules, name, &preset);
	mutex_unlock(&rules_lock);
	return preset;
}

void dbf_preset_hold_level(struct dbf_live_log *log,
			   const struct dbf_preset *preset)
{
	if (!preset->has_level)
		return;
	WRITE_ONCE(log->level_is_preset, true);
	dbf_log_set_level(log, preset->level);
}

static void apply_to_log(struct dbf_live_log *log, void *first_error)
{
	struct dbf_preset preset = dbf_preset_find(log->info.name);
	int err = 0, *result = first_error;

	if (dbf_log_has_flag(log, DBF_LOG_CLOSED | DBF_LOG_KERNEL))
		return;
	dbf_preset_hold_level(log, &preset);
	if ((preset.flags & DBF_LOG_KEEP_FIRST) && log->info.nr_areas > 1)
		dbf_log_set_flag(log, DBF_LOG_KEEP_FIRST, true);
	if ((preset.flags & DBF_LOG_INCIDENTS) && log->info.nr_areas > 1)
		dbf_log_set_flag(log, DBF_LOG_INCIDENTS, true);
	else if (preset.flags & DBF_LOG_INCIDENTS)
		pr_warn("%s: it has one area, so +incidents holds from its next registration\n",
			log->info.name);
	/* The flag stays when the rule has gone, and so may what was logged. */
	if (preset.flags & DBF_LOG_PAYLOAD)
		dbf_log_set_flag(log, DBF_LOG_PAYLOAD, true);
	WRITE_ONCE(log->takes_payload, preset.flags & DBF_LOG_PAYLOAD);
	if (preset.has_pages &&
	    preset.pages != READ_ONCE(log->info.pages_per_area))
		err = dbf_log_resize(log, preset.pages, true);
	if (!err && (preset.flags & DBF_LOG_PER_CPU))
		err = dbf_log_set_flag(log, DBF_LOG_PER_CPU, true);
	if (err == -ENOMEM)
		pr_err("%s: no memory for what logs= asks of it\n",
		       log->info.name);
	/* It is no fault that a log was unregistered meanwhile. */
	if (!*result && err != -EIO)
		*result = err;
}

/* A write replaces the rules, but a command line may give several lists. */
static const char *store_rules(const char *text)
{
	size_t kept = READ_ONCE(dbf_is_running) ? 0 : strlen(rules);

	strscpy(copy, text, sizeof(copy));
	text = strim(copy);
	if (kept && kept + strlen(",") + strlen(text) > MAX_RULES_LENGTH)
		return "it is too long";
	snprintf(rules + kept, sizeof(rules) - kept, "%s%s",
		 kept && *text ? "," : "", text);
	return NULL;
}

static int set_rules(const char *text, const struct kernel_param *param)
{
	struct dbf_preset unused = {};
	const char *fault;
	int err = 0;

	mutex_lock(&rules_lock);
	fault = apply_rules(text, "", &unused);
	if (!fault)
		fault = store_rules(text);
	mutex_unlock(&rules_lock);
	if (fault) {
		pr_err("logs= takes " GRAMMAR ", but %s\n", fault);
		return -EINVAL;
	}
	dbf_list_for_each(apply_to_log, &err);
	return err;
}

static int get_rules(char *buffer, const struct kernel_param *param)
{
	int length;

	mutex_lock(&rules_lock);
	length = scnprintf(buffer, PAGE_SIZE, "%s\n", rules);
	mutex_unlock(&rules_lock);
	return length;
}

static const struct kernel_param_ops rules_ops = {
	.set = set_rules,
	.get = get_rules,
};

module_param_cb(logs, &rules_ops, NULL, 0644);
MODULE_PARM_DESC(logs, "Levels and sizes of logs: " GRAMMAR);
