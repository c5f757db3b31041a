// SPDX-License-Identifier: GPL-2.0-or-later
/* Paging the output on a terminal. */
#include "dbf/pager.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A pager that is not installed must not swallow the output. */
static const char script[] =
	/* Quit if it fits the screen, pass colours, leave the text standing. */
	"export LESS=\"${LESS-FRX}\"; "
	"command -v \"${1%% *}\" >/dev/null || exec cat; eval \"$1\"";

static pid_t pager;

static void wait_for_pager(void)
{
	fflush(NULL);
	close(STDOUT_FILENO);
	close(STDERR_FILENO);
	while (waitpid(pager, NULL, 0) < 0 && errno == EINTR)
		;
}

static void run_pager(const char *command, const int ends[2])
{
	dup2(ends[0], STDIN_FILENO);
	close(ends[0]);
	close(ends[1]);
	signal(SIGPIPE, SIG_DFL);
	execl("/bin/sh", "sh", "-c", script, "dbf", command, (char *)NULL);
	_exit(127);
}

void pager_start(void)
{
	const char *command = getenv("DBF_PAGER");
	int ends[2];

	if (!command)
		command = getenv("PAGER");
	if (!command)
		command = "less -R";
	if (!*command || !strcmp(command, "cat") || access("/bin/sh", X_OK) ||
	    pipe(ends))
		return;
	fflush(NULL);
	pager = fork();
	if (!pager)
		run_pager(command, ends);
	if (pager > 0) {
		dup2(ends[1], STDOUT_FILENO);
		if (isatty(STDERR_FILENO))
			dup2(ends[1], STDERR_FILENO);
		/* Ctrl-C is the pager's, which must not outlive this process. */
		signal(SIGINT, SIG_IGN);
		atexit(wait_for_pager);
	}
	close(ends[0]);
	close(ends[1]);
}
