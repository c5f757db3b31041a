// SPDX-License-Identifier: GPL-2.0
/* The CPUs' governors and the names of their idle states. */
#define _GNU_SOURCE
#include "sysfs.h"

#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "cli/alloc.h"

#define CPUS "%s/devices/system/cpu"
#define GOVERNOR "scaling_governor"

/* The first line of a file, or NULL. */
static char *read_value(const char *directory, const char *name)
{
	char *path = xasprintf("%s/%s", directory, name), *value = NULL;
	FILE *file = fopen(path, "re");
	char line[256];

	free(path);
	if (!file)
		return NULL;
	if (fgets(line, sizeof(line), file)) {
		size_t length = strcspn(line, "\n");

		while (length && line[length - 1] == ' ')
			length--;
		value = xstrndup(line, length);
	}
	fclose(file);
	return value;
}

/* Takes over @directory. An offline CPU's governor cannot be read. */
static void add_policy(struct governors *governors, char *directory)
{
	char *name = read_value(directory, GOVERNOR);

	if (name && run_name_is_valid(name)) {
		*APPEND(governors->policies, governors->count) =
			(struct policy){ directory, name };
		return;
	}
	free(name);
	free(directory);
}

static int is_cpu(const struct dirent *entry)
{
	return !strncmp(entry->d_name, "cpu", 3) && entry->d_name[3] >= '0' &&
	       entry->d_name[3] <= '9';
}

void governors_open(struct governors *governors, const char *sysfs)
{
	char *cpus = xasprintf(CPUS, sysfs);
	struct dirent **entries;
	int count = scandir(cpus, &entries, is_cpu, alphasort);

	if (count < 0)
		err(EXIT_FAILURE, "%s", cpus);
	*governors = (struct governors){ .watch = -1 };
	for (int i = 0; i < count; i++) {
		add_policy(governors, xasprintf("%s/%s/cpufreq", cpus,
						entries[i]->d_name));
		free(entries[i]);
	}
	free(entries);
	free(cpus);
}

void governors_close(struct governors *governors)
{
	for (size_t i = 0; i < governors->count; i++) {
		free(governors->policies[i].directory);
		free(governors->policies[i].original);
	}
	free(governors->policies);
}

static bool policy_has(const struct policy *policy, const char *name)
{
	char *present = read_value(policy->directory, GOVERNOR);
	bool same = present && !strcmp(present, name);

	free(present);
	return same;
}

/* Returns 0 or an errno. */
static int write_governor(const char *path, const char *name)
{
	int fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC), error = 0;

	if (fd < 0)
		return errno;
	if (dprintf(fd, "%s\n", name) < 0)
		error = errno;
	close(fd);
	return error;
}

static bool list_has_word(const char *list, const char *word)
{
	char *padded_list = xasprintf(" %s ", list);
	char *padded_word = xasprintf(" %s ", word);
	bool found = strstr(padded_list, padded_word);

	free(padded_list);
	free(padded_word);
	return found;
}

static bool policy_set(const struct policy *policy, const char *name)
{
	char *path = xasprintf("%s/" GOVERNOR, policy->directory);
	int error = policy_has(policy, name) ? 0 : write_governor(path, name);
	/* Read after the write, which may have loaded the governor's module. */
	char *offered =
		read_value(policy->directory, "scaling_available_governors");
	bool done = false;

	if (error == EACCES || error == EPERM)
		warnx("%s: permission denied (run as root)", path);
	else if (offered && !list_has_word(offered, name))
		warnx("%s: no governor %s (there are: %s)", policy->directory,
		      name, offered);
	else if (error)
		warnx("%s: cannot set %s: %s", path, name, strerror(error));
	else if (!policy_has(policy, name))
		warnx("%s: %s did not take (is a power daemon running?)", path,
		      name);
	else
		done = true;
	free(offered);
	free(path);
	return done;
}

bool governors_set(struct governors *governors, const char *name)
{
	governors->touched = true;
	for (size_t i = 0; i < governors->count; i++)
		if (!policy_set(&governors->policies[i], name))
			return false;
	return true;
}

bool governors_restore(struct governors *governors)
{
	bool done = true;

	for (size_t i = 0; i < governors->count && governors->touched; i++)
		done &= policy_set(&governors->policies[i],
				   governors->policies[i].original);
	governors->touched = false;
	return done;
}

static bool all_have(const struct governors *governors, const char *name)
{
	for (size_t i = 0; i < governors->count; i++)
		if (!policy_has(&governors->policies[i], name))
			return false;
	return true;
}

/* Catches a change that is undone before the run ends, without polling. */
static void watch_for_writes(struct governors *governors)
{
	bool watching;

	governors->watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	watching = governors->watch >= 0;
	for (size_t i = 0; i < governors->count && watching; i++) {
		char *path = xasprintf("%s/" GOVERNOR,
				       governors->policies[i].directory);

		watching = inotify_add_watch(governors->watch, path,
					     IN_MODIFY) >= 0;
		free(path);
	}
	if (!watching)
		warn("a passing change of governor will go unseen: inotify");
}

void governors_begin(struct governors *governors, struct run *run)
{
	if (governors->count) {
		watch_for_writes(governors);
		run->governor =
			read_value(governors->policies[0].directory, GOVERNOR);
	}
	if (!run->governor || !run_name_is_valid(run->governor)) {
		free(run->governor);
		run->governor = xstrdup(NO_GOVERNOR);
		run_exclude(run, EXCLUDED_NO_GOVERNOR);
	} else if (!all_have(governors, run->governor)) {
		run_exclude(run, EXCLUDED_MIXED_GOVERNORS);
	}
}

void governors_end(struct governors *governors, struct run *run)
{
	struct inotify_event event;

	if (governors->watch >= 0) {
		if (read(governors->watch, &event, sizeof(event)) > 0)
			run_exclude(run, EXCLUDED_GOVERNOR_CHANGE);
		close(governors->watch);
		governors->watch = -1;
	}
	if (!all_have(governors, run->governor))
		run_exclude(run, EXCLUDED_GOVERNOR_CHANGE);
}

void sysfs_name_states(const char *sysfs, struct capture *capture)
{
	for (int state = 0; state < MAX_STATES; state++) {
		char *directory =
			xasprintf(CPUS "/cpu0/cpuidle/state%d", sysfs, state);
		char *name = read_value(directory, "name");

		/* haltpoll calls its state "haltpoll idle". */
		for (char *c = name; c && (c = strchr(c, ' '));)
			*c = '_';
		if (name && run_name_is_valid(name))
			capture->names[state] = name;
		else
			free(name);
		free(directory);
	}
}
