// SPDX-License-Identifier: GPL-2.0
/*
 * usage: query read|follow|save|describe [KEY=VALUE]...
 *
 * Runs a query through libdbf. The key "from" names a source, "+KEY" adds a
 * property and "-KEY" removes one. "follow" makes one pass, and one more after each
 * "then=COMMAND"; it leaves its position in the file "position". "save" writes
 * to standard output.
 */
#include <inttypes.h>
#include <libdbf.h>
#include <stdlib.h>
#include <string.h>

static struct dbf_error err;

static void check(bool ok)
{
	if (ok)
		return;
	fprintf(stderr, "%s\n", err.text);
	exit(err.code ? err.code : 1);
}

static void print_pass(struct dbf_reader *reader)
{
	const struct dbf_record *record;
	int more;

	while ((more = dbf_next(reader, &record, &err)) > 0) {
		if (record->after_skip)
			puts("--");
		if (record->kind == DBF_RECORD_GAP)
			printf("%s lost %" PRId64 "\n", record->log->name,
			       record->lost);
		else if (record->kind == DBF_RECORD_INCIDENT)
			printf("#%" PRIu64 " %s\n", record->incident->number,
			       record->data);
		else if (record->log->kernel)
			printf("<%u,%u>%s\n", record->level, record->cpu,
			       record->data);
		else
			puts(record->text ? record->text : record->data);
	}
	check(!more);
}

static void follow(struct dbf_reader *reader, char **arguments)
{
	FILE *file = fopen("position", "w");
	char *position;

	check(reader && file);
	print_pass(reader);
	for (; *arguments; arguments++) {
		if (strcmp(*arguments, "then") != 0)
			continue;
		fflush(stdout);
		/* NOLINTNEXTLINE(cert-env33-c) */
		check(!system(*arguments + sizeof("then")) &&
		      dbf_poll(reader, &err) > 0);
		print_pass(reader);
	}
	position = dbf_reader_position(reader, &err);
	check(position);
	fputs(position, file);
	fclose(file);
	free(position);
}

static void describe(const struct dbf_source *source)
{
	const struct dbf_info *info = dbf_source_info(source);
	const struct dbf_incident_info *incident;
	const struct dbf_property *property;
	const struct dbf_log *log;

	printf("%" PRId64 " incidents, %" PRId64 " unsaved\n", info->incidents,
	       info->unsaved);
	for (size_t i = 0; (incident = dbf_incident_at(source, i)); i++) {
		printf("#%" PRIu64 " %s '%s'", incident->number, incident->kind,
		       incident->words);
		for (const char *const *name = incident->logs; *name; name++)
			printf(" [%s]", *name);
		puts(incident->released ? " released" : "");
	}
	for (size_t i = 0; (property = dbf_property_at(source, i)); i++)
		printf("%s=%s\n", property->key, property->value);
	for (size_t i = 0; (log = dbf_log_at(source, i)); i++)
		printf("%s %" PRId64 "%s\n", log->name, log->bytes,
		       log->payload ? " payload" : "");
}

int main(int argc, char **argv)
{
	struct dbf_query *query = dbf_query_new(&err);
	struct dbf_reader *reader = NULL;
	struct dbf_source *source;
	const char *paths[4];
	size_t count = 0;

	check(query && argc > 1);
	for (int i = 2; i < argc; i++) {
		char *value = strchr(argv[i], '=');

		check(value && count < 4);
		*value++ = '\0';
		if (!strcmp(argv[i], "from"))
			paths[count++] = value;
		else if (*argv[i] >= 'a' && strcmp(argv[i], "then") != 0)
			check(!dbf_query_set(query, argv[i], value, &err));
	}
	source = dbf_open_all(paths, count, NULL, &err);
	check(source);
	for (int i = 2; i < argc; i++)
		if (*argv[i] == '+' || *argv[i] == '-')
			check(!dbf_property_add(
				source, argv[i] + 1,
				*argv[i] == '+' ?
					argv[i] + strlen(argv[i]) + 1 :
					NULL,
				&err));
	if (!strcmp(argv[1], "save")) {
		check(!dbf_save_query(source, query, stdout, &err));
	} else if (!strcmp(argv[1], "describe")) {
		describe(source);
	} else if (!strcmp(argv[1], "follow")) {
		reader = dbf_follow(source, query, &err);
		follow(reader, argv + 2);
	} else {
		reader = dbf_read(source, query, &err);
		check(reader);
		print_pass(reader);
	}
	count = dbf_source_info(source)->damaged;
	dbf_reader_free(reader);
	dbf_close(source);
	dbf_query_free(query);
	return count ? DBF_ERR_DAMAGED : 0;
}
