/* SPDX-License-Identifier: GPL-2.0 */
/* What the power events of one run add up to, wherever they were read. */
#ifndef CSTATE_CAPTURE_H
#define CSTATE_CAPTURE_H

#include <stdint.h>

#include "run.h"

/* Linux allows ten idle states. */
#define MAX_STATES 16
#define STATE_AWAKE UINT32_MAX

struct cpu_track {
	bool idle, has_idled;
	unsigned int state; /* the present or the last one */
	uint64_t since;
};

/* Times are nanoseconds on any one clock. */
struct capture {
	/* Earlier events only tell the state in which a CPU begins. */
	uint64_t from, until;
	uint64_t first, last; /* of the events between the two */
	bool has_events;
	bool counts_ticks; /* the times are not nanoseconds after all */

	struct cpu_track *cpus;
	size_t nr_cpus;
	char *names[MAX_STATES]; /* NULL: C and the state's index */
	uint64_t idle_time[MAX_STATES];
	/* From one idle period's state to that of the CPU's next. */
	uint64_t transitions[MAX_STATES][MAX_STATES];
	uint64_t idle_events, frequency_events;

	bool lost;
	char *governor; /* as markers in the trace name it */
	bool governor_changed;
};

void capture_init(struct capture *capture, uint64_t from, uint64_t until);
void capture_free(struct capture *capture);

/*
 * These return NULL, or why the event makes no sense.
 * capture_text() takes the event's name and "state=1 cpu_id=0".
 */
const char *capture_idle(struct capture *capture, uint64_t time, uint64_t cpu,
			 uint64_t state);
const char *capture_text(struct capture *capture, uint64_t time,
			 const char *text);
void capture_frequency(struct capture *capture, uint64_t time);

/* Any other event: it shows how long the trace ran. */
void capture_other(struct capture *capture, uint64_t time);

/* Looks for "governor=NAME" in a marker or a comment. */
void capture_marker(struct capture *capture, const char *text);

/* Closes the idle periods that are open, and gives @run its residencies. */
void capture_finish(struct capture *capture, struct run *run);

/* The readers. Each ends the program if its input is no trace. */
bool trace_is_dat(const char *path);
void trace_read_dat(struct capture *capture, const char *path);
void trace_read_text(struct capture *capture, const char *path);

/*
 * Reads the recorder's log from a dbf source (NULL: the live system). Entries
 * lost before @needed_from do not matter. False if the source is damaged.
 */
bool trace_read_log(struct capture *capture, const char *path,
		    uint64_t needed_from);
void trace_check_log(const char *path);

/* The row of a finished run, and as JSON or text what else was seen. */
void capture_report(const struct capture *capture, const struct run *run,
		    bool json);

#endif
