// SPDX-License-Identifier: GPL-2.0-or-later
/* Telling people of a saved incident: a line in the journal, and the hooks. */
#include "dbf/collect/steps.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <syslog.h>
#include <time.h>
#include <unistd.h>

#include "dbf/collect/summary.h"
#include "dbf/journal.h"
#include "util/times.h"

#define MESSAGE_ID "7c1e4b0a9d3f4e62b5a8c6d0f1e2937b"
#define HOOK_SECONDS 60

struct news {
	char *path;
	char number[24];
	struct summary summary;
};

static int tell(const struct news *news, bool by_number, struct dbf_error *err)
{
	char *text = xasprintf("incident %s: %s (see `dbf show %s %s%s`)",
			       news->number, news->summary.cause,
			       by_number ? "--incident" : "--from",
			       by_number ? news->number : news->path,
			       news->summary.has_messages ? " --dmesg" : "");
	char *line = cli_escaped(text, strlen(text)), time[DBF_TIME_SIZE];
	struct journal_entry entry = { 0 };
	int ret = 0;

	puts(line);
	if (!journal_check(NULL)) {
		dbf_format_time(time, news->summary.time);
		journal_add(&entry, "MESSAGE_ID=" MESSAGE_ID);
		journal_add(&entry, "DBF_INCIDENT=%s", news->number);
		journal_add(&entry, "DBF_FILE=%s", news->path);
		journal_add(&entry, "DBF_CAUSE=%s", news->summary.cause);
		journal_add(&entry, "DBF_TIME=%s", time);
		ret = journal_send(&entry, LOG_ERR, text, strlen(text), err);
	}
	free(line);
	free(text);
	return ret;
}

/* Returns 1 with @news to be freed, 0 if there is none, or -1. */
static int tell_next(struct store *store, struct news *news,
		     struct dbf_error *err)
{
	for (size_t i = 0; i < store->files.count; i++) {
		const struct store_file *file = &store->files.at[i];

		if (store_is_announced(store, file->name))
			continue;
		news->path = xstrdup(file->path);
		snprintf(news->number, sizeof(news->number), "%ld",
			 file->number);
		summary_of_file(&news->summary, file->path, NULL);
		if (tell(news, !strcmp(store->dir, store_default()), err) ||
		    store_set_announced(store, file->name, err))
			return -1;
		return 1;
	}
	return 0;
}

static void exec_hook(const char *hook, const struct news *news)
{
	setenv("DBF_INCIDENT", news->number, 1);
	setenv("DBF_CAUSE", news->summary.cause, 1);
	signal(SIGPIPE, SIG_DFL);
	signal(SIGXFSZ, SIG_DFL);
	execl(hook, hook, news->path, (char *)NULL);
	cli_warn("cannot run %s: %s", hook, strerror(errno));
	_exit(0);
}

/* A hook that fails is reported, and holds up nothing else. */
static void run_hook(const char *hook, const struct news *news)
{
	struct timespec pause = { .tv_nsec = DBF_SECOND / 100 };
	int status = 0, pauses = HOOK_SECONDS * 100;
	pid_t pid;

	fflush(NULL);
	pid = fork();
	if (pid < 0) {
		cli_warn("cannot run %s: %s", hook, strerror(errno));
		return;
	}
	/* A group of its own, so that what it has started can be ended too. */
	setpgid(pid, pid);
	if (!pid)
		exec_hook(hook, news);
	while (!waitpid(pid, &status, WNOHANG)) {
		if (!pauses--)
			kill(-pid, SIGKILL);
		nanosleep(&pause, NULL);
	}
	if (pauses < 0)
		cli_warn("%s: killed after %d seconds", hook, HOOK_SECONDS);
	else if (WIFSIGNALED(status))
		cli_warn("%s: ended by signal %d", hook, WTERMSIG(status));
	else if (WEXITSTATUS(status))
		cli_warn("%s: exit status %d", hook, WEXITSTATUS(status));
}

/* What editors and package managers leave behind is none. */
static int may_be_hook(const struct dirent *item)
{
	static const char *const others[] = { ".*", "*~", "*.dpkg-*",
					      "*.rpm*" };

	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		if (!fnmatch(others[i], item->d_name, 0))
			return 0;
	return 1;
}

static void run_hooks(const char *dir, const struct news *news)
{
	struct dirent **items = NULL;
	int count = scandir(dir, &items, may_be_hook, alphasort);

	if (count < 0 && errno != ENOENT)
		cli_warn("cannot read %s: %s", dir, strerror(errno));
	for (int i = 0; i < count; i++) {
		char *hook = xasprintf("%s/%s", dir, items[i]->d_name);
		struct stat st;

		if (!stat(hook, &st) && S_ISREG(st.st_mode) &&
		    st.st_mode & 0111)
			run_hook(hook, news);
		free(hook);
		free(items[i]);
	}
	free(items);
}

int announce_all(const char *dir, const char *hooks, struct dbf_error *err)
{
	for (int count = 0;; count++) {
		struct news news = { 0 };
		struct store store;
		int ret = store_lock(&store, dir, err) ?
				  -1 :
				  tell_next(&store, &news, err);

		/* Another run may have to save while a hook takes its time. */
		store_close(&store);
		if (ret > 0)
			run_hooks(hooks, &news);
		summary_free(&news.summary);
		free(news.path);
		if (ret <= 0)
			return ret ? -1 : count;
	}
}
