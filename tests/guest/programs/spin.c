// SPDX-License-Identifier: GPL-2.0
/* spin CPU FILE: takes a CPU as a real-time task, creates FILE, and never yields. */
#define _GNU_SOURCE

#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	const struct sched_param priority = { .sched_priority = 50 };
	volatile int is_spinning = 1;
	cpu_set_t cpus;

	if (argc != 3)
		errx(2, "usage: spin CPU FILE");
	CPU_ZERO(&cpus);
	CPU_SET(strtoul(argv[1], NULL, 10), &cpus);
	if (sched_setaffinity(0, sizeof(cpus), &cpus) ||
	    sched_setscheduler(0, SCHED_FIFO, &priority) ||
	    creat(argv[2], 0600) < 0)
		err(1, "cannot take CPU %s", argv[1]);
	while (is_spinning)
		;
	return 0;
}
