// SPDX-License-Identifier: GPL-2.0
/*
 * fail-each write FILE TEXT | read FILE: does that once for each line of input.
 * The Nth time, the kernel's Nth allocation or user copy for it fails.
 *
 * Each time it prints "hit", or "missed" if there were fewer, and then "ok" or
 * the error. A read takes in the open, and is ok only if it gives the same bytes
 * as without a fault.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct content {
	char bytes[4096];
	size_t length;
};

static int countdown;

static void arm(unsigned int nth)
{
	if (dprintf(countdown, "%u", nth) < 0)
		err(2, "fail-nth");
}

/* What is left of the countdown may fail these very calls. */
static bool disarm(void)
{
	char left = '1';
	bool hit = pread(countdown, &left, 1, 0) == 1 && left == '0';

	while (write(countdown, "0", 1) < 0)
		;
	return hit;
}

static void report(bool hit, const char *result)
{
	printf("%s %s\n", hit ? "hit" : "missed", result);
	fflush(stdout);
}

static void try_write(unsigned int nth, const char *path, const char *text)
{
	int error, fd = open(path, O_WRONLY);
	bool hit;

	if (fd < 0)
		err(2, "%s", path);
	arm(nth);
	error = write(fd, text, strlen(text)) < 0 ? errno : 0;
	hit = disarm();
	close(fd);
	report(hit, error ? strerror(error) : "ok");
}

static int read_whole(const char *path, struct content *content)
{
	int error, fd = open(path, O_RDONLY);
	ssize_t got;

	if (fd < 0)
		return errno;
	while ((got = read(fd, content->bytes + content->length,
			   sizeof(content->bytes) - content->length)) > 0)
		content->length += (size_t)got;
	error = got < 0 ? errno : 0;
	close(fd);
	return error;
}

static void try_read(unsigned int nth, const char *path)
{
	struct content whole = { .length = 0 }, copy = { .length = 0 };
	const char *result = "ok";
	int error;
	bool hit;

	if (read_whole(path, &whole) || !whole.length)
		errx(2, "%s gives nothing even without a fault", path);
	arm(nth);
	error = read_whole(path, &copy);
	hit = disarm();
	if (error)
		result = strerror(error);
	else if (copy.length != whole.length ||
		 memcmp(copy.bytes, whole.bytes, whole.length) != 0)
		result = "other bytes, and no error";
	report(hit, result);
}

int main(int argc, char **argv)
{
	bool writing = argc == 4 && !strcmp(argv[1], "write");

	if (!writing && (argc != 3 || strcmp(argv[1], "read") != 0))
		errx(2, "usage: fail-each write FILE TEXT | read FILE");
	countdown = open("/proc/thread-self/fail-nth", O_RDWR);
	if (countdown < 0)
		err(2, "fail-nth");

	for (unsigned int nth = 1; getchar() == '\n'; nth++) {
		if (writing)
			try_write(nth, argv[2], argv[3]);
		else
			try_read(nth, argv[2]);
	}
	return 0;
}
