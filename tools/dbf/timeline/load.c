// SPDX-License-Identifier: GPL-2.0-or-later
/* Recognise a source by its first 64 KiB, and hand it to its reader. */
#include "util/ftrace.h"
#include "util/textfile.h"
#include "dbf/timeline/input.h"
#include "util/input.h"
#include "dbf/timeline/words.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define TRACE_DAT_MAGIC "\x17\x08\x44tracing"
#define DIGITS "0123456789"

/* UTF-16 text has NULs too, but never four in a row. */
static bool is_binary(const unsigned char *head, size_t size)
{
	size_t controls = 0, zeros = 0;

	if (size >= 2 && head[0] + head[1] == 0xff + 0xfe)
		return false;
	for (size_t i = 0; i < size && i < 1024; i++) {
		zeros = head[i] ? 0 : zeros + 1;
		controls += head[i] && head[i] < '\a';
		if (zeros == 4 || controls > 4)
			return true;
	}
	return false;
}

/* The SECONDS:MICROSECONDS of a view. */
static bool has_dbf_time(const char *text)
{
	for (text += strcspn(text, DIGITS); *text;
	     text += strcspn(text, DIGITS)) {
		size_t digits = strspn(text, DIGITS);

		text += digits;
		if (digits >= 10 && *text == ':' &&
		    strspn(text + 1, DIGITS) == 6)
			return true;
	}
	return false;
}

static bool is_tagged(const struct source *source, const char *line)
{
	return find_value(line, source->tag_names[TAG_ID]) ||
	       find_value(line, source->tag_names[TAG_SYNC]);
}

/* SOURCE_AUTO if nothing speaks for any type. */
static enum source_type classify_text(const struct source *source,
				      struct textfile *head)
{
	bool is_dbf = has_dbf_time(head->text);
	bool is_csv = looks_like_csv(source, head->text);
	bool has_field = source->field && find_value(head->text, source->field);
	bool is_log = false;
	struct ftrace_line parsed;
	const char *line;

	if (is_dbf)
		return SOURCE_DBF;
	while ((line = textfile_next_line(head))) {
		if (!strncmp(line, "# tracer: ", strlen("# tracer: ")) ||
		    ftrace_parse(line, &parsed) == FTRACE_EVENT)
			return SOURCE_FTRACE;
		if (is_tagged(source, line) && starts_with_time(source, line))
			is_log = true;
	}
	if (is_csv && !has_field)
		return SOURCE_CSV;
	return is_log || source->field ? SOURCE_LOG : SOURCE_AUTO;
}

static int adopt(const struct source *source, struct textfile *file,
		 struct dbf_buf *bytes)
{
	dbf_buf_add(bytes, "", 0);
	if (bytes->failed)
		dbf_buf_free(bytes);
	else if (!textfile_adopt(file, bytes->data, bytes->size))
		return 0;
	source_fail(source, "out of memory");
	return -1;
}

static int classify(struct source *source, struct dbf_input *in)
{
	struct dbf_buf copy = { 0 };
	const unsigned char *bytes;
	struct textfile head;
	struct dbf_error err;
	ssize_t size = dbf_input_peek(in, &bytes, &err);

	if (size < 0)
		return source_fail(source, "%s", err.text);
	if (!size)
		return source_fail(source, "%s is empty", source->path);
	if ((size_t)size >= strlen(TRACE_DAT_MAGIC) &&
	    !memcmp(bytes, TRACE_DAT_MAGIC, strlen(TRACE_DAT_MAGIC)))
		return source_fail(
			source,
			"%s is trace-cmd's binary file (give the output of `trace-cmd report -t`)",
			source->path);
	if (source->type == SOURCE_AUTO && is_binary(bytes, size))
		source->type = SOURCE_DBF;
	if (source->type != SOURCE_AUTO)
		return 0;
	dbf_buf_add(&copy, bytes, size);
	if (adopt(source, &head, &copy))
		return -1;
	source->type = classify_text(source, &head);
	textfile_free(&head);
	return 0;
}

static int read_text(struct source *source, struct dbf_input *in)
{
	struct dbf_buf bytes = { 0 };
	struct textfile file;
	struct dbf_error err;
	int result;

	if (source->only && source->type != SOURCE_FTRACE)
		return source_fail(
			source,
			"only= chooses dbf logs or ftrace events, but %s is of type %s",
			source->path, source_type_name(source->type));
	if (dbf_input_slurp(in, &bytes, SIZE_MAX / 4, &err)) {
		dbf_buf_free(&bytes);
		return source_fail(source, "%s", err.text);
	}
	if (adopt(source, &file, &bytes))
		return -1;
	if (source->type == SOURCE_CSV)
		result = read_csv(source, &file);
	else if (source->type == SOURCE_FTRACE)
		result = read_ftrace(source, &file);
	else
		result = read_log(source, &file);
	textfile_free(&file);
	return result;
}

/* libdbf starts from the top again, which a pipe cannot: it gets a copy. */
static int reopen_as_dbf(struct source *source, struct dbf_input *in,
			 bool is_file)
{
	bool last_resort = source->type == SOURCE_AUTO;
	struct dbf_error err;
	char copy[32];

	source->type = SOURCE_DBF;
	if (!is_file && dbf_input_seekable(in, &err))
		return source_fail(source, "%s", err.text);
	snprintf(copy, sizeof(copy), "/proc/self/fd/%d", in->fd);
	if (!read_dbf(source, is_file ? source->path : copy))
		return 0;
	if (last_resort)
		source_fail(
			source,
			"nor is it ftrace text or a table with a column of time (for another log, name the time's key with field=KEY)");
	return -1;
}

static int read_file(struct source *source, bool is_file)
{
	struct dbf_error err;
	struct dbf_input *in = dbf_input_open(source->path, &err);
	int result;

	if (!in)
		return source_fail(source, "%s", err.text);
	if (classify(source, in))
		result = -1;
	else if (source->type == SOURCE_AUTO || source->type == SOURCE_DBF)
		result = reopen_as_dbf(source, in, is_file);
	else
		result = read_text(source, in);
	if (in->damage) {
		source_warn(source, "%s: %s", source->path, in->damage);
		source->damaged = true;
	}
	dbf_input_close(in);
	return result;
}

int source_load(struct source *source)
{
	struct stat status = { 0 };
	int result;

	if (strcmp(source->path, "-") != 0 && stat(source->path, &status))
		return source_fail(source, "%s: %s", source->path,
				   strerror(errno));
	if (S_ISDIR(status.st_mode) &&
	    (source->type == SOURCE_AUTO || source->type == SOURCE_DBF)) {
		source->type = SOURCE_DBF;
		result = read_dbf(source, source->path);
	} else {
		result = read_file(source, S_ISREG(status.st_mode) ||
						   S_ISBLK(status.st_mode));
	}
	if (!result)
		source_index(source);
	return result;
}
