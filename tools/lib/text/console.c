// SPDX-License-Identifier: GPL-2.0-or-later
/* The lines that dump_on_oops prints, behind whatever a logger put in front. */
#include "lib/text/console.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include <uapi/dbf_format.h>

#define MARKER "dbf: "
#define BEGIN "begin of dump"
#define END "end of dump"

enum word {
	WORD_LOG,
	WORD_TEXT,
	WORD_DATA,
	WORD_LINE,
	WORD_MORE
};

struct console_log {
	struct dbf_log *log;
	/* An oops and the panic after it may print the same entries. */
	struct dbf_names printed;
	int64_t omitted;
	bool described;
	enum {
		NO_ENTRY,
		IN_TEXT,
		IN_DATA,
		SKIPPING
	} state;
};

struct console_line {
	const char *name;
	size_t name_size;
	enum word word;
	char *rest;
	const char *marks; /* what follows the word, up to a blank */
	bool from_kmsg; /* /dev/kmsg escapes each backslash once more */
};

/* "NAME: WORD[,MARK]... REST", where the name may hold anything. */
static bool split_line(char *text, struct console_line *line)
{
	static const char *const words[] = { "log level=", "text", "data",
					     "line", "more" };

	for (size_t at = 1; text[at - 1] && at < DBF_NAME_LEN + 24; at++) {
		char *word = text + at + 2;

		if (text[at] != ':' || text[at + 1] != ' ')
			continue;
		for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
			if (strncmp(word, words[i], strlen(words[i])) != 0 ||
			    (i != WORD_LOG && !strchr(" ,", word[4])))
				continue;
			line->name = text;
			line->name_size = at;
			line->word = (enum word)i;
			line->marks = word + strcspn(word, " ,");
			line->rest = word + strcspn(word, " ");
			line->rest += i != WORD_LOG && *line->rest;
			return true;
		}
	}
	return false;
}

static struct console_log *find_log(struct dbf_console *console,
				    struct dbf_source *source,
				    const struct console_line *line,
				    struct dbf_error *err)
{
	long index =
		dbf_names_add(&console->logs, 0, line->name, line->name_size);
	struct dbf_name *name = index < 0 ? NULL : &console->logs.items[index];
	struct console_log *log;

	if (name && !name->value)
		name->value = calloc(1, sizeof(*log));
	log = name ? name->value : NULL;
	if (!log) {
		dbf_fail_memory(err);
		return NULL;
	}
	if (!log->log)
		log->log = dbf_log_add(source, name->text, err);
	return log->log ? log : NULL;
}

static int64_t field(const char *text, const char *key, int64_t min,
		     int64_t max)
{
	const char *at = strstr(text, key);
	long long value;
	char *end;

	if (!at)
		return DBF_UNKNOWN;
	at += strlen(key);
	value = strtoll(at, &end, 10);
	return end > at && value >= min && value <= max ? value : DBF_UNKNOWN;
}

static int describe(struct console_log *log, const char *text,
		    struct dbf_error *err)
{
	int64_t omitted = field(text, " omitted=", 0, INT64_MAX - 1);
	int64_t lost = omitted;

	log->log->level = (int)field(text, " level=", -1, 6);
	log->log->pages = (int)field(text, " pages=", 0, INT32_MAX);
	log->log->areas = (int)field(text, " areas=", 1, DBF_MAX_AREAS);
	log->log->buf_size =
		(int)field(text, " buf_size=", 1, DBF_MAX_BUF_SIZE);
	log->state = NO_ENTRY;
	/* What a later dump omits may or may not be in an earlier one. */
	if (log->described && omitted)
		lost = omitted == log->omitted ? 0 : DBF_UNKNOWN;
	log->described = true;
	log->omitted = omitted;
	return dbf_log_gap(log->log, DBF_NO_AREA, lost, DBF_LOSS_OMITTED, err);
}

static size_t unescape(char *text, size_t size)
{
	size_t to = 0;

	for (size_t at = 0; at < size; at++) {
		int byte = -1;

		if (size - at >= 4 && text[at] == '\\' && text[at + 1] == 'x')
			byte = dbf_hex_byte(text + at + 2);
		text[to++] = (char)(byte < 0 ? text[at] : byte);
		at += byte < 0 ? 0 : 3;
	}
	return to;
}

/* Decode @text in place, add it to the log's last entry. */
static int add_piece(struct dbf_parser *parser, struct console_log *log,
		     const struct console_line *line, char *text,
		     struct dbf_error *err)
{
	struct dbf_store *store = &dbf_log_state(log->log)->store;
	size_t size = strlen(text), count = 0;

	if (log->state == IN_TEXT) {
		if (line->word == WORD_LINE &&
		    dbf_store_extend(store, "\n", 1, err))
			return -1;
		if (line->from_kmsg)
			size = unescape(text, size);
		return dbf_store_extend(store, text, unescape(text, size), err);
	}
	for (int byte; (byte = dbf_hex_byte(text + 2 * count)) >= 0; count++)
		text[count] = (char)byte;
	if (2 * count < size) {
		if (strcmp(text + 2 * count, DBF_CUT_MARK) != 0)
			dbf_parser_damage(
				parser,
				"the end of an entry's data is garbled");
		dbf_store_at(store, store->last)->cut = true;
		log->state = SKIPPING;
	}
	return dbf_store_extend(store, text, count, err);
}

/* Returns 1 if an earlier dump printed this entry too. */
static int is_repeat(const struct dbf_console *console, struct console_log *log,
		     const struct dbf_header *header, struct dbf_error *err)
{
	size_t known = log->printed.count;
	long index = dbf_names_add(&log->printed, dbf_entry_key(&header->entry),
				   header->symbol, header->symbol_size);

	if (index < 0)
		return dbf_fail_memory(err);
	if (log->printed.count > known)
		log->printed.items[index].count = console->begins;
	return log->printed.items[index].count != console->begins;
}

static void take_marks(const struct dbf_console *console, const char *marks,
		       struct dbf_record *record)
{
	/* The module that prints marks also prints the offset of its clock. */
	record->context = console->printk.offset ? DBF_CONTEXT_TASK :
						   DBF_CONTEXT_UNKNOWN;
	for (; *marks == ','; marks += strcspn(marks + 1, " ,") + 1) {
		for (int i = DBF_CONTEXT_SOFTIRQ; i <= DBF_CONTEXT_NMI; i++) {
			const char *name = dbf_context_name(i);

			if (!strncmp(marks + 1, name, strlen(name)))
				record->context = i;
		}
		if (!strncmp(marks, ",pid=", strlen(",pid=")))
			record->pid = (unsigned int)strtoul(
				marks + strlen(",pid="), NULL, 10);
	}
}

static int start_entry(struct dbf_console *console, struct dbf_parser *parser,
		       struct console_log *log, const struct console_line *line,
		       struct dbf_error *err)
{
	struct dbf_header *header = &parser->header;
	bool text = line->word == WORD_TEXT;
	struct dbf_record record;
	int repeat;

	log->state = SKIPPING;
	if (!dbf_find_header(line->rest, line->rest + strlen(line->rest),
			     DBF_NO_AREA, header) ||
	    header->start != line->rest) {
		dbf_parser_damage(parser, "a damaged entry was skipped");
		return 0;
	}
	if (header->entry.time > console->printk.newest_entry)
		console->printk.newest_entry = header->entry.time;
	repeat = is_repeat(console, log, header, err);
	if (repeat)
		return repeat < 0 ? -1 : 0;
	record = (struct dbf_record){
		.kind = text ? DBF_RECORD_TEXT : DBF_RECORD_DATA,
		.symbol = header->symbol_size ? header->symbol : NULL,
		.caller = header->caller,
		.time = header->entry.time,
		.area = header->entry.area,
		.cpu = header->entry.cpu,
		.level = header->entry.level,
		.exception = header->entry.exception,
		.newline = text,
	};
	take_marks(console, line->marks, &record);
	log->state = text ? IN_TEXT : IN_DATA;
	if (dbf_log_add_view(log->log, text ? DBF_SPRINTF : DBF_HEX_ASCII,
			     err) ||
	    dbf_log_append(log->log, &record, err))
		return -1;
	return add_piece(parser, log, line, header->data, err);
}

static int take_line(struct dbf_console *console, struct dbf_parser *parser,
		     const struct console_line *line, struct dbf_error *err)
{
	struct console_log *log = find_log(console, parser->source, line, err);

	if (!log)
		return -1;
	if (line->word == WORD_LOG)
		return describe(log, line->rest, err);
	if (line->word == WORD_TEXT || line->word == WORD_DATA)
		return start_entry(console, parser, log, line, err);
	if (log->state == NO_ENTRY)
		dbf_parser_damage(
			parser,
			"the start of this entry is missing, so it was skipped");
	else if (log->state != SKIPPING)
		return add_piece(parser, log, line, line->rest, err);
	return 0;
}

/* dbf's own "dbf: FILE: line 3: ..." may have been pasted too. */
static bool is_stray(const struct dbf_console *console,
		     const struct console_line *line)
{
	return (line->word == WORD_LINE || line->word == WORD_MORE) &&
	       dbf_names_find(&console->logs, 0, line->name, line->name_size) <
		       0;
}

/* For a line that makes no sense: whether it names a log, within a dump. */
static bool is_garbled(const struct dbf_console *console, const char *text)
{
	const char *colon = strstr(text, ": ");

	return console->begins > console->ends && colon &&
	       dbf_names_find(&console->logs, 0, text,
			      (size_t)(colon - text)) >= 0;
}

/* Serial lines may hold NULs before the text. */
static char *find_marker(char *text, const char *limit)
{
	char *at = text;

	for (; (at = memchr(at, MARKER[0], (size_t)(limit - at))); at++)
		if (!strncmp(at, MARKER, strlen(MARKER)) &&
		    (at == text || !isalnum((unsigned char)at[-1])))
			return at;
	return NULL;
}

/*
 * A dump's first line shows how many copies there are. A logger's own prefix
 * may differ between them, so they are compared from printk's time stamp on.
 */
static bool is_copy(struct dbf_console *console, const char *start,
		    const char *marker, bool begins)
{
	const char *from = marker;
	bool same;

	while (from > start && *from != '[')
		from--;
	same = console->last.size && !strcmp(console->last.data, from);
	if (same && begins)
		console->copies++;
	if (same && console->copies_seen < console->copies) {
		console->copies_seen++;
		return true;
	}
	console->overlap |= console->copies_seen < console->copies;
	if (begins)
		console->copies = 0;
	console->copies_seen = 0;
	console->last.size = 0;
	dbf_buf_add(&console->last, from, strlen(from));
	return false;
}

static void begin_dump(struct dbf_console *console, const char *text)
{
	int64_t offset = field(text, " boot_offset=", 1, INT64_MAX / 2);

	console->overlap |= console->begins > console->ends;
	console->begins++;
	if (offset > 0)
		console->printk.offset = offset;
}

static void end_dump(struct dbf_console *console, struct dbf_source *source,
		     const char *text)
{
	int64_t logs = field(text, " other_logs=", 0, INT32_MAX);
	int64_t slots = field(text, " omitted=", 1, INT64_MAX - 1);

	console->ends++;
	if (logs >= 0 && slots > 0)
		dbf_note(source,
			 "the dump on the console left out %" PRId64
			 " more logs and %" PRId64
			 " more slots (raise the module's parameter dump_kb)",
			 logs, slots);
}

int dbf_console_line(struct dbf_console *console, struct dbf_parser *parser,
		     const char *limit, struct dbf_error *err)
{
	char *start = parser->lines.text, *marker = find_marker(start, limit);
	char *text = marker ? marker + strlen(MARKER) : NULL;
	bool begins = text && !strncmp(text, BEGIN, strlen(BEGIN));
	bool ends = text && !strncmp(text, END, strlen(END));
	struct console_line line = { 0 };

	if (!begins && !ends &&
	    (!text || !split_line(text, &line) || is_stray(console, &line))) {
		if (!text || !is_garbled(console, text))
			return 0;
		parser->first_skipped = 0;
		dbf_parser_damage(parser, "a garbled line was skipped");
		return 1;
	}
	if (dbf_parser_check_unquoted(parser, marker, err))
		return -1;
	/* The lines between a dump's are the kernel's own, as is to be expected. */
	parser->first_skipped = 0;
	parser->in_message = false;
	if (is_copy(console, start, marker, begins))
		return 1;
	if (console->last.failed)
		return dbf_fail_memory(err);
	*marker = '\0';
	if (dbf_printk_line(&console->printk, parser->source, start, true, err))
		return -1;
	if (begins)
		begin_dump(console, text);
	if (ends)
		end_dump(console, parser->source, text);
	if (!line.name)
		return 1;
	line.from_kmsg = marker > start && marker[-1] == ';';
	return take_line(console, parser, &line, err) ? -1 : 1;
}

int dbf_console_end(struct dbf_console *console, struct dbf_source *source,
		    struct dbf_error *err)
{
	if (console->begins != console->ends)
		dbf_damage(
			source,
			"the %s of a dump on the console is missing, and entries with it",
			console->begins > console->ends ? "end" : "beginning");
	else if (console->overlap)
		dbf_damage(
			source,
			"two dumps overlap, so their entries may be mixed up (if several machines log here, grep for one)");
	return dbf_printk_end(&console->printk, source, err);
}

void dbf_console_free(struct dbf_console *console)
{
	for (size_t i = 0; i < console->logs.count; i++) {
		struct console_log *log = console->logs.items[i].value;

		if (log)
			dbf_names_free(&log->printed);
		free(log);
	}
	dbf_names_free(&console->logs);
	dbf_printk_free(&console->printk);
	dbf_buf_free(&console->last);
}
