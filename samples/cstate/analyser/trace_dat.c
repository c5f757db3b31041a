// SPDX-License-Identifier: GPL-2.0
/* Reads power events from trace-cmd's binary file. */
#define _GNU_SOURCE
#include <err.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "capture.h"
#include "cli/alloc.h"
#include "cli/program.h"

#define DAT_MAGIC "\027\010\104tracing"

bool trace_is_dat(const char *path)
{
	char head[sizeof(DAT_MAGIC)] = "";
	struct stat status;
	FILE *file;

	/* Looking into a pipe would use up its first bytes. */
	if (stat(path, &status) || !S_ISREG(status.st_mode))
		return false;
	file = fopen(path, "rbe");
	if (!file)
		return false;
	head[fread(head, 1, sizeof(head) - 1, file)] = '\0';
	fclose(file);
	return !strcmp(head, DAT_MAGIC);
}

#ifdef HAVE_LIBTRACECMD
#include <trace-cmd.h>

static const char unreadable[] =
	"libtracecmd cannot read it (cut off, damaged, or from a newer trace-cmd)";

struct dat_reader {
	struct capture *capture;
	const char *fault;
};

static const char *read_idle(struct capture *capture, struct tep_event *event,
			     struct tep_record *record)
{
	unsigned long long state, cpu;

	if (tep_get_field_val(NULL, event, "state", record, &state, 0) ||
	    tep_get_field_val(NULL, event, "cpu_id", record, &cpu, 0))
		return "a cpu_idle event lacks its state or cpu_id";
	return capture_idle(capture, record->ts, cpu, state);
}

static void read_marker(struct capture *capture, struct tep_event *event,
			const struct tep_record *record)
{
	const struct tep_format_field *field = tep_find_field(event, "buf");
	char *text;

	if (!field || field->offset < 0 || field->offset >= record->size)
		return;
	text = xstrndup((const char *)record->data + field->offset,
			record->size - field->offset);
	capture_marker(capture, text);
	free(text);
}

static int read_record(struct tracecmd_input *input, struct tep_record *record,
		       int cpu, void *context)
{
	struct tep_event *event =
		tep_find_event_by_record(tracecmd_get_tep(input), record);
	const char *name = event ? event->name : "";
	struct dat_reader *reader = context;
	struct capture *capture = reader->capture;

	(void)cpu;
	if (record->missed_events)
		capture->lost = true;
	capture_other(capture, record->ts);
	if (!strcmp(name, "cpu_idle"))
		reader->fault = read_idle(capture, event, record);
	else if (!strcmp(name, "cpu_frequency"))
		capture_frequency(capture, record->ts);
	else if (!strcmp(name, "print"))
		read_marker(capture, event, record);
	return reader->fault ? -1 : 0;
}

static const char *read_buffer(struct capture *capture,
			       struct tracecmd_input *input)
{
	struct dat_reader reader = { .capture = capture };

	tracecmd_iterate_events(input, NULL, 0, read_record, &reader);
	return reader.fault;
}

/* Returns NULL, or why the file cannot be read. */
static const char *read_file(struct capture *capture, const char *path)
{
	struct tracecmd_input *top, *instance;
	const char *fault;

	top = tracecmd_open(path, TRACECMD_FL_LOAD_NO_PLUGINS);
	if (!top)
		return unreadable;
	fault = read_buffer(capture, top);
	/* With "trace-cmd record -B NAME" the events are in an instance. */
	for (int i = 0; !fault && !capture->idle_events &&
			i < tracecmd_buffer_instances(top);
	     i++) {
		instance = tracecmd_buffer_instance_handle(top, i);
		fault = instance ? read_buffer(capture, instance) : unreadable;
		if (instance)
			tracecmd_close(instance);
	}
	tracecmd_close(top);
	return fault;
}

/*
 * libtracecmd 1.3 crashes on a file of version 6 whose data is cut off, so a
 * child process, which leaves no core file, reads it first.
 */
static bool child_survives(struct capture *capture, const char *path)
{
	pid_t child = fork();
	int status;

	if (!child) {
		prctl(PR_SET_DUMPABLE, 0);
		close(STDERR_FILENO);
		read_file(capture, path);
		_exit(EXIT_SUCCESS);
	}
	if (child < 0 || waitpid(child, &status, 0) < 0)
		err(EXIT_FAILURE, "cannot start a process to read %s", path);
	return WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS;
}

void trace_read_dat(struct capture *capture, const char *path)
{
	const char *fault;

	tracecmd_set_loglevel(TEP_LOG_NONE);
	fault = child_survives(capture, path) ? read_file(capture, path) :
						unreadable;
	if (fault)
		errx(fault == unreadable ? EXIT_DAMAGED : EXIT_FAILURE,
		     "%s: %s", path, fault);
}
#else
void trace_read_dat(struct capture *capture, const char *path)
{
	(void)capture;
	errx(EXIT_FAILURE,
	     "%s: this build has no libtracecmd (import the output of 'trace-cmd report', or rebuild with libtracecmd-dev)",
	     path);
}
#endif
