// SPDX-License-Identifier: GPL-2.0-or-later
/* Writing a saved file whole or not at all, for its owner alone. */
#define _GNU_SOURCE
#include "dbf/saving.h"

#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/model/source.h"

#define OPEN_FILES "/proc/self/fd"

bool saving_recognises(const char *path)
{
	FILE *file = fopen(path, "re");
	unsigned char head[16];
	size_t size = file ? fread(head, 1, sizeof(head), file) : 0;

	if (file)
		fclose(file);
	return dbf_is_saved(head, size);
}

static const char *draft;

static void remove_draft(void)
{
	unlink(draft);
}

/* A reader that closes its pipe has had enough. */
static void check(bool is_done, const char *path)
{
	if (!is_done)
		exit(errno == EPIPE ? 0 : cli_fail_errno("cannot write", path));
}

/* @fd stays open. */
static void write_to(int fd, struct dbf_source *source,
		     const struct dbf_query *query, const char *path)
{
	FILE *out = fd < 0 ? NULL : fdopen(fd, "w");

	check(out, path);
	if (query ? dbf_save_query(source, query, out, &cli_err) :
		    dbf_save(source, out, &cli_err)) {
		errno = cli_err.errnum;
		check(!errno, path);
		exit(cli_error(&cli_err));
	}
	/* A pipe has no disk. */
	check(!fsync(fd) || errno == EINVAL || errno == EROFS, path);
}

/*
 * The file is written without a name where it can be: not on NFS or FAT. It then
 * has that of a draft, since a link cannot replace a file.
 */
static void replace(struct dbf_source *source, const struct dbf_query *query,
		    const char *path)
{
	const char *dir = dirname(xstrdup(path));
	sigset_t all, before;
	int fd = -1;

	if (!access(OPEN_FILES, F_OK))
		fd = open(dir, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
	if (fd >= 0)
		write_to(fd, source, query, path);
	/* A signal waits while a draft has a name. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	if (!draft)
		atexit(remove_draft);
	draft = xasprintf("%s" SAVING_DRAFT "%ld", path, (long)getpid());
	remove_draft();
	if (fd >= 0)
		check(!linkat(AT_FDCWD, xasprintf(OPEN_FILES "/%d", fd),
			      AT_FDCWD, draft, AT_SYMLINK_FOLLOW),
		      path);
	else
		write_to(open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
			      0600),
			 source, query, path);
	check(!rename(draft, path), path);
	sigprocmask(SIG_SETMASK, &before, NULL);
	/* A directory that can be written but not read cannot be synced. */
	fd = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	check(fd < 0 || !fsync(fd) || errno == EINVAL, dir);
}

void saving_write(struct dbf_source *source, const struct dbf_query *query,
		  const char *path)
{
	bool is_new = access(path, F_OK);
	char *target = NULL;
	struct stat st;
	int fd;

	if (!strcmp(path, "-")) {
		write_to(STDOUT_FILENO, source, query, "the output");
		return;
	}
	if (lstat(path, &st) || S_ISREG(st.st_mode)) {
		replace(source, query, path);
		return;
	}
	/* The kernel follows the link first, since it may forbid that. */
	fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	if (fd >= 0 && !fstat(fd, &st) && S_ISREG(st.st_mode))
		target = realpath(path, NULL);
	if (target && is_new)
		unlink(target);
	if (target)
		replace(source, query, target);
	else
		write_to(fd, source, query, path);
	free(target);
}
