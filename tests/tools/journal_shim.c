// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into dbf, to stand in for journald.
 *
 * What libsystemd would send is appended to the file $JOURNAL, with an empty line
 * behind each entry, and nothing leaves by a socket. Without that file, there is
 * no journal. While it is a directory, the journal refuses: with EPIPE if
 * $JOURNAL_GONE is set.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

static const char *journal(void)
{
	const char *path = getenv("JOURNAL");

	return path ? path : "";
}

int access(const char *name, int type)
{
	if (!strcmp(name, "/run/systemd/journal/socket"))
		name = journal();
	return faccessat(AT_FDCWD, name, type, 0);
}

ssize_t sendmsg(int fd, const struct msghdr *message, int flags)
{
	int file = open(journal(), O_WRONLY | O_APPEND);
	ssize_t size;

	(void)fd;
	(void)flags;
	if (file < 0) {
		errno = getenv("JOURNAL_GONE") ? EPIPE : ECONNREFUSED;
		return -1;
	}
	size = writev(file, message->msg_iov, (int)message->msg_iovlen);
	if (write(file, "\n", 1) < 0)
		size = -1;
	close(file);
	return size;
}
