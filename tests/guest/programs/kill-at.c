// SPDX-License-Identifier: GPL-2.0
/*
 * usage: kill-at N COMMAND...
 *
 * Kill COMMAND once its Nth write or renaming has returned. Exits with 0 if it
 * got that far, and with 1 if it ended before.
 */
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static bool changes(unsigned long long call)
{
#ifdef SYS_rename
	if (call == SYS_rename || call == SYS_unlink)
		return true;
#endif
	return call == SYS_write || call == SYS_unlinkat ||
	       call == SYS_renameat2;
}

int main(int argc, char **argv)
{
	long left = argc > 2 ? strtol(argv[1], NULL, 10) : 0;
	struct __ptrace_syscall_info info;
	pid_t child;
	int status;

	if (left <= 0)
		return 2;
	child = fork();
	if (!child) {
		ptrace(PTRACE_TRACEME, 0, NULL, NULL);
		execvp(argv[2], argv + 2);
		_exit(127);
	}
	while (waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
		ptrace(PTRACE_SETOPTIONS, child, NULL, PTRACE_O_TRACESYSGOOD);
		if (!left) {
			kill(child, SIGKILL);
			waitpid(child, NULL, 0);
			return 0;
		}
		if (ptrace(PTRACE_GET_SYSCALL_INFO, child, sizeof(info),
			   &info) > 0 &&
		    info.op == PTRACE_SYSCALL_INFO_ENTRY)
			left -= changes(info.entry.nr);
		ptrace(PTRACE_SYSCALL, child, NULL, NULL);
	}
	return 1;
}
