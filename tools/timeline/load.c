// SPDX-License-Identifier: GPL-2.0-or-later
/* Recognise a source's type, and hand it to its reader. */
#include "timeline/input.h"
#include "timeline/words.h"
#include "lib/open/kind.h"
#include "lib/text/header.h"
#include "cli/ftrace.h"
#include "util/lines.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define TRACE_DAT_MAGIC "\x17\x08\x44tracing"

/* What the lines so far speak for. */
struct evidence {
	bool dbf, ftrace, log, field;
};

static void weigh_line(struct source *source, struct dbf_lines *lines,
		       struct evidence *seen)
{
	char *line = lines->text;
	const char *words;
	struct ftrace_line parsed;
	struct dbf_header header;

	seen->dbf |=
		dbf_find_header(line, line + lines->size, DBF_NO_AREA, &header);
	seen->ftrace |= !strncmp(line, "# tracer: ", strlen("# tracer: ")) ||
			ftrace_parse(line, &parsed) == FTRACE_EVENT;
	words = spell_out_json(line, &source->words);
	words = words ? words : line;
	seen->log |= (find_value(words, source->tag_names[TAG_ID]) ||
		      find_value(words, source->tag_names[TAG_SYNC])) &&
		     starts_with_time(source, line);
	seen->field |= source->field && find_value(words, source->field);
}

/* Judges by the first 64 KiB, or by the first line after them that tells. */
static int classify_text(struct source *source, struct dbf_input *in)
{
	struct dbf_lines lines = { in, .clean = true };
	struct evidence seen = { 0 };
	struct dbf_buf head = { 0 };
	int more = 0;
	bool csv;

	while (head.size < DBF_INPUT_HEAD && !head.failed &&
	       (more = source_next_line(source, &lines)) > 0) {
		dbf_buf_printf(&head, "%s\n", lines.text);
		weigh_line(source, &lines, &seen);
	}
	csv = head.data && !seen.field && looks_like_csv(source, head.data);
	while (more > 0 && !csv && !source->field && !seen.dbf &&
	       !seen.ftrace && !seen.log &&
	       (more = source_next_line(source, &lines)) > 0)
		weigh_line(source, &lines, &seen);
	if (seen.dbf)
		source->type = SOURCE_DBF;
	else if (seen.ftrace)
		source->type = SOURCE_FTRACE;
	else if (csv)
		source->type = SOURCE_CSV;
	else if (seen.log || source->field)
		source->type = SOURCE_LOG;
	dbf_buf_free(&head);
	dbf_lines_free(&lines);
	return more < 0 ? -1 : 0;
}

/* Leaves SOURCE_AUTO if nothing speaks for any type. */
static int classify(struct source *source, struct dbf_input *in)
{
	const unsigned char *head;
	struct dbf_error err;
	ssize_t size = dbf_input_peek(in, &head, &err);

	if (size < 0)
		return source_fail(source, "%s", err.text);
	if (!size)
		return source_fail(source, "%s is empty", source->path);
	if ((size_t)size >= strlen(TRACE_DAT_MAGIC) &&
	    !memcmp(head, TRACE_DAT_MAGIC, strlen(TRACE_DAT_MAGIC)))
		return source_fail(
			source,
			"%s is trace-cmd's binary file (give the output of `trace-cmd report -t`)",
			source->path);
	if (source->type != SOURCE_AUTO)
		return 0;
	if (dbf_is_text(dbf_kind_of(in)))
		return classify_text(source, in);
	source->type = SOURCE_DBF;
	return 0;
}

static int read_text(struct source *source, struct dbf_input *in)
{
	struct dbf_lines lines = { in, .clean = true };
	struct dbf_buf text = { 0 };
	struct dbf_error err;
	int result;

	if (source->only && source->type != SOURCE_FTRACE)
		return source_fail(
			source,
			"only= chooses dbf logs or ftrace events, but %s is of type %s",
			source->path, source_type_name(source->type));
	if (source->type == SOURCE_FTRACE)
		result = read_ftrace(source, &lines);
	else if (source->type == SOURCE_LOG)
		result = read_log(source, &lines);
	else if (dbf_lines_join(&lines, &text, &err))
		result = source_fail(source, "%s", err.text);
	else
		result = read_csv(source, text.data);
	dbf_buf_free(&text);
	dbf_lines_free(&lines);
	return result;
}

static void close_input(struct source *source, struct dbf_input *in)
{
	if (in && in->damage && !source->damaged) {
		source_warn(source, "%s: %s", source->path, in->damage);
		source->damaged = true;
	}
	dbf_input_close(in);
}

/* Give the file at @path to @reader, from its start. */
static int pass(struct source *source, const char *path,
		int (*reader)(struct source *source, struct dbf_input *in))
{
	struct dbf_error err;
	struct dbf_input *in = dbf_input_open(path, &err);
	int result = in ? reader(source, in) :
			  source_fail(source, "%s", err.text);

	close_input(source, in);
	return result;
}

static int read_file(struct source *source, const char *path)
{
	bool last_resort;

	if (pass(source, path, classify))
		return -1;
	last_resort = source->type == SOURCE_AUTO;
	if (!last_resort && source->type != SOURCE_DBF)
		return pass(source, path, read_text);
	source->type = SOURCE_DBF;
	if (!read_dbf(source, path))
		return 0;
	if (last_resort)
		source_fail(
			source,
			"nor is it ftrace text or a table with a column of time (for another log, name the time's key with field=KEY)");
	return -1;
}

/* A source is read twice, which a pipe does not allow. */
static int read_copy(struct source *source, struct dbf_input *in)
{
	struct dbf_error err;
	char copy[32];

	if (dbf_input_seekable(in, &err))
		return source_fail(source, "%s", err.text);
	snprintf(copy, sizeof(copy), "/proc/self/fd/%d", in->fd);
	return read_file(source, copy);
}

int source_load(struct source *source)
{
	bool may_be_dbf = source->type == SOURCE_AUTO ||
			  source->type == SOURCE_DBF;
	struct stat status = { 0 };
	int result;

	/* A path that leads through a file names a member of an archive. */
	if (strcmp(source->path, "-") != 0 && stat(source->path, &status)) {
		if (errno != ENOTDIR)
			return source_fail(source, "%s: %s", source->path,
					   strerror(errno));
		status.st_mode = S_IFDIR;
	}
	if (S_ISDIR(status.st_mode) && may_be_dbf) {
		source->type = SOURCE_DBF;
		result = read_dbf(source, source->path);
	} else if (S_ISBLK(status.st_mode) ||
		   (S_ISREG(status.st_mode) && status.st_size)) {
		result = read_file(source, source->path);
	} else {
		result = pass(source, source->path, read_copy);
	}
	if (!result)
		source_index(source);
	return result;
}
