// SPDX-License-Identifier: GPL-2.0-or-later
/* Sending an entry to systemd's journal. */
#include "dbf/journal.h"

#include <sys/uio.h>
#include <unistd.h>

#ifdef HAVE_LIBSYSTEMD
#define SD_JOURNAL_SUPPRESS_LOCATION
#include <systemd/sd-journal.h>

#define JOURNAL_SOCKET "/run/systemd/journal/socket"

/* Where there is no journal, libsystemd reports that all was sent. */
int journal_check(void)
{
	if (access(JOURNAL_SOCKET, W_OK))
		return dbf_fail_errno(&cli_err, errno,
				      "no journal: " JOURNAL_SOCKET);
	return 0;
}
#else
#define sd_journal_sendv(fields, count) (-ENOSYS)

int journal_check(void)
{
	return dbf_fail(&cli_err,
			"no journal: this dbf was built without libsystemd");
}
#endif

/* The fields of the next entry, one after another, and where each starts. */
static FILE *stream;
static char *text;
static size_t text_size;
static ARRAY(size_t) starts;

FILE *journal_field(const char *name)
{
	if (!stream)
		stream = xchecked(open_memstream(&text, &text_size));
	array_push(starts, (size_t)ftell(stream));
	fprintf(stream, "%s=", name);
	return stream;
}

void journal_send(int priority, const char *prefix, const char *message,
		  size_t size)
{
	struct iovec *fields;
	size_t end;

	/* With a control character in it, journalctl would show "[blob data]". */
	journal_field("MESSAGE");
	if (prefix) {
		dbf_terminal_text(stream, prefix, strlen(prefix));
		fputs(": ", stream);
	}
	dbf_terminal_text(stream, message, size);
	fprintf(journal_field("PRIORITY"), "%d", priority);
	fputs("dbf", journal_field("SYSLOG_IDENTIFIER"));
	if (fflush(stream) || ferror(stream))
		cli_die("out of memory");
	fields = xcalloc(starts.count, sizeof(*fields));
	end = (size_t)ftell(stream);
	for (size_t i = starts.count; i--; end = starts.at[i])
		fields[i] = (struct iovec){ text + starts.at[i],
					    end - starts.at[i] };
	errno = -sd_journal_sendv(fields, (int)starts.count);
	if (errno > 0)
		exit(cli_fail_errno("cannot write to", "the journal"));
	free(fields);
	starts.count = 0;
	fseek(stream, 0, SEEK_SET);
}
