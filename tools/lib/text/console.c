// SPDX-License-Identifier: GPL-2.0-or-later
/* What the lines of an excerpt say: see "DOC: console" in dbf_stream.h. */
#include "lib/text/console.h"

#include <inttypes.h>
#include <stdlib.h>

#include <uapi/dbf_stream.h>

#include "util/times.h"

size_t dbf_unescape(char *text, size_t size)
{
	size_t to = 0;

	for (size_t at = 0; at < size; at++) {
		int byte = -1;

		if (size - at >= 4 && text[at] == '\\' && text[at + 1] == 'x')
			byte = dbf_hex_byte(text + at + 2);
		text[to++] = (char)(byte < 0 ? text[at] : byte);
		at += byte < 0 ? 0 : 3;
	}
	text[to] = '\0';
	return to;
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

static bool starts(const char *line, const char *word)
{
	return !strncmp(line, word, strlen(word));
}

/* Cuts the next word off @text. */
static char *take_word(char **text)
{
	char *word = *text;

	*text += strcspn(word, " ");
	if (**text)
		*(*text)++ = '\0';
	return word;
}

static int choose_log(struct dbf_console *console, char **line,
		      struct dbf_error *err)
{
	char *name = take_word(line);

	dbf_unescape(name, strlen(name));
	console->log =
		dbf_parser_log(console->parser, DBF_FORM_EXCERPT, name, err);
	return console->log ? 0 : -1;
}

static int describe(struct dbf_console *console, const char *text,
		    struct dbf_error *err)
{
	struct dbf_log *log = console->log;
	int64_t omitted = field(text, "omitted=", 0, INT64_MAX - 1);
	int64_t flags = field(text, "flags=", 0, UINT32_MAX), lost = omitted;
	size_t known = console->printed.count;

	if (dbf_names_add(&console->printed, (uint64_t)omitted,
			  (const char *)&console->log, sizeof(void *)) < 0)
		return dbf_fail_memory(err);
	/* What a later excerpt omits may or may not be in an earlier one. */
	if (log->areas != DBF_UNKNOWN && omitted)
		lost = console->printed.count == known ? 0 : DBF_UNKNOWN;
	log->level = (int)field(text, "level=", -1, 6);
	log->pages = (int)field(text, "pages=", 0, INT32_MAX);
	log->areas = (int)field(text, "areas=", 1, DBF_MAX_AREAS);
	log->buf_size = (int)field(text, "buf_size=", 1, DBF_MAX_BUF_SIZE);
	if (flags > 0 && !(flags & DBF_LOG_KERNEL))
		dbf_log_set_flags(log, (uint32_t)flags);
	return dbf_log_gap(log, DBF_NO_AREA, lost, DBF_LOSS_OMITTED, err);
}

static struct dbf_entry *last_entry(const struct dbf_console *console)
{
	const struct dbf_store *store = &dbf_log_state(console->log)->store;

	return dbf_store_at(store, store->last);
}

/* Decode @text in place, and add it to the last entry. */
static int add_piece(struct dbf_console *console, char *text,
		     struct dbf_error *err)
{
	struct dbf_store *store = &dbf_log_state(console->log)->store;
	size_t size = strlen(text), count = 0;

	size -= size && text[size - 1] == ' ';
	console->goes_on = size && text[size - 1] == '\\';
	size -= console->goes_on;
	if (last_entry(console)->kind == DBF_RECORD_TEXT)
		return dbf_store_extend(store, text, dbf_unescape(text, size),
					err);
	text[size] = '\0';
	for (int byte; (byte = dbf_hex_byte(text + 2 * count)) >= 0; count++)
		text[count] = (char)byte;
	if (2 * count < size) {
		if (strcmp(text + 2 * count, DBF_CUT_MARK) != 0)
			dbf_parser_damage(
				console->parser,
				"the end of an entry's data is garbled");
		last_entry(console)->cut = true;
		console->in_entry = false;
	}
	return dbf_store_extend(store, text, count, err);
}

/* "AREA SECONDS.MICROSECONDS LEVEL[*] cpuN CALLER: ". Returns what follows. */
static char *parse_header(char *text, struct dbf_record *record)
{
	const char *area = take_word(&text), *time = take_word(&text);
	const char *level = take_word(&text), *cpu = take_word(&text);
	char *end = strstr(text, ": ");
	uint64_t numbers[2];

	if (!end || !dbf_parse_count(area, DBF_MAX_AREAS - 1, &numbers[0]) ||
	    !dbf_parse_time(time, &record->time) || *level < '0' ||
	    *level > '7' || !starts(cpu, "cpu") ||
	    !dbf_parse_count(cpu + 3, UINT16_MAX, &numbers[1]))
		return NULL;
	*end = '\0';
	record->area = (unsigned int)numbers[0];
	record->cpu = (unsigned int)numbers[1];
	record->level = (unsigned int)(*level - '0');
	record->exception = level[1] == '*';
	record->symbol = strcmp(text, "?") != 0 ? text : "";
	return end + 2;
}

/* Unless an earlier excerpt printed it too. */
static int add_entry(struct dbf_console *console,
		     const struct dbf_record *record, char *text,
		     struct dbf_error *err)
{
	size_t known = console->printed.count;
	char key[DBF_SYMBOL_MAX];
	long index;

	snprintf(key, sizeof(key), "%p %u %u %s", (void *)console->log,
		 record->area, record->cpu, record->symbol);
	index = dbf_names_add(&console->printed, (uint64_t)record->time, key,
			      strlen(key));
	if (index < 0)
		return dbf_fail_memory(err);
	if (console->printed.count > known)
		console->printed.items[index].count = console->excerpts;
	console->in_entry = console->printed.items[index].count ==
			    console->excerpts;
	if (!console->in_entry)
		return 0;
	return dbf_log_append(console->log, record, err) ?
		       -1 :
		       add_piece(console, text, err);
}

static int start_entry(struct dbf_console *console, const char *word,
		       char *line, struct dbf_error *err)
{
	const struct dbf_log *before = console->log;
	int64_t pid = field(word, ",pid=", 1, UINT32_MAX);
	bool text = starts(word, "text");
	struct dbf_record record = {
		.kind = text ? DBF_RECORD_TEXT : DBF_RECORD_DATA,
		.context = console->no_contexts ? DBF_CONTEXT_UNKNOWN :
						  DBF_CONTEXT_TASK,
		.pid = pid > 0 ? (unsigned int)pid : 0,
		.newline = text,
	};

	if (choose_log(console, &line, err) ||
	    (console->after_loss && console->log != before &&
	     dbf_console_lose(console, err)))
		return -1;
	line = parse_header(line, &record);
	if (!line) {
		dbf_parser_damage(console->parser,
				  "a damaged entry was skipped");
		return dbf_console_lose(console, err);
	}
	for (int i = DBF_CONTEXT_SOFTIRQ; i <= DBF_CONTEXT_NMI; i++)
		if (strstr(word, dbf_context_name(i)))
			record.context = i;
	console->log->has_pid |= pid > 0;
	if (dbf_log_add_view(console->log, text ? DBF_SPRINTF : DBF_HEX_ASCII,
			     err))
		return -1;
	return add_entry(console, &record, line, err);
}

static int start_incident(struct dbf_console *console, char *line,
			  struct dbf_error *err)
{
	struct dbf_record record = { .symbol = "", .newline = true };

	console->log = dbf_parser_incidents(console->parser, err);
	dbf_parse_time(take_word(&line), &record.time);
	return console->log ? add_entry(console, &record, line, err) : -1;
}

bool dbf_console_knows(const char *line)
{
	return starts(line, "begin ") || starts(line, "log ") ||
	       starts(line, "text") || starts(line, "data") ||
	       starts(line, "more ") || starts(line, "incident ") ||
	       starts(line, "end ");
}

static void note_omitted(struct dbf_source *source, const char *text)
{
	int64_t logs = field(text, "other_logs=", 0, INT32_MAX);
	int64_t slots = field(text, "omitted=", 1, INT64_MAX - 1);

	if (logs >= 0 && slots > 0)
		dbf_note(source,
			 "the excerpt left out %" PRId64
			 " more logs and %" PRId64
			 " more slots (raise the module's parameter dump_kb)",
			 logs, slots);
}

int dbf_console_take(struct dbf_console *console, char *line,
		     struct dbf_error *err)
{
	struct dbf_source *source = console->parser->source;
	const char *word = take_word(&line);
	int ret = 0;

	if (!strcmp(word, "more"))
		return console->in_entry ? add_piece(console, line, err) : 0;
	console->in_entry = false;
	if (!strcmp(word, "begin") &&
	    field(line, "version=", 0, INT32_MAX) > DBF_EXCERPT_VERSION)
		return dbf_fail(
			err,
			"%s: the excerpt is of a newer dbf (use that release to read it)",
			source->info.name);
	if (!strcmp(word, "end"))
		note_omitted(source, line);
	else if (!strcmp(word, "log"))
		ret = choose_log(console, &line, err) ||
		      describe(console, line, err);
	else if (!strcmp(word, "incident"))
		ret = start_incident(console, line, err);
	else if (starts(word, "text") || starts(word, "data"))
		ret = start_entry(console, word, line, err);
	console->after_loss = false;
	return ret ? -1 : 0;
}

int dbf_console_found(struct dbf_console *console, const char *start,
		      struct dbf_error *err)
{
	struct dbf_parser *parser = console->parser;

	if (dbf_parser_check_unquoted(parser, start, err))
		return -1;
	/* The lines between an excerpt's are the kernel's own, as is to be expected. */
	parser->first_skipped = 0;
	parser->in_message = false;
	return dbf_printk_line(&console->printk, parser->source,
			       parser->lines.text, true, err);
}

void dbf_console_notice(struct dbf_console *console, const char *line)
{
	int64_t offset = field(line, " boot_offset=", INT64_MIN / 2,
			       INT64_MAX / 2),
		time;
	char word[32];

	/* A board without a clock has an offset of about 0, which stands for none. */
	if (starts(line, "begin ") && offset != DBF_UNKNOWN)
		console->printk.offset = offset + !offset;
	if ((starts(line, "text") || starts(line, "data")) &&
	    sscanf(line, "%*s %*s %*s %31s", word) == 1 &&
	    dbf_parse_time(word, &time) && time > console->printk.newest_entry)
		console->printk.newest_entry = time;
}

int dbf_console_cut(struct dbf_console *console, struct dbf_error *err)
{
	if (!console->in_entry)
		return 0;
	last_entry(console)->cut = true;
	/* Text can go on behind its mark, but bytes would be out of place. */
	console->in_entry = last_entry(console)->kind == DBF_RECORD_TEXT;
	if (!console->in_entry)
		return 0;
	return dbf_store_extend(&dbf_log_state(console->log)->store,
				DBF_CUT_MARK, strlen(DBF_CUT_MARK), err);
}

int dbf_console_lose(struct dbf_console *console, struct dbf_error *err)
{
	const struct dbf_entry *last;

	if (console->goes_on && dbf_console_cut(console, err))
		return -1;
	console->in_entry = false;
	console->after_loss = true;
	if (!console->log || console->log->kernel)
		return 0;
	last = last_entry(console);
	return dbf_log_gap(console->log, last ? last->area : DBF_NO_AREA,
			   DBF_UNKNOWN, DBF_LOSS_DAMAGED, err);
}
