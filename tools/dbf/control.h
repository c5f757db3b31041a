/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the commands share that change a running system. */
#ifndef DBF_CONTROL_H
#define DBF_CONTROL_H

#include "dbf/cli.h"
#include "lib/live/live.h"

/* "GLOB [VALUE]", and what to do with each log that GLOB matches. */
struct control {
	struct cli_source from;
	const char *glob;
	const char *text; /* of VALUE; NULL without one */
	int value;
	bool discard, is_switch;
	bool of_closed; /* @change is for the closed logs instead */
	/* Either may be NULL. @change is only given logs that have controls. */
	int (*change)(const struct control *control, const struct dbf_log *log,
		      struct dbf_error *err);
	int (*current)(const struct dbf_log *log);
};

/* Fill @from, @glob, @text and @discard. Exits like cli_option(). */
void control_parse(struct control *control, int argc, char **argv,
		   const char *help, bool takes_discard);

/* Set @value from @text, or exit with a usage error that names @what. */
void control_number(struct control *control, const char *command, int max,
		    const char *what);

/*
 * Call @change for each log, going on after a failure, and print its name with
 * the @current value. Returns the exit status.
 */
int control_run(const struct control *control);

/* cli_open_source() that refuses all but a running system. */
struct dbf_source *control_open(const struct cli_source *from,
				struct dbf_error *err);

int control_write(const char *dir, const char *file, const char *text,
		  struct dbf_error *err);

/* Fail unless the first line of the file is @text. */
int control_check(const char *dir, const char *file, const char *text,
		  struct dbf_error *err);

/* Set one of the switches that dbf.ko has for each log, and read it back. */
int control_switch(const struct dbf_log *log, const char *file, bool on,
		   struct dbf_error *err);

#endif /* DBF_CONTROL_H */
