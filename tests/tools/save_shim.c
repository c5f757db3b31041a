// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into dbf, to interrupt it while it writes a saved file.
 *
 * It raises the signal number $RAISE at the first flush of a regular file. With
 * $NO_TMPFILE, no file system has files without a name. With $HURRY, an alarm
 * comes when the file of that name exists.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int fflush(FILE *stream)
{
	int (*next)(FILE *) = dlsym(RTLD_NEXT, "fflush");
	const char *number = getenv("RAISE");
	struct stat st;

	if (number && stream && fileno(stream) > 2 &&
	    !fstat(fileno(stream), &st) && S_ISREG(st.st_mode))
		raise((int)strtol(number, NULL, 10));
	return next(stream);
}

int open64(const char *file, int oflag, ...)
{
	int (*next)(const char *, int, ...) = dlsym(RTLD_NEXT, "open64");
	va_list args;
	int mode;

	if ((oflag & O_TMPFILE) == O_TMPFILE && getenv("NO_TMPFILE")) {
		errno = EOPNOTSUPP;
		return -1;
	}
	va_start(args, oflag);
	mode = va_arg(args, int);
	va_end(args);
	return next(file, oflag, mode);
}

unsigned int alarm(unsigned int seconds)
{
	unsigned int (*next)(unsigned int) = dlsym(RTLD_NEXT, "alarm");
	const char *path = getenv("HURRY");

	if (!path || !seconds)
		return next(seconds);
	while (access(path, F_OK))
		usleep(10000);
	return next(1);
}
