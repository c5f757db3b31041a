/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The store: a directory with a saved file for each incident. */
#ifndef DBF_COLLECT_STORE_H
#define DBF_COLLECT_STORE_H

#include "dbf/cli.h"

#define STORE_NUMBER "[0-9][0-9][0-9][0-9][0-9][0-9]"
/* The names of a store's files. */
#define STORE_PATTERN STORE_NUMBER "-*T*Z.dbf"

/* $DBF_STORE, or /var/lib/dbf. */
const char *store_default(void);

/* Of the incident in the file at @path. */
long store_number(const char *path);

/*
 * Make the store in @dir if need be, and wait for others. All below need this
 * lock, which lasts until store_unlock() or the end of the process.
 */
void store_lock(const char *dir);
void store_unlock(void);

/* The paths of its files, by number. */
strings_t store_files(void);

/*
 * An incident is known by a time, its @key. Returns the number that it has, or
 * had until its file was removed; else 0.
 */
long store_find(int64_t key);

/*
 * Save @source as a new incident. With a @number, save it beside that one
 * instead, as more evidence that needs no announcement.
 */
void store_add(struct dbf_source *source, int64_t key, long number);

bool store_is_announced(const char *path);
void store_set_announced(const char *path);

#endif /* DBF_COLLECT_STORE_H */
