// SPDX-License-Identifier: GPL-2.0-or-later
/* Sending an entry to systemd's journal. */
#include "dbf/journal.h"

#include <errno.h>
#include <stdarg.h>
#include <unistd.h>

#include "util/buf.h"

#ifdef HAVE_LIBSYSTEMD
#define SD_JOURNAL_SUPPRESS_LOCATION
#include <systemd/sd-journal.h>

#define JOURNAL_SOCKET "/run/systemd/journal/socket"

/* Where there is no journal, libsystemd reports that all was sent. */
int journal_check(struct dbf_error *err)
{
	if (access(JOURNAL_SOCKET, W_OK))
		return dbf_fail_errno(err, errno,
				      "no journal: " JOURNAL_SOCKET);
	return 0;
}
#else
#define sd_journal_sendv(fields, count) (-ENOSYS)

int journal_check(struct dbf_error *err)
{
	return dbf_fail(err,
			"no journal: this dbf was built without libsystemd");
}
#endif

void journal_add(struct journal_entry *entry, const char *format, ...)
{
	char *field = NULL;
	FILE *memory = cli_memory_stream(&field);
	va_list args;

	va_start(args, format);
	vfprintf(memory, format, args);
	va_end(args);
	cli_memory_close(memory);
	array_push(entry->fields, (struct iovec){ field, strlen(field) });
}

void journal_add_bytes(struct journal_entry *entry, const char *name,
		       const char *value, size_t size)
{
	size_t head = strlen(name) + 1;
	char *field = xcalloc(head + size + 1, 1);

	snprintf(field, head + 1, "%s=", name);
	if (size)
		memcpy(field + head, value, size);
	array_push(entry->fields, (struct iovec){ field, head + size });
}

int journal_send(struct journal_entry *entry, int priority, const char *message,
		 size_t size, struct dbf_error *err)
{
	/* With a control character in it, journalctl would show "[blob data]". */
	char *text = cli_escaped(message, size);
	int ret;

	journal_add(entry, "MESSAGE=%s", text);
	journal_add(entry, "PRIORITY=%d", priority);
	journal_add(entry, "SYSLOG_IDENTIFIER=dbf");
	ret = sd_journal_sendv(entry->fields.at, (int)entry->fields.count);
	for (size_t i = 0; i < entry->fields.count; i++)
		free(entry->fields.at[i].iov_base);
	free(entry->fields.at);
	free(text);
	return ret < 0 ? dbf_fail_errno(err, -ret,
					"cannot write to the journal") :
			 0;
}
