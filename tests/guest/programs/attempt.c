// SPDX-License-Identifier: GPL-2.0
/*
 * attempt [-n NTH] OPERATION: what a shell cannot do. Prints "ok" or the error.
 *
 *	write FILE TEXT		one write(), also of no bytes
 *	write-unmapped FILE	from an address that is not mapped
 *	read FILE COPY		opens FILE, reads it whole, and saves COPY
 *	load MODULE PARAMETERS	once, where insmod would try again
 *	trap, segfault		dies so
 *
 * With -n, the NTH allocation or user copy of the operation fails. The line then
 * starts with "hit", or with "missed" if there were fewer.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *nth;
static int countdown = -1;

static int open_or_die(const char *path, int flags)
{
	int fd = open(path, flags, 0600);

	if (fd < 0)
		err(2, "%s", path);
	return fd;
}

static void arm(void)
{
	if (!nth)
		return;
	countdown = open_or_die("/proc/thread-self/fail-nth", O_RDWR);
	if (write(countdown, nth, strlen(nth)) < 0)
		err(2, "fail-nth");
}

/*
 * The kernel samples the countdown before it copies it out, so a read that this
 * very countdown fails still tells that the operation did not reach it.
 */
static void disarm(void)
{
	char left[16] = "";

	if (!nth)
		return;
	if (pread(countdown, left, sizeof(left) - 1, 0) < 0)
		left[0] = '1';
	while (write(countdown, "0", 1) < 0)
		;
	fputs(left[0] == '0' ? "hit " : "missed ", stdout);
}

static int attempt_write(const char *path, const void *data, size_t length)
{
	int error, fd = open_or_die(path, O_WRONLY);

	arm();
	error = write(fd, data, length) < 0 ? errno : 0;
	disarm();
	return error;
}

static int attempt_read(const char *path, const char *copy)
{
	static char text[65536];
	size_t length = 0;
	ssize_t got;
	int error, fd;

	/* Takes the page faults now, lest they use up the countdown. */
	memset(text, 1, sizeof(text));
	arm();
	got = fd = open(path, O_RDONLY);
	while (fd >= 0 &&
	       (got = read(fd, text + length, sizeof(text) - length)) > 0)
		length += (size_t)got;
	error = got < 0 ? errno : 0;
	disarm();

	fd = open_or_die(copy, O_WRONLY | O_CREAT | O_TRUNC);
	if (write(fd, text, length) != (ssize_t)length)
		err(2, "%s", copy);
	return error;
}

static int attempt_load(const char *path, const char *parameters)
{
	int fd = open_or_die(path, O_RDONLY);

	return syscall(SYS_finit_module, fd, parameters, 0) ? errno : 0;
}

static char *unmapped(void)
{
	return mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

int main(int argc, char **argv)
{
	int error = 0;

	if (argc > 2 && !strcmp(argv[1], "-n")) {
		nth = argv[2];
		argc -= 2;
		argv += 2;
	}
	if (argc == 4 && !strcmp(argv[1], "write"))
		error = attempt_write(argv[2], argv[3], strlen(argv[3]));
	else if (argc == 3 && !strcmp(argv[1], "write-unmapped"))
		error = attempt_write(argv[2], unmapped(), 1);
	else if (argc == 4 && !strcmp(argv[1], "read"))
		error = attempt_read(argv[2], argv[3]);
	else if (argc == 4 && !strcmp(argv[1], "load"))
		error = attempt_load(argv[2], argv[3]);
	else if (argc == 2 && !strcmp(argv[1], "trap"))
		__builtin_trap();
	else if (argc == 2 && !strcmp(argv[1], "segfault"))
		*(volatile char *)unmapped() = 1;
	else
		errx(2, "unknown operation");
	puts(error ? strerror(error) : "ok");
	return 0;
}
