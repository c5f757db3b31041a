// SPDX-License-Identifier: GPL-2.0
/* Uses libdbf through its public header alone, in plain C99. */
#include <libdbf.h>
#include <stdlib.h>

static struct dbf_error err;

static void check(bool ok)
{
	if (ok)
		return;
	fprintf(stderr, "%s\n", err.text);
	exit(err.code);
}

static void print_matches(struct dbf_source *source, struct dbf_query *query)
{
	struct dbf_reader *reader = dbf_follow(source, query, &err);
	const struct dbf_record *record;

	check(reader);
	while (dbf_next(reader, &record, &err) > 0) {
		if (record->kind == DBF_RECORD_GAP)
			printf("%s: %d lost\n", record->log->name,
			       (int)record->lost);
		else
			printf("%s: %s, from %s\n", record->log->name,
			       record->data, record->symbol);
	}
	check(dbf_poll(reader, &err) == 0);
	dbf_reader_free(reader);
}

int main(int argc, char **argv)
{
	struct dbf_source *source = dbf_open(argv[argc - 1], NULL, &err);
	struct dbf_query *query = dbf_query_new(&err);
	const struct dbf_log *log;

	check(source && query);
	log = dbf_log_at(source, 1);
	check(!dbf_load_log(source, log, &err));
	printf("%s: %d entries\n", log->name, (int)log->entries);

	check(!dbf_query_set(query, "log", "r*", &err));
	check(!dbf_query_set(query, "grep", "6$", &err));
	print_matches(source, query);
	check(!dbf_write_view(source, dbf_log_at(source, 3), "sprintf", stdout,
			      &err));

	check(dbf_query_set(query, "colour", "red", &err) < 0);
	printf("%d: %s\n", err.code, err.text);
	check(!dbf_read(source, NULL, &err));
	printf("%d: %s\n", err.code, err.text);

	dbf_query_free(query);
	dbf_close(source);
	return 0;
}
