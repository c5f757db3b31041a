// SPDX-License-Identifier: GPL-2.0
/* The parameter logs=GLOB:[LEVEL|-][:PAGES][,...]. */

#include <linux/moduleparam.h>

#include "debugfs/debugfs.h"
#include "preset.h"

#define MAX_RULES_LENGTH 1023

/* Protects rules, and the copy that parsing cuts up. */
static DEFINE_MUTEX(rules_lock);
static char rules[MAX_RULES_LENGTH + 1];
static char copy[MAX_RULES_LENGTH + 1];

/* Adds a rule to @preset if it matches @name. Returns its fault, or NULL. */
static const char *apply_rule(char *rule, const char *name,
			      struct dbf_preset *preset)
{
	const char *glob = strsep(&rule, ":");
	const char *level = strsep(&rule, ":") ?: "";
	struct dbf_preset result = *preset;

	if (!*glob)
		return "a rule has no pattern";
	if (!*level && !rule)
		return "a rule sets neither level nor pages";
	if (*level) {
		result.has_level = true;
		if (dbf_controls_parse_level(level, &result.level))
			return "a level is not 0 to 6 or - (match a colon in a name with ?)";
	}
	if (rule) {
		result.has_pages = true;
		result.pages = dbf_controls_parse_number(rule, INT_MAX);
		if (result.pages < 0)
			return "pages is not a number";
	}
	if (dbf_glob_match(glob, name))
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

static int set_rules(const char *text, const struct kernel_param *param)
{
	struct dbf_preset unused = {};
	const char *fault;

	mutex_lock(&rules_lock);
	fault = apply_rules(text, "", &unused);
	if (!fault) {
		strscpy(copy, text, sizeof(copy));
		strscpy(rules, strim(copy), sizeof(rules));
	}
	mutex_unlock(&rules_lock);
	if (fault)
		pr_err("logs= takes GLOB:[LEVEL|-][:PAGES][,...], but %s\n",
		       fault);
	return fault ? -EINVAL : 0;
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
MODULE_PARM_DESC(logs,
		 "Presets for logs yet to come: GLOB:[LEVEL|-][:PAGES][,...]");
