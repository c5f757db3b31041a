// SPDX-License-Identifier: GPL-2.0-or-later
/* Writing a saved file whole or not at all, for its owner alone. */
#define _GNU_SOURCE
#include "dbf/saving.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/alloc.h"

#define OPEN_FILES "/proc/self/fd"

static int cannot_write(const char *path, struct dbf_error *err)
{
	return dbf_fail_errno(err, errno, "cannot write %s", path);
}

/* @fd stays open. */
static int write_to(int fd, struct dbf_source *source,
		    const struct dbf_query *query, const char *path,
		    struct dbf_error *err)
{
	int copy = dup(fd);
	FILE *out = copy < 0 ? NULL : fdopen(copy, "w");
	int ret;

	if (!out)
		return cannot_write(path, err);
	ret = query ? dbf_save_query(source, query, out, err) :
		      dbf_save(source, out, err);
	if (ret && err->errnum)
		dbf_fail_errno(err, err->errnum, "cannot write %s", path);
	if (fclose(out) && !ret)
		return cannot_write(path, err);
	/* A pipe has no disk. */
	if (!ret && fsync(fd) && errno != EINVAL && errno != EROFS)
		return cannot_write(path, err);
	return ret;
}

/* Give a file without a name that of @path. A link cannot replace a file. */
static int link_in(int fd, const char *path, struct dbf_error *err)
{
	char *self = xasprintf(OPEN_FILES "/%d", fd);
	char *draft = xasprintf("%s.%ld", path, (long)getpid());
	bool replace = !access(path, F_OK);
	int ret = 0;

	if (linkat(AT_FDCWD, self, AT_FDCWD, replace ? draft : path,
		   AT_SYMLINK_FOLLOW)) {
		ret = cannot_write(path, err);
	} else if (replace && rename(draft, path)) {
		ret = cannot_write(path, err);
		unlink(draft);
	}
	free(draft);
	free(self);
	return ret;
}

/* For file systems that have no files without a name, such as NFS and FAT. */
static int write_draft(struct dbf_source *source, const struct dbf_query *query,
		       const char *path, struct dbf_error *err)
{
	char *draft = xasprintf("%s" SAVING_DRAFT "XXXXXX", path);
	int fd = mkstemp(draft), ret;

	ret = fd < 0 ? cannot_write(path, err) :
		       write_to(fd, source, query, path, err);
	if (!ret && rename(draft, path))
		ret = cannot_write(path, err);
	if (fd >= 0 && ret)
		unlink(draft);
	if (fd >= 0)
		close(fd);
	free(draft);
	return ret;
}

/* A directory that can be written but not read cannot be synced. */
static int sync_directory(const char *dir, struct dbf_error *err)
{
	int fd = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC), ret = 0;

	if (fd < 0)
		return 0;
	if (fsync(fd) && errno != EINVAL)
		ret = cannot_write(dir, err);
	close(fd);
	return ret;
}

int saving_replace(struct dbf_source *source, const struct dbf_query *query,
		   const char *path, struct dbf_error *err)
{
	char *copy = xstrdup(path);
	const char *dir = dirname(copy);
	int fd = -1, ret = 0;
	sigset_t all, before;

	if (!access(OPEN_FILES, F_OK))
		fd = open(dir, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
	if (fd >= 0)
		ret = write_to(fd, source, query, path, err);
	/* A signal waits while a draft has a name. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	if (!ret)
		ret = fd < 0 ? write_draft(source, query, path, err) :
			       link_in(fd, path, err);
	sigprocmask(SIG_SETMASK, &before, NULL);
	if (fd >= 0)
		close(fd);
	if (!ret)
		ret = sync_directory(dir, err);
	free(copy);
	return ret;
}

int saving_write(struct dbf_source *source, const struct dbf_query *query,
		 const char *path, struct dbf_error *err)
{
	bool is_new = access(path, F_OK);
	char *target = NULL;
	struct stat st;
	int fd, ret;

	if (!strcmp(path, "-"))
		return write_to(STDOUT_FILENO, source, query, "the output",
				err);
	if (lstat(path, &st) || S_ISREG(st.st_mode))
		return saving_replace(source, query, path, err);
	/* The kernel follows the link first, since it may forbid that. */
	fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	if (fd < 0)
		return cannot_write(path, err);
	if (!fstat(fd, &st) && S_ISREG(st.st_mode))
		target = realpath(path, NULL);
	if (target && is_new)
		unlink(target);
	ret = target ? saving_replace(source, query, target, err) :
		       write_to(fd, source, query, path, err);
	close(fd);
	free(target);
	return ret;
}
