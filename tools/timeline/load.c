// SPDX-License-Identifier: GPL-2.0-or-later
/* Recognise a source's type, and hand it to its reader. */
#include "timeline/input.h"
#include "timeline/words.h"
#include "lib/open/kind.h"
#include "lib/text/header.h"
#include "cli/ftrace.h"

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
static enum source_type classify_text(struct source *source,
				      struct dbf_input *in)
{
	struct dbf_lines lines = { in, .clean = true };
	struct evidence seen = { 0 };
	struct dbf_buf head = { 0 };
	bool csv;

	while (head.size < DBF_INPUT_HEAD && source_next_line(source, &lines)) {
		dbf_buf_printf(&head, "%s\n", lines.text);
		weigh_line(source, &lines, &seen);
	}
	csv = head.data && !seen.field && looks_like_csv(source, head.data);
	while (!csv && !source->field && !seen.dbf && !seen.ftrace &&
	       !seen.log && source_next_line(source, &lines))
		weigh_line(source, &lines, &seen);
	dbf_buf_free(&head);
	dbf_lines_free(&lines);
	if (seen.dbf)
		return SOURCE_DBF;
	if (seen.ftrace)
		return SOURCE_FTRACE;
	if (csv)
		return SOURCE_CSV;
	return seen.log || source->field ? SOURCE_LOG : SOURCE_AUTO;
}

static struct dbf_input *open_input(const struct source *source,
				    const char *path)
{
	struct dbf_input *in = dbf_input_open(path, &cli_err);

	if (!in)
		source_fail(source, "%s", cli_err.text);
	return in;
}

/* Leaves SOURCE_AUTO if nothing speaks for any type. */
static void classify(struct source *source, const char *path)
{
	struct dbf_input *in = open_input(source, path);

	source_note_damage(source, in);
	if (!in->head_size)
		source_fail(source, "%s is empty", source->path);
	if (in->head_size >= strlen(TRACE_DAT_MAGIC) &&
	    !memcmp(in->head, TRACE_DAT_MAGIC, strlen(TRACE_DAT_MAGIC)))
		source_fail(
			source,
			"%s is trace-cmd's binary file (give the output of `trace-cmd report -t`)",
			source->path);
	if (source->type == SOURCE_AUTO)
		source->type = dbf_is_text(dbf_kind_of(in)) ?
				       classify_text(source, in) :
				       SOURCE_DBF;
	dbf_input_close(in);
}

static void read_text(struct source *source, const char *path)
{
	struct dbf_lines lines = { open_input(source, path), .clean = true };

	if (source->only && source->type != SOURCE_FTRACE)
		source_fail(
			source,
			"only= chooses dbf logs or ftrace events, but %s is of type %s",
			source->path, source_type_names[source->type]);
	if (source->type == SOURCE_FTRACE)
		read_ftrace(source, &lines);
	else if (source->type == SOURCE_LOG)
		read_log(source, &lines);
	else
		read_csv(source, &lines);
	dbf_lines_free(&lines);
	dbf_input_close(lines.in);
}

/* A source is read twice, which a pipe does not allow. */
static const char *copy_of_pipe(struct source *source)
{
	struct dbf_input *in = open_input(source, source->path);

	if (dbf_input_seekable(in, &cli_err))
		source_fail(source, "%s", cli_err.text);
	source_note_damage(source, in);
	return xasprintf("/proc/self/fd/%d", in->fd);
}

void source_load(struct source *source)
{
	const char *path = source->path;
	struct stat status = { 0 };
	bool is_guess;

	/* A path that leads through a file names a member of an archive. */
	if (strcmp(path, "-") != 0 && stat(path, &status)) {
		if (errno != ENOTDIR)
			source_fail(source, "%s: %s", path, strerror(errno));
		status.st_mode = S_IFDIR;
	}
	if (S_ISDIR(status.st_mode) &&
	    (source->type == SOURCE_AUTO || source->type == SOURCE_DBF)) {
		source->type = SOURCE_DBF;
	} else {
		if (!S_ISBLK(status.st_mode) &&
		    !(S_ISREG(status.st_mode) && status.st_size))
			path = copy_of_pipe(source);
		classify(source, path);
	}
	is_guess = source->type == SOURCE_AUTO;
	if (is_guess)
		source->type = SOURCE_DBF;
	if (source->type != SOURCE_DBF) {
		read_text(source, path);
	} else if (!read_dbf(source, path)) {
		if (is_guess)
			source_fail(
				source,
				"nor is it ftrace text or a table with a column of time (for another log, name the time's key with field=KEY)");
		exit(EXIT_FAILED);
	}
	source_index(source);
}
