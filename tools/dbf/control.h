/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the commands share that change a running system. */
#ifndef DBF_CONTROL_H
#define DBF_CONTROL_H

#include "dbf/cli.h"
#include "lib/live/live.h"

#define CONTROL_TOO_MANY \
	"too many arguments: did the shell expand a glob that needs quotes?"

/* In place of a value: nothing is to be changed. */
#define CONTROL_ASK (-2)

/*
 * Take "GLOB [VALUE]", and --discard if there is a place for that. Returns VALUE
 * or NULL, and leaves GLOB at argv[optind].
 */
const char *control_parse(int argc, char **argv, int *discard,
			  const char *help);

/* Exits with a usage error that names @what, unless @text is such a number. */
int control_number(const char *text, int max, const char *what);

/* cli_open() that refuses all but a running system. */
struct dbf_source *control_open(void);

/*
 * Call @action for each log that matches @glob and has controls, or else is
 * @closed; with CONTROL_ASK, for each that matches in any source. It goes on
 * after a failure. This and all below return an exit status.
 */
int control_each(const char *glob, bool closed,
		 int (*action)(const struct dbf_log *log, int value),
		 int value);

int control_write(const char *dir, const char *file, const char *text);

/* Fail unless the first line of the file is @text. */
int control_check(const char *dir, const char *file, const char *text);

/* Set one of the switches that dbf.ko has for each log, and read it back. */
int control_switch(const struct dbf_log *log, const char *file, bool on);

#endif /* DBF_CONTROL_H */
