// SPDX-License-Identifier: GPL-2.0
/*
 * attempt OPERATION: what a shell cannot do. Prints "ok" or the error.
 *
 *	write FILE TEXT		one write(), also of no bytes
 *	write-unmapped FILE	from an address that is not mapped
 *	load MODULE PARAMETERS	once, where insmod would try again
 *	trap, segfault		dies so
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static int open_or_die(const char *path, int flags)
{
	int fd = open(path, flags);

	if (fd < 0)
		err(2, "%s", path);
	return fd;
}

static char *unmapped(void)
{
	return mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

int main(int argc, char **argv)
{
	long result = 0;

	if (argc == 4 && !strcmp(argv[1], "write"))
		result = write(open_or_die(argv[2], O_WRONLY), argv[3],
			       strlen(argv[3]));
	else if (argc == 3 && !strcmp(argv[1], "write-unmapped"))
		result = write(open_or_die(argv[2], O_WRONLY), unmapped(), 1);
	else if (argc == 4 && !strcmp(argv[1], "load"))
		result = syscall(SYS_finit_module,
				 open_or_die(argv[2], O_RDONLY), argv[3], 0);
	else if (argc == 2 && !strcmp(argv[1], "trap"))
		__builtin_trap();
	else if (argc == 2 && !strcmp(argv[1], "segfault"))
		*(volatile char *)unmapped() = 1;
	else
		errx(2, "unknown operation");
	puts(result < 0 ? strerror(errno) : "ok");
	return 0;
}
