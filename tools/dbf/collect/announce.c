// SPDX-License-Identifier: GPL-2.0-or-later
/* Telling people of a saved incident: a line in the journal, and the hooks. */
#include "dbf/collect/steps.h"

#include <fnmatch.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <syslog.h>
#include <unistd.h>

#include "dbf/collect/summary.h"
#include "dbf/journal.h"

#define MESSAGE_ID "7c1e4b0a9d3f4e62b5a8c6d0f1e2937b"
#define HOOK_SECONDS 60

static void tell(const char *path, const char *number,
		 const struct summary *summary)
{
	bool by_number = !strcmp(collection.store, store_default());
	char *text = xasprintf("incident %s: %s (see `dbf show %s %s%s`)",
			       number, summary->cause,
			       by_number ? "--incident" : "--from",
			       by_number ? number : path,
			       summary->has_messages ? " --dmesg" : "");

	dbf_terminal_text(stdout, text, strlen(text));
	putchar('\n');
	if (journal_check())
		return;
	fputs(MESSAGE_ID, journal_field("MESSAGE_ID"));
	fputs(number, journal_field("DBF_INCIDENT"));
	fputs(path, journal_field("DBF_FILE"));
	fputs(summary->cause, journal_field("DBF_CAUSE"));
	fputs(DBF_TIME_TEXT(summary->time), journal_field("DBF_TIME"));
	journal_send(LOG_ERR, NULL, text, strlen(text));
}

static pid_t hook_pid;

static void kill_hook(int number)
{
	(void)number;
	kill(-hook_pid, SIGKILL);
}

/* A hook that fails is reported, and holds up nothing else. */
static void run_hook(const char *hook, const char *path)
{
	struct sigaction action = { .sa_handler = kill_hook,
				    .sa_flags = SA_RESTART };
	int status = 0;

	fflush(NULL);
	hook_pid = fork();
	if (hook_pid < 0) {
		cli_fail_errno("cannot run", hook);
		return;
	}
	/* A group of its own, so that what it has started can be ended too. */
	setpgid(hook_pid, hook_pid);
	if (!hook_pid) {
		signal(SIGPIPE, SIG_DFL);
		signal(SIGXFSZ, SIG_DFL);
		execl(hook, hook, path, (char *)NULL);
		cli_fail_errno("cannot run", hook);
		_exit(0);
	}
	sigaction(SIGALRM, &action, NULL);
	alarm(HOOK_SECONDS);
	waitpid(hook_pid, &status, 0);
	if (!alarm(0))
		cli_warn("%s: killed after %d seconds", hook, HOOK_SECONDS);
	else if (WIFSIGNALED(status))
		cli_warn("%s: ended by signal %d", hook, WTERMSIG(status));
	else if (WEXITSTATUS(status))
		cli_warn("%s: exit status %d", hook, WEXITSTATUS(status));
}

/* What editors and package managers leave behind is none. */
static bool is_hook(const char *path)
{
	static const char *const others[] = { "*~", "*.dpkg-*", "*.rpm*" };
	struct stat st;

	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		if (!fnmatch(others[i], dbf_base_name(path), 0))
			return false;
	return !stat(path, &st) && S_ISREG(st.st_mode) && st.st_mode & 0111;
}

static void announce(const char *path)
{
	const char *number = xasprintf("%ld", store_number(path));
	strings_t hooks = { 0 };
	struct summary summary;

	summary_of_file(&summary, path);
	tell(path, number, &summary);
	store_set_announced(path);
	/* Another run may have to save while a hook takes its time. */
	store_unlock();
	setenv("DBF_INCIDENT", number, 1);
	setenv("DBF_CAUSE", summary.cause, 1);
	if (file_list(&hooks, collection.hooks, "*") && errno != ENOENT)
		cli_fail_errno("cannot read", collection.hooks);
	for (size_t i = 0; i < hooks.count; i++)
		if (is_hook(hooks.at[i]))
			run_hook(hooks.at[i], path);
}

int announce_next(void)
{
	strings_t files;

	store_lock(collection.store);
	files = store_files();
	for (size_t i = 0; i < files.count; i++) {
		if (!store_is_announced(files.at[i])) {
			announce(files.at[i]);
			return ANNOUNCED;
		}
	}
	return 0;
}
