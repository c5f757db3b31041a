// SPDX-License-Identifier: GPL-2.0
/*
 * stress-disturb SECONDS ROUNDS: does all that an operator can do to the log
 * "stress", all at once, for at least so long and each thing at least so often.
 * It runs in that log's directory of views, and prints how often it did what.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PICK(array, round) ((array)[(round) % COUNT(array)])

struct action {
	const char *name;
	void (*act)(unsigned int round);
	unsigned int pause_ms;
	atomic_uint rounds;
	pthread_t thread;
};

static atomic_bool finished;

static void write_control(const char *path, const char *value)
{
	int fd = open(path, O_WRONLY);

	if (fd < 0 || write(fd, value, strlen(value)) < 0)
		err(1, "%s: %s", path, value);
	close(fd);
}

/* A file that comes and goes may be missing, or go while it is read. */
static void read_file(const char *path, bool may_go)
{
	int fd = open(path, O_RDONLY);
	char buffer[1000];
	ssize_t got = fd;

	while (fd >= 0 && (got = read(fd, buffer, sizeof(buffer))) > 0)
		;
	if (got < 0 && !(may_go && (errno == ENOENT || errno == EIO)))
		err(1, "%s", path);
	if (fd >= 0)
		close(fd);
}

static void resize(unsigned int round)
{
	static const char *const sizes[] = { "1 keep", "3 keep", "2",
					     "4 keep", "1",	 "2 keep" };

	write_control("pages", PICK(sizes, round));
}

static void flush(unsigned int round)
{
	static const char *const areas[] = { "0", "1", "2", "-" };

	write_control("flush", PICK(areas, round));
}

/* The client logs at levels 1 and 6, so its entries can still be counted. */
static void set_level(unsigned int round)
{
	static const char *const levels[] = { "1", "3", "5", "2", "4" };

	write_control("level", PICK(levels, round));
}

static void read_lasting(unsigned int round)
{
	static const char *const paths[] = { "hex_ascii",
					     "../../dbf/stress/records",
					     "../../dbf/stress/stats" };

	read_file(PICK(paths, round), false);
}

static void read_reentrant(unsigned int round)
{
	(void)round;
	read_file("reentrant", true);
}

static void read_passing(unsigned int round)
{
	static const char *const paths[] = { "../transient/sprintf", "client",
					     "../../dbf/transient/records",
					     "../../dbf/transient/stats",
					     "double" };

	read_file(PICK(paths, round), true);
}

static void reload_client(unsigned int round)
{
	static const char *const names[] = { "dbf_test_client",
					     "dbf_test_double" };
	const char *name = PICK(names, round);
	char path[64];
	int fd;

	snprintf(path, sizeof(path), "/modules/%s.ko", name);
	fd = open(path, O_RDONLY);
	if (fd < 0 || syscall(SYS_finit_module, fd, "share=stress", 0))
		err(1, "%s", path);
	close(fd);
	usleep(50 * 1000);
	if (syscall(SYS_delete_module, name, O_NONBLOCK))
		err(1, "unloading %s", name);
}

static struct action actions[] = {
	{ .name = "resize", .act = resize, .pause_ms = 30 },
	{ .name = "flush", .act = flush, .pause_ms = 70 },
	{ .name = "level", .act = set_level, .pause_ms = 40 },
	{ .name = "read", .act = read_lasting, .pause_ms = 200 },
	{ .name = "read_reentrant", .act = read_reentrant, .pause_ms = 100 },
	{ .name = "read_passing", .act = read_passing, .pause_ms = 50 },
	{ .name = "reload", .act = reload_client, .pause_ms = 200 },
};

static void *repeat(void *data)
{
	struct action *action = data;

	while (!finished) {
		action->act(action->rounds);
		action->rounds++;
		usleep(action->pause_ms * 1000);
	}
	return NULL;
}

int main(int argc, char **argv)
{
	struct action *action, *end = actions + COUNT(actions);

	if (argc != 3)
		errx(2, "usage: stress-disturb SECONDS ROUNDS");
	for (action = actions; action < end; action++)
		if (pthread_create(&action->thread, NULL, repeat, action))
			errx(1, "cannot start a thread");

	sleep((unsigned int)strtoul(argv[1], NULL, 10));
	for (action = actions; action < end; action++)
		while (action->rounds < strtoul(argv[2], NULL, 10))
			usleep(100 * 1000);
	finished = true;

	for (action = actions; action < end; action++) {
		pthread_join(action->thread, NULL);
		printf("%s %u\n", action->name, action->rounds);
	}
	return 0;
}
