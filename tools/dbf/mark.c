// SPDX-License-Identifier: GPL-2.0-or-later
/* dbf mark: one marker, written to a dbf log and to ftrace at once. */
#include "cli/number.h"
#include "dbf/cli.h"
#include <uapi/dbf_stream.h>
#include "lib/live/mounts.h"
#include "util/times.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <mntent.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const char help[] =
	"Usage: dbf mark [--sync N | --id N] [OPTION...]\n"
	"Write one marker for `dbf timeline` to a dbf log, to ftrace's trace_marker and\n"
	"to standard output. That line has the monotonic time just before (mono_ns), how\n"
	"long the marker took in all (latency_ns), and each write's share of that.\n"
	"\n"
	"  --sync N      a marker that ties the clocks together; the default, with the\n"
	"                monotonic time in microseconds as N\n"
	"  --id N        an event\n"
	"  --log LOG     write to this log, in place of " DBF_MARK_LOG "\n"
	"  --no-dbf      leave out the dbf log\n"
	"  --no-ftrace   leave out trace_marker\n"
	"\n"
	"Examples:\n"
	"  dbf mark --sync 0 >>app.log\n"
	"  dbf mark --log sensor --no-ftrace --id 17\n";

struct sink {
	const char *name; /* in the output and in --no-NAME */
	bool skipped;
	char path[PATH_MAX];
	int fd, error;
	int64_t took;
};

enum {
	SINK_DBF,
	SINK_FTRACE,
	NR_SINKS
};

struct mark {
	const char *tag, *log;
	uint64_t number;
	struct sink sinks[NR_SINKS];
};

static int64_t monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * DBF_SECOND + now.tv_nsec;
}

static void locate_in_tracefs(struct sink *sink)
{
	FILE *table = setmntent("/proc/self/mounts", "r");
	const struct mntent *mount;

	if (!table)
		return;
	while ((mount = getmntent(table)) &&
	       strcmp(mount->mnt_type, "tracefs") != 0)
		;
	if (mount)
		snprintf(sink->path, sizeof(sink->path), "%s/trace_marker",
			 mount->mnt_dir);
	endmntent(table);
}

/* A sink whose file system is not mounted is left without a path. */
static void locate_sinks(struct mark *mark)
{
	struct sink *dbf = &mark->sinks[SINK_DBF];
	struct sink *ftrace = &mark->sinks[SINK_FTRACE];
	struct dbf_buf debugfs = { 0 };

	if (!dbf_find_debugfs(&debugfs, NULL)) {
		snprintf(dbf->path, sizeof(dbf->path), "%s/dbf/%s%s",
			 debugfs.data, mark->log ? mark->log : "",
			 mark->log ? "/mark" : ".mark");
		snprintf(ftrace->path, sizeof(ftrace->path),
			 "%s/tracing/trace_marker", debugfs.data);
	}
	dbf_buf_free(&debugfs);
	locate_in_tracefs(ftrace);
}

static void open_sinks(struct mark *mark)
{
	for (struct sink *sink = mark->sinks; sink < mark->sinks + NR_SINKS;
	     sink++) {
		sink->fd = -1;
		if (sink->skipped)
			continue;
		sink->fd = open(sink->path, O_WRONLY | O_CLOEXEC);
		sink->error = sink->fd < 0 ? errno : 0;
	}
}

/* Nothing but the writes stands between the first reading and the last. */
static void write_sinks(struct mark *mark)
{
	char text[48];
	int length = snprintf(text, sizeof(text), "%s=%" PRIu64 "\n", mark->tag,
			      mark->number);
	int64_t start = monotonic_ns(), latest = start;

	for (struct sink *sink = mark->sinks; sink < mark->sinks + NR_SINKS;
	     sink++) {
		if (sink->fd < 0)
			continue;
		if (write(sink->fd, text, length) < 0)
			sink->error = errno;
		sink->took = monotonic_ns() - latest;
		latest += sink->took;
	}
	printf("mono_ns=%" PRId64 " %.*s latency_ns=%" PRId64, start,
	       length - 1, text, latest - start);
	for (struct sink *sink = mark->sinks; sink < mark->sinks + NR_SINKS;
	     sink++)
		if (!sink->skipped && !sink->error)
			printf(" %s_ns=%" PRId64, sink->name, sink->took);
	putchar('\n');
}

static const char *explain(const struct mark *mark, const struct sink *sink)
{
	bool is_dbf = sink == &mark->sinks[SINK_DBF];

	if (!sink->path[0])
		return is_dbf ? "debugfs is not mounted" :
				"tracefs is not mounted";
	if (sink->error == EACCES)
		return "permission denied; run as root";
	if (sink->error == EPERM)
		return "not permitted, as under kernel lockdown";
	if (sink->error == ENOENT && is_dbf)
		return mark->log ? "no such log; see `dbf list`" :
				   "dbf.ko is not loaded";
	if (sink->error == ENODATA)
		return "the log is off, stopped or without pages; see `dbf status`";
	if (sink->error == EBADF)
		return "tracing is off; write 1 to tracing_on";
	return strerror(sink->error);
}

static int close_sinks(const struct mark *mark)
{
	int status = 0;

	for (const struct sink *sink = mark->sinks;
	     sink < mark->sinks + NR_SINKS; sink++) {
		if (sink->fd >= 0)
			close(sink->fd);
		if (!sink->error)
			continue;
		cli_warn("%s: %s (--no-%s marks without it)",
			 sink->path[0] ? sink->path : sink->name,
			 explain(mark, sink), sink->name);
		status = EXIT_FAILED;
	}
	return status;
}

static int set_tag(struct mark *mark, const char *tag, const char *value)
{
	struct number number;

	if (mark->tag)
		return cli_usage("mark", "give one --sync or one --id");
	if (!number_parse(value, false, &number) || number.negative ||
	    number.fraction)
		return cli_usage("mark", "--%s %s: not a whole number", tag,
				 value);
	mark->tag = tag;
	mark->number = number.whole;
	return 0;
}

static int parse_options(int argc, char **argv, struct mark *mark)
{
	static const struct option options[] = {
		{ "sync", required_argument, NULL, 's' },
		{ "id", required_argument, NULL, 'i' },
		{ "log", required_argument, NULL, 'l' },
		{ "no-dbf", no_argument, NULL, 'D' },
		{ "no-ftrace", no_argument, NULL, 'F' },
		{ 0 },
	};
	int option;

	while ((option = cli_option(argc, argv, "", options, help)) != -1) {
		if (option == 'l')
			mark->log = optarg;
		else if (option == 'D' || option == 'F')
			mark->sinks[option == 'D' ? SINK_DBF : SINK_FTRACE]
				.skipped = true;
		else if (set_tag(mark, option == 's' ? "sync" : "id", optarg))
			return EXIT_USAGE;
	}
	if (optind < argc)
		return cli_usage("mark", "unexpected argument %s",
				 argv[optind]);
	if (mark->log && (!mark->log[0] || strchr(mark->log, '/') ||
			  strlen(mark->log) > NAME_MAX))
		return cli_usage("mark", "--log %s: not the name of a log",
				 mark->log);
	return 0;
}

int cmd_mark(int argc, char **argv)
{
	struct mark mark = { .sinks = { { .name = "dbf" },
					{ .name = "ftrace" } } };
	int status = parse_options(argc, argv, &mark);

	if (status)
		return status;
	if (!mark.tag) {
		mark.tag = "sync";
		mark.number = monotonic_ns() / 1000;
	}
	locate_sinks(&mark);
	open_sinks(&mark);
	write_sinks(&mark);
	return close_sinks(&mark);
}
