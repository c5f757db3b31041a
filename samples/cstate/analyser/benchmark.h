/* SPDX-License-Identifier: GPL-2.0 */
/* Runs and times the benchmark's command. */
#ifndef CSTATE_BENCHMARK_H
#define CSTATE_BENCHMARK_H

#include <stdbool.h>
#include <stdint.h>

/* Times are wall-clock nanoseconds, as a dbf log has them. */
struct timing {
	uint64_t woken; /* each CPU was awake between this and @start */
	uint64_t start, end;
	double seconds; /* by the monotonic clock */
	bool clock_stepped;
	int status; /* as from waitpid() */
};

/*
 * Holds back the signals that would end the program, so that it can restore
 * the governors first. benchmark_run() passes them on to the command.
 */
void benchmark_hold_signals(void);

/* Ends the program by the signal that was held back, if one came. */
void benchmark_release_signals(void);

/*
 * With @quiet, the command's standard output goes to standard error.
 * Returns false if a signal interrupted the run.
 */
bool benchmark_run(char *const *command, bool quiet, struct timing *timing);

#endif
