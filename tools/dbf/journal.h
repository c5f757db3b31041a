/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sending an entry to systemd's journal. */
#ifndef DBF_JOURNAL_H
#define DBF_JOURNAL_H

#include <sys/uio.h>

#include "dbf/cli.h"
#include "cli/alloc.h"

/* The longest name of a field that the journal takes. */
#define JOURNAL_NAME_MAX 64

/* Starts as all zeros. */
struct journal_entry {
	ARRAY(struct iovec) fields;
};

/* Fail unless this build can reach a journal, and the system has one. */
int journal_check(struct dbf_error *err);

/* Add "NAME=value". The value may hold any bytes. */
void journal_add(struct journal_entry *entry, const char *format, ...)
	DBF_PRINTF(2, 3);
void journal_add_bytes(struct journal_entry *entry, const char *name,
		       const char *value, size_t size);

/* Send @entry with this message, and free its fields. */
int journal_send(struct journal_entry *entry, int priority, const char *message,
		 size_t size, struct dbf_error *err);

#endif /* DBF_JOURNAL_H */
