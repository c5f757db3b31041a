/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What `dbf record` asks of modprobe and of dbf_record.ko. */
#ifndef DBF_RECORD_MODULES_H
#define DBF_RECORD_MODULES_H

#include "dbf/record/sites.h"

/* What modprobe would do for a module. */
struct module_plan {
	char *path; /* NULL if it would load no file */
	bool is_built_in;
	bool has_own_dyndbg; /* the operator has given it that parameter */
};

struct module_plan module_ask(const char *name);
bool module_is_loaded(const char *name);
bool module_file_lacks_sites(const char *path);

/* @text, with the underscores that the kernel has for dashes. */
char *module_name(const char *text);

/* Have modprobe mark the chosen sites from now on, or none. */
void module_set_options(const char *name, bool marks);

/* Exit with the cause if this kernel cannot record now. */
void recorder_check(void);

/* These two report a failure, and return an exit status. */
int recorder_start(const char *name, size_t nr_sites, bool has_keystrokes);
int recorder_stop(const char *name);

strings_t recorder_names(void);

/* Tell the running system's logs of recorded modules how many sites they have. */
void recorder_count_sites(struct dbf_source *source);

#endif /* DBF_RECORD_MODULES_H */
