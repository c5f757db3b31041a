/* SPDX-License-Identifier: GPL-2.0 */
/* The three commands, and the options that they share. */
#ifndef CSTATE_COMMANDS_H
#define CSTATE_COMMANDS_H

#include <stdlib.h>

#include "cli/program.h"

int cmd_compare(int argc, char **argv);
int cmd_import(int argc, char **argv);
int cmd_record(int argc, char **argv);

extern const char help[];

unsigned long option_number(const char *option, const char *text,
			    unsigned long min, unsigned long max);

/* Whether the argument of --format asks for JSON rather than text. */
bool option_is_json(const char *format);

/* Returns @path, or ends the program if --from gave an @earlier one. */
const char *option_source(const char *earlier, const char *path);

/* Returns @name, or ends the program if it cannot stand in a row. */
char *option_name(const char *option, char *name);

/* Cuts a list at its commas into 1 to @max names, and returns how many. */
size_t option_names(const char *option, char *list, const char **names,
		    size_t max);

void option_governors(char *list, const char *names[2]);

#endif
