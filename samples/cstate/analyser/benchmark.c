// SPDX-License-Identifier: GPL-2.0
/* Runs and times the benchmark's command. */
#define _GNU_SOURCE
#include "benchmark.h"

#include <err.h>
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "util/error.h"

static sigset_t held, original_mask;
static int interruption;

void benchmark_hold_signals(void)
{
	static const int fatal[] = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE,
				     SIGTERM };

	sigemptyset(&held);
	for (size_t i = 0; i < ARRAY_SIZE(fatal); i++) {
		struct sigaction action;

		/* What nohup has us ignore must not end the series. */
		if (!sigaction(fatal[i], NULL, &action) &&
		    action.sa_handler != SIG_IGN)
			sigaddset(&held, fatal[i]);
	}
	signal(SIGCHLD, SIG_DFL);
	sigaddset(&held, SIGCHLD);
	sigprocmask(SIG_BLOCK, &held, &original_mask);
}

void benchmark_release_signals(void)
{
	if (interruption)
		raise(interruption);
	sigprocmask(SIG_SETMASK, &original_mask, NULL);
}

static uint64_t now(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return (uint64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

/*
 * A CPU that sleeps through the whole run logs nothing in it. A visit to each
 * makes it log the state that it goes back to. The pause lets them all get
 * there, this one included.
 */
static void wake_all_cpus(void)
{
	static const struct timespec pause = { .tv_nsec = 2000000 };
	long count = sysconf(_SC_NPROCESSORS_CONF);
	cpu_set_t allowed, one;

	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return;
	for (long cpu = 0; cpu < count && cpu < CPU_SETSIZE; cpu++) {
		CPU_ZERO(&one);
		CPU_SET(cpu, &one);
		/* This fails for a CPU that is offline or outside the cpuset. */
		sched_setaffinity(0, sizeof(one), &one);
	}
	if (sched_setaffinity(0, sizeof(allowed), &allowed))
		err(EXIT_FAILURE, "cannot restore the CPU affinity");
	nanosleep(&pause, NULL);
}

static pid_t spawn(char *const *command, bool quiet)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attr;
	int error;
	pid_t pid;

	if (posix_spawn_file_actions_init(&actions) ||
	    posix_spawnattr_init(&attr) ||
	    (quiet && posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO,
						       STDOUT_FILENO)))
		errx(EXIT_FAILURE, "out of memory");
	posix_spawnattr_setsigmask(&attr, &original_mask);
	posix_spawnattr_setflags(&attr, POSIX_SPAWN_SETSIGMASK);
	error = posix_spawnp(&pid, command[0], &actions, &attr, command,
			     environ);
	posix_spawnattr_destroy(&attr);
	posix_spawn_file_actions_destroy(&actions);
	if (error)
		errx(EXIT_FAILURE, "cannot run %s: %s", command[0],
		     strerror(error));
	return pid;
}

static int await_exit(pid_t pid)
{
	int status = 0;

	while (!waitpid(pid, &status, WNOHANG)) {
		int number = sigwaitinfo(&held, NULL);

		if (number > 0 && number != SIGCHLD) {
			interruption = number;
			kill(pid, number);
		}
	}
	return status;
}

static bool interrupted(void)
{
	static const struct timespec at_once;
	int number;

	while ((number = sigtimedwait(&held, NULL, &at_once)) > 0)
		if (number != SIGCHLD)
			interruption = number;
	return interruption;
}

/* A timer that never expires, but is cancelled if the wall clock is set. */
static int watch_clock(void)
{
	static const struct itimerspec never;
	int fd = timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK | TFD_CLOEXEC);

	if (fd >= 0)
		timerfd_settime(fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET,
				&never, NULL);
	return fd;
}

static bool clock_was_set(int watch)
{
	uint64_t expiries;
	bool set;

	if (watch < 0)
		return false;
	set = read(watch, &expiries, sizeof(expiries)) < 0 &&
	      errno == ECANCELED;
	close(watch);
	return set;
}

bool benchmark_run(char *const *command, bool quiet, struct timing *timing)
{
	uint64_t began;
	int watch;

	if (interrupted())
		return false;
	watch = watch_clock();
	timing->woken = now(CLOCK_REALTIME);
	wake_all_cpus();
	timing->start = now(CLOCK_REALTIME);
	began = now(CLOCK_MONOTONIC);
	timing->status = await_exit(spawn(command, quiet));
	timing->seconds = (double)(now(CLOCK_MONOTONIC) - began) / 1e9;
	timing->end = now(CLOCK_REALTIME);
	timing->clock_stepped = clock_was_set(watch);
	return !interrupted();
}
