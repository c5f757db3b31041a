/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CSTATE_COMMANDS_H
#define CSTATE_COMMANDS_H

#include <stddef.h>

int cmd_compare(int argc, char **argv);
int cmd_import(int argc, char **argv);
int cmd_record(int argc, char **argv);

_Noreturn void show_help(void);

/* Returns @name, or ends the program if it cannot stand in a row. */
char *option_name(const char *option, char *name);

/* Cuts a list at its commas into 1 to @max names, and returns how many. */
size_t option_names(const char *option, char *list, const char **names,
		    size_t max);

void option_governors(char *list, const char *names[2]);

#endif
