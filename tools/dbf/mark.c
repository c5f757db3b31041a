// SPDX-License-Identifier: GPL-2.0-or-later
/* dbf mark: one marker, written to a dbf log and to ftrace at once. */
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include <uapi/dbf_stream.h>

#include "cli/number.h"
#include "dbf/cli.h"
#include "lib/live/live.h"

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

static struct sink {
	const char *name; /* in the output and in --no-NAME */
	const char *path; /* NULL if its file system is not mounted */
	int skipped, fd, error;
	int64_t took;
} dbf = { .name = "dbf" }, ftrace = { .name = "ftrace" };

static const char *log_name;

static void locate_sinks(void)
{
	struct dbf_path debugfs, tracefs;

	if (!dbf_find_debugfs(&debugfs, NULL)) {
		dbf.path = log_name ? xasprintf("%s/dbf/%s/mark", debugfs.text,
						log_name) :
				      xasprintf("%s/dbf/.mark", debugfs.text);
		ftrace.path =
			xasprintf("%s/tracing/trace_marker", debugfs.text);
	}
	dbf_find_mount(&tracefs, "tracefs");
	if (*tracefs.text)
		ftrace.path = xasprintf("%s/trace_marker", tracefs.text);
}

static void open_sink(struct sink *sink)
{
	if (sink->skipped)
		return;
	sink->fd = sink->path ? open(sink->path, O_WRONLY | O_CLOEXEC) : -1;
	if (sink->fd < 0)
		sink->error = sink->path ? errno : ENOENT;
}

/* Returns the time at which it was done. */
static int64_t write_sink(struct sink *sink, const char *text, int64_t start)
{
	if (sink->skipped || sink->error)
		return start;
	if (write(sink->fd, text, strlen(text)) < 0)
		sink->error = errno;
	sink->took = cli_monotonic() - start;
	return start + sink->took;
}

static const char *explain(const struct sink *sink)
{
	if (!sink->path)
		return sink == &dbf ? "debugfs is not mounted" :
				      "tracefs is not mounted";
	if (sink->error == EACCES)
		return "permission denied; run as root";
	if (sink->error == EPERM)
		return "not permitted, as under kernel lockdown";
	if (sink->error == ENOENT && sink == &dbf)
		return log_name ? "no such log; see `dbf list`" :
				  "dbf.ko is not loaded";
	if (sink->error == ENODATA)
		return "the log is off, stopped or without pages; see `dbf status`";
	if (sink->error == EBADF)
		return "tracing is off; write 1 to tracing_on";
	return strerror(sink->error);
}

/* Add its share to @line, or say why it has none. Returns an exit status. */
static int report_sink(const struct sink *sink, char **line)
{
	if (sink->error)
		return cli_fail("%s: %s (--no-%s marks without it)",
				sink->path ? sink->path : sink->name,
				explain(sink), sink->name);
	if (!sink->skipped)
		xappend(line, " %s_ns=%" PRId64, sink->name, sink->took);
	return 0;
}

static int mark(const char *tag)
{
	char *text = xasprintf("%s\n", tag), *line;
	int64_t start, end;
	int status;

	locate_sinks();
	open_sink(&dbf);
	open_sink(&ftrace);
	/* Nothing but the writes stands between the first reading and the last. */
	start = cli_monotonic();
	end = write_sink(&ftrace, text, write_sink(&dbf, text, start));
	line = xasprintf("mono_ns=%" PRId64 " %s latency_ns=%" PRId64, start,
			 tag, end - start);
	status = report_sink(&dbf, &line);
	status |= report_sink(&ftrace, &line);
	puts(line);
	return status;
}

static char *parse_tag(const char *key)
{
	struct number number;

	if (!number_parse(optarg, false, &number) || number.negative ||
	    number.fraction)
		cli_usage("--%s %s: not a whole number", key, optarg);
	return xasprintf("%s=%" PRIu64, key, number.whole);
}

int cmd_mark(int argc, char **argv)
{
	static const struct option options[] = {
		{ "sync", required_argument, NULL, 's' },
		{ "id", required_argument, NULL, 'i' },
		{ "log", required_argument, NULL, 'l' },
		{ "no-dbf", no_argument, &dbf.skipped, 1 },
		{ "no-ftrace", no_argument, &ftrace.skipped, 1 },
		{ 0 },
	};
	const char *tag = NULL;
	int option;

	while ((option = cli_option(argc, argv, "", options, help)) != -1) {
		if (option == 'l')
			log_name = optarg;
		else if (option && tag)
			cli_usage("give one --sync or one --id");
		else if (option)
			tag = parse_tag(option == 's' ? "sync" : "id");
	}
	if (optind < argc)
		cli_usage("unexpected argument %s", argv[optind]);
	if (log_name && (!*log_name || strchr(log_name, '/') ||
			 strlen(log_name) > NAME_MAX))
		cli_usage("--log %s: not the name of a log", log_name);
	return mark(tag ? tag :
			  xasprintf("sync=%" PRId64, cli_monotonic() / 1000));
}
