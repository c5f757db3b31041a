/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Dynamic debug's call sites: reading them, choosing among them, marking them. */
#ifndef DBF_RECORD_SITES_H
#define DBF_RECORD_SITES_H

#include "dbf/cli.h"

#define SITES_CONTROL "/proc/dynamic_debug/control"
/* Flags of no use to people, by which dbf_record.ko knows the sites to divert. */
#define SITES_MARK "=plt"
#define SITES_OFF "=_"

struct site {
	char *file, *module, *function, *flags, *format;
	unsigned int line;
};

/* Those of the kernel and its loaded modules, as of the last sites_read(). */
typedef ARRAY(struct site) sites_t;
extern sites_t sites;

/* A query of dynamic debug. What is NULL or 0 matches anything. */
struct choice {
	const char *text;
	char *function, *file, *format;
	unsigned int first, last;
	bool leaves_out;
};

/* Those of the command line. */
typedef ARRAY(struct choice) choices_t;
extern choices_t choices;

/* Add the words of @text, which may be in quotes. False if one is not closed. */
bool split_words(const char *text, strings_t *words);

void choices_add(const char *text, bool leaves_out);
bool choice_matches(const struct choice *choice, const struct site *site);
bool choices_take(const struct site *site);
/* The same choices for the parameter dyndbg=, in a file of modprobe.d. */
char *choices_print(void);

void sites_read(void);
/* With any flags, if @flags is NULL. */
size_t sites_count(const char *module, const char *flags);
void site_set(const struct site *site, const char *flags);

#endif /* DBF_RECORD_SITES_H */
