/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sending an entry to systemd's journal. */
#ifndef DBF_JOURNAL_H
#define DBF_JOURNAL_H

#include "dbf/cli.h"

/* The longest name of a field that the journal takes. */
#define JOURNAL_NAME_MAX 64

/* Fail unless this build can reach a journal, and the system has one. */
int journal_check(void);

/* Add a field to the next entry. Print its value, of any bytes, to the result. */
FILE *journal_field(const char *name);

/* Send the entry, with @size bytes of @message behind "@prefix: " if there is one. */
void journal_send(int priority, const char *prefix, const char *message,
		  size_t size);

#endif /* DBF_JOURNAL_H */
