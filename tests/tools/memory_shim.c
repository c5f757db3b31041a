// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into dbf: allocation number $FAIL_AT fails. If there are not that many,
 * the file "spared" is made.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t nmemb, size_t size);
void *__libc_realloc(void *ptr, size_t size);

static long left;

__attribute__((constructor)) static void start(void)
{
	const char *number = getenv("FAIL_AT");

	left = number ? strtol(number, NULL, 10) : 0;
}

__attribute__((destructor)) static void end(void)
{
	if (left > 0)
		close(creat("spared", 0600));
}

static bool fails(void)
{
	if (--left)
		return false;
	errno = ENOMEM;
	return true;
}

void *malloc(size_t size)
{
	return fails() ? NULL : __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
	return fails() ? NULL : __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
	return fails() ? NULL : __libc_realloc(ptr, size);
}
