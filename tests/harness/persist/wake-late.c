// SPDX-License-Identifier: GPL-2.0
/* wake-late SECONDS: by how many nanoseconds a real-time task's naps overran at most. */
#include <err.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define SECOND 1000000000LL
#define NAP 200000

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * SECOND + time.tv_nsec;
}

int main(int argc, char **argv)
{
	const struct sched_param priority = { .sched_priority = 50 };
	const struct timespec nap = { .tv_nsec = NAP };
	long long end, before, late, latest = 0;

	if (argc != 2)
		errx(2, "usage: wake-late SECONDS");
	if (sched_setscheduler(0, SCHED_FIFO, &priority))
		err(1, "cannot become a real-time task");
	end = now() + strtol(argv[1], NULL, 10) * SECOND;
	while ((before = now()) < end) {
		nanosleep(&nap, NULL);
		late = now() - before - NAP;
		if (late > latest)
			latest = late;
	}
	printf("%lld\n", latest);
	return 0;
}
