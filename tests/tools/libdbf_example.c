// SPDX-License-Identifier: GPL-2.0
/* The example in Documentation/reference/libdbf.rst. */
#include <libdbf.h>

static int print_exceptions(struct dbf_source *source, struct dbf_error *err)
{
	struct dbf_reader *reader = dbf_read(source, NULL, err);
	const struct dbf_record *record;
	int more = -1;

	while (reader && (more = dbf_next(reader, &record, err)) > 0)
		if (record->kind == DBF_RECORD_TEXT && record->exception)
			printf("%s: %s\n", record->log->name, record->data);
	dbf_reader_free(reader);
	return more;
}

int main(int argc, char **argv)
{
	struct dbf_error err;
	struct dbf_source *source;
	int status = 0;

	source = dbf_open(argc > 1 ? argv[1] : NULL, NULL, &err);
	if (!source || print_exceptions(source, &err)) {
		fprintf(stderr, "%s\n", err.text);
		status = err.code;
	}
	dbf_close(source);
	return status;
}
