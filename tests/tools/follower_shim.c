// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into `dbf show --follow`, to stand in for the kernel.
 *
 * While a file "fail" exists, a log's records come in pieces of 100 bytes, and
 * every read behind the first fails with ENOMEM. With $CHURN, so many logs come
 * and go, one at each look, and the size of the heap is printed now and then.
 */
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <uapi/dbf_stream.h>

ssize_t read(int fd, void *buf, size_t nbytes)
{
	static int pieces;
	char link[64], path[4096] = "";
	ssize_t got;

	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	if (access("fail", F_OK) ||
	    readlink(link, path, sizeof(path) - 1) < 0 ||
	    !strstr(path, "/records"))
		return syscall(SYS_read, fd, buf, nbytes);
	if (pieces) {
		errno = ENOMEM;
		return -1;
	}
	got = syscall(SYS_read, fd, buf, 100);
	pieces += got > 0;
	return got;
}

static const char *path_of(int log, const char *file)
{
	static char path[64];

	snprintf(path, sizeof(path), "debugfs/dbf/log%d/%s", log, file);
	return path;
}

/* Each has one entry, from a caller of its own, and is closed. */
static void add_log(int log)
{
	const struct {
		struct dbf_stream_record entry;
		struct dbf_stream_tail tail;
		struct dbf_stream_record end;
	} records = {
		.entry = { sizeof(records.entry) + sizeof(records.tail),
			   DBF_STREAM_MESSAGE, .slots = 1,
			   .time = (uint64_t)log, .caller = (uint64_t)log },
		.end = { sizeof(records.end), DBF_STREAM_END,
			 DBF_STREAM_CLOSED },
	};
	FILE *file;

	mkdir(path_of(log, ""), 0700);
	file = fopen(path_of(log, "records"), "w");
	assert(file);
	fwrite(&records, sizeof(records), 1, file);
	fclose(file);
	file = fopen(path_of(log, "stats"), "w");
	assert(file);
	fprintf(file, "name log%d\nid %d\nview sprintf sprintf\n", log, log);
	fclose(file);
}

int poll(struct pollfd *fds, nfds_t nfds, int timeout)
{
	const char *churn = getenv("CHURN");
	static int log;

	if (!churn)
		return ppoll(fds, nfds,
			     &(struct timespec){ 0, timeout * 1000000L }, NULL);
	unlink(path_of(log - 2, "records"));
	unlink(path_of(log - 2, "stats"));
	rmdir(path_of(log - 2, ""));
	add_log(++log);
	if (log % 100 == 0)
		fprintf(stderr, "%zu\n",
			mallinfo2().uordblks + mallinfo2().hblkhd);
	if (log == strtol(churn, NULL, 10))
		raise(SIGTERM);
	return 0;
}
