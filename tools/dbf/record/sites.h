/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Dynamic debug's call sites: reading them, choosing among them, marking them. */
#ifndef DBF_RECORD_SITES_H
#define DBF_RECORD_SITES_H

#include "cli/alloc.h"
#include "util/buf.h"

#define SITES_CONTROL "/proc/dynamic_debug/control"
/* Flags of no use to people, by which dbf_record.ko knows the sites to divert. */
#define SITES_MARK "=plt"
#define SITES_OFF "=_"

struct site {
	char *file, *module, *function, *flags, *format;
	unsigned int line;
};

typedef ARRAY(struct site) sites_t;

/* A query of dynamic debug. What is NULL or 0 matches anything. */
struct choice {
	const char *text;
	char *function, *file, *format;
	unsigned int first, last;
	bool leaves_out;
};

typedef ARRAY(struct choice) choices_t;

/* Cut the next word, perhaps in quotes, off *@text. Returns 1, 0 or -1. */
int next_word(char **text, char **word, struct dbf_error *err);

int choices_add(choices_t *choices, const char *text, bool leaves_out,
		struct dbf_error *err);
bool choice_matches(const struct choice *choice, const struct site *site);
bool choices_take(const choices_t *choices, const struct site *site);
/* The same choices for the parameter dyndbg=, in a file of modprobe.d. */
void choices_print(const choices_t *choices, struct dbf_buf *to);

/* Replace @sites by those of the kernel and its loaded modules. */
int sites_read(sites_t *sites, struct dbf_error *err);
size_t sites_count(const sites_t *sites, const char *module, const char *flags);
int site_set(const struct site *site, const char *flags, struct dbf_error *err);

#endif /* DBF_RECORD_SITES_H */
