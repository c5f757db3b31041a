// SPDX-License-Identifier: GPL-2.0
/* Prints the nanoseconds that opening and reading a file takes, per line. */

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define READ_SIZE (128 << 10)

static char text[4 << 20];

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static size_t read_all(const char *path)
{
	int fd = open(path, O_RDONLY);
	size_t length = 0;
	ssize_t got;

	if (fd < 0)
		err(1, "%s", path);
	do {
		if (sizeof(text) - length < READ_SIZE)
			errx(1, "%s: too long", path);
		got = read(fd, text + length, READ_SIZE);
		if (got < 0)
			err(1, "%s", path);
		length += (size_t)got;
	} while (got);
	close(fd);
	return length;
}

int main(int argc, char **argv)
{
	long long start, cost, lines = 0;
	size_t length;

	if (argc != 2)
		errx(2, "usage: read_cost FILE");
	/* The first reading takes the page faults. */
	read_all(argv[1]);
	start = now();
	length = read_all(argv[1]);
	cost = now() - start;

	while (length--)
		lines += text[length] == '\n';
	if (!lines)
		errx(1, "%s: no lines", argv[1]);
	printf("%lld\n", cost / lines);
	return 0;
}
