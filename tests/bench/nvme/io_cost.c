// SPDX-License-Identifier: GPL-2.0
/*
 * Prints the median of the nanoseconds that a 4 KiB read of a block device takes
 * of the CPU: one system call submits it, and once the device is done, another
 * polls for its completion. So neither waiting nor an interrupt is counted.
 */

#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/io_uring.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define READS 501
#define READ_SIZE 4096

static char block[READ_SIZE] __attribute__((aligned(READ_SIZE)));
static struct io_uring_params params = { .flags = IORING_SETUP_IOPOLL };
static int ring;

static void *map(off_t part)
{
	void *memory = mmap(NULL, (size_t)getpagesize(), PROT_READ | PROT_WRITE,
			    MAP_SHARED, ring, part);

	if (memory == MAP_FAILED)
		err(1, "mmap");
	return memory;
}

static long timed_enter(unsigned int submit, unsigned int flags)
{
	struct timespec start, end;

	clock_gettime(CLOCK_MONOTONIC, &start);
	if (syscall(SYS_io_uring_enter, ring, submit, 0, flags, NULL, 0) < 0)
		err(1, "io_uring_enter");
	clock_gettime(CLOCK_MONOTONIC, &end);
	return (end.tv_sec - start.tv_sec) * 1000000000L + end.tv_nsec -
	       start.tv_nsec;
}

static volatile unsigned int *word(char *rings, unsigned int offset)
{
	return (volatile unsigned int *)(rings + offset);
}

static long read_once(char *rings)
{
	volatile unsigned int *head = word(rings, params.cq_off.head);
	struct io_uring_cqe *cqes = (void *)(rings + params.cq_off.cqes);
	long submit, complete;

	++*word(rings, params.sq_off.tail);
	submit = timed_enter(1, 0);
	/* Only the poll that finds the completion counts. */
	do {
		usleep(100);
		complete = timed_enter(0, IORING_ENTER_GETEVENTS);
	} while (*head == *word(rings, params.cq_off.tail));
	errno = -cqes[(*head)++ & (params.cq_entries - 1)].res;
	if (errno != -READ_SIZE)
		err(1, "read");
	return submit + complete;
}

static int compare(const void *a, const void *b)
{
	long left = *(const long *)a, right = *(const long *)b;

	return (left > right) - (left < right);
}

int main(int argc, char **argv)
{
	static long costs[READS];
	struct io_uring_sqe *sqe;
	char *rings;
	int fd, i;

	if (argc != 2)
		errx(2, "usage: io_cost DEVICE");
	fd = open(argv[1], O_RDONLY | O_DIRECT);
	if (fd < 0)
		err(1, "%s", argv[1]);
	ring = (int)syscall(SYS_io_uring_setup, 1, &params);
	if (ring < 0)
		err(1, "io_uring_setup");
	rings = map(IORING_OFF_SQ_RING);
	sqe = map(IORING_OFF_SQES);
	*sqe = (struct io_uring_sqe){ .opcode = IORING_OP_READ,
				      .fd = fd,
				      .addr = (unsigned long)block,
				      .len = READ_SIZE };

	for (i = 0; i < READS; i++)
		costs[i] = read_once(rings);
	qsort(costs, READS, sizeof(*costs), compare);
	printf("%ld\n", costs[READS / 2]);
	return 0;
}
