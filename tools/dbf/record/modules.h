/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What `dbf record` asks of modprobe and of dbf_record.ko. */
#ifndef DBF_RECORD_MODULES_H
#define DBF_RECORD_MODULES_H

#include "dbf/record/sites.h"

typedef ARRAY(char *) names_t;

/* What modprobe would do for a module. */
struct module_plan {
	char *path; /* NULL if it would load no file */
	bool is_built_in;
	bool has_own_dyndbg; /* the operator has given it that parameter */
};

void module_ask(const char *name, struct module_plan *plan);
bool module_is_loaded(const char *name);
bool module_file_lacks_sites(const char *path);

/* Have modprobe mark the chosen sites from now on, or none with NULL. */
int module_set_options(const char *name, const choices_t *choices,
		       struct dbf_error *err);

/* Fail with the cause if this kernel cannot record now. */
int recorder_check(struct dbf_error *err);
int recorder_start(const char *name, size_t nr_sites, bool has_keystrokes,
		   struct dbf_error *err);
int recorder_stop(const char *name, struct dbf_error *err);
void recorder_names(names_t *names);

#endif /* DBF_RECORD_MODULES_H */
