// SPDX-License-Identifier: GPL-2.0-or-later
/* Paging the output on a terminal. */
#include "dbf/listing.h"

#include <signal.h>
#include <unistd.h>

static const char script[] =
	/* Quit if it fits the screen, pass colours, leave the text standing. */
	"export LESS=\"${LESS-FRX}\"; set -- \"${DBF_PAGER-${PAGER-less -R}}\"; "
	/* A pager that is not installed must not swallow the output. */
	"[ \"$1\" ] && command -v \"${1%% *}\" >/dev/null || exec cat; eval \"$1\"";

static FILE *pager;

static void wait_for_pager(void)
{
	fflush(NULL);
	close(STDOUT_FILENO);
	close(STDERR_FILENO);
	pclose(pager);
}

void pager_start(void)
{
	fflush(NULL);
	signal(SIGPIPE, SIG_DFL);
	/* NOLINTNEXTLINE(cert-env33-c): the pager is the user's own command */
	pager = access("/bin/sh", X_OK) ? NULL : popen(script, "w");
	signal(SIGPIPE, SIG_IGN);
	if (!pager)
		return;
	dup2(fileno(pager), STDOUT_FILENO);
	if (isatty(STDERR_FILENO))
		dup2(fileno(pager), STDERR_FILENO);
	/* Ctrl-C is the pager's, which must not outlive this process. */
	signal(SIGINT, SIG_IGN);
	atexit(wait_for_pager);
}
