/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The store: a directory with a saved file for each incident. */
#ifndef DBF_COLLECT_STORE_H
#define DBF_COLLECT_STORE_H

#include "dbf/cli.h"
#include "cli/alloc.h"

struct store_file {
	char *path;
	const char *name; /* the end of @path */
	long number;
	int64_t size;
};

struct store {
	const char *dir;
	ARRAY(struct store_file) files; /* by number */
	/* Only while it is locked: */
	ARRAY(char *) announced; /* names, also of files that are gone */
	int fd;
};

/* $DBF_STORE, or /var/lib/dbf. */
const char *store_default(void);

/* Whether a file of this name belongs to a store. */
bool store_owns(const char *name);

/* List the files. Call store_close() whatever this returns. */
int store_read(struct store *store, const char *dir, struct dbf_error *err);
/* The same in order to change it: make it if need be, and wait for others. */
int store_lock(struct store *store, const char *dir, struct dbf_error *err);
void store_close(struct store *store);

/*
 * An incident is known by a time, its @key. Returns the number that it has, or
 * had until its file was removed; else 0.
 */
long store_find(const struct store *store, int64_t key);

/*
 * Save @source as a new incident. With a @number, save it beside that one
 * instead, as more evidence that needs no announcement.
 */
int store_add(struct store *store, struct dbf_source *source, int64_t key,
	      long number, struct dbf_error *err);

bool store_is_announced(const struct store *store, const char *name);
int store_set_announced(struct store *store, const char *name,
			struct dbf_error *err);

/* Remove file number @index of @files. */
int store_remove(struct store *store, size_t index, struct dbf_error *err);

#endif /* DBF_COLLECT_STORE_H */
