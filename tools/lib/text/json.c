// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * dbf's own JSON lines. In `journalctl -o json` a key such as "area" is DBF_AREA
 * and every value a string; older feeds put the whole line into MESSAGE.
 */
#include "lib/text/paste.h"

#ifdef HAVE_JSON_C
#include <ctype.h>
#include <json-c/json.h>
#include <stdlib.h>

#include "util/times.h"

#define NEEDED UINT64_MAX

struct object {
	struct dbf_parser *parser;
	json_object *members;
	bool of_journal;
	const char *bad; /* a key whose value is missing or makes no sense */
};

static json_object *member(const struct object *object, const char *key)
{
	char name[16] = "DBF_";

	for (size_t i = 0; key[i]; i++)
		name[strlen("DBF_") + i] = (char)toupper(key[i]);
	return json_object_object_get(object->members,
				      object->of_journal ? name : key);
}

static const char *string(const struct object *object, const char *key)
{
	return json_object_get_string(member(object, key));
}

static bool is(const struct object *object, const char *key, const char *value)
{
	return string(object, key) && !strcmp(string(object, key), value);
}

static uint64_t number(struct object *object, const char *key, uint64_t max,
		       uint64_t otherwise)
{
	const char *text = string(object, key);

	if (text ? !dbf_parse_count(text, max, &otherwise) :
		   otherwise == NEEDED)
		object->bad = key;
	return otherwise;
}

static int64_t take_time(struct object *object)
{
	const char *text = string(object, "time");
	int64_t time = 0;

	if (!text || !dbf_parse_time(text, &time))
		object->bad = "time";
	return time;
}

/* The journal gives a text with control characters as an array of bytes. */
static void add_text(struct object *object, json_object *value)
{
	struct dbf_buf *to = &object->parser->bytes;

	if (json_object_is_type(value, json_type_string))
		dbf_buf_add(to, json_object_get_string(value),
			    (size_t)json_object_get_string_len(value));
	else if (value && !json_object_is_type(value, json_type_array))
		object->bad = "text";
	for (size_t i = 0; json_object_is_type(value, json_type_array) &&
			   i < json_object_array_length(value);
	     i++) {
		const char *text = json_object_get_string(
			json_object_array_get_idx(value, i));
		uint64_t byte = 0;

		if (!text || !dbf_parse_count(text, UINT8_MAX, &byte))
			object->bad = "text";
		dbf_buf_printf(to, "%c", (int)byte);
	}
}

/* Their description is not there, so fields become text, as in their view. */
static void add_fields(struct dbf_buf *to, const char *text)
{
	json_object *fields = json_tokener_parse(text);

	if (json_object_is_type(fields, json_type_object)) {
		json_object_object_foreach(fields, name, value) dbf_buf_printf(
			to, "%s%s=%s", to->size ? " " : "", name,
			value ? json_object_get_string(value) : "");
	}
	json_object_put(fields);
}

static void take_content(struct object *object, struct dbf_buf *bytes,
			 struct dbf_record *record)
{
	const char *hex = string(object, "data");
	int byte;

	if (member(object, "fields")) {
		add_fields(bytes, string(object, "fields"));
	} else if (member(object, "text")) {
		add_text(object, member(object, "text"));
	} else {
		for (; hex && (byte = dbf_hex_byte(hex)) >= 0; hex += 2)
			dbf_buf_printf(bytes, "%c", byte);
		if (!hex || *hex)
			object->bad = hex ? "data" : "text";
		record->kind = DBF_RECORD_DATA;
	}
}

static void take_header(struct object *object, struct dbf_log *log,
			struct dbf_record *record)
{
	const char *uptime = string(object, "uptime");
	const char *caller = string(object, "caller");

	if (!member(object, "time") && !member(object, "area") &&
	    !member(object, "level")) {
		record->kind = DBF_RECORD_LINE;
		return;
	}
	record->time = take_time(object);
	if (uptime)
		dbf_parse_time(uptime, &record->printk_time);
	record->level = (unsigned int)number(
		object, "level", 7, log->kernel ? DBF_NO_LEVEL : NEEDED);
	record->cpu =
		(unsigned int)number(object, "cpu", UINT16_MAX, DBF_NO_CPU);
	record->pid = (unsigned int)number(object, "pid", UINT32_MAX, 0);
	log->has_pid |= member(object, "pid") != NULL;
	record->exception = is(object, "exception", "true");
	record->cut = is(object, "cut", "true");
	for (int i = DBF_CONTEXT_TASK; i <= DBF_CONTEXT_NMI; i++)
		if (is(object, "context", dbf_context_name(i)))
			record->context = i;
	record->symbol = object->of_journal ? caller : string(object, "symbol");
	if (caller && !object->of_journal) {
		record->caller = strtoull(caller, NULL, 16);
		log->word_size = strlen(caller) > 8 ? 8 : 4;
	}
}

/* Unless something was wrong with it, append @record to its log. */
static void append(struct object *object, struct dbf_log *log,
		   struct dbf_record *record)
{
	struct dbf_parser *parser = object->parser;

	record->data = parser->bytes.data;
	record->size = parser->bytes.size;
	record->newline = record->kind != DBF_RECORD_DATA;
	if (object->bad)
		dbf_parser_damage(
			parser, "skipped an entry without a valid %s%s",
			object->bad,
			object->of_journal ? " (use journalctl --all)" : "");
	else if (dbf_allocated(parser->source, log && !parser->bytes.failed))
		dbf_parser_append(log, record);
}

static void add_record(struct object *object)
{
	struct dbf_log *log = dbf_parser_log(
		object->parser,
		is(object, "kernel", "true") ? DBF_FORM_KERNEL : DBF_FORM_JSON,
		string(object, "log"));
	bool is_gap = json_object_object_get_ex(
		object->members, object->of_journal ? "DBF_LOST" : "lost",
		NULL);
	struct dbf_record record = {
		.kind = is_gap ? DBF_RECORD_GAP : DBF_RECORD_TEXT,
		.area = (unsigned int)number(object, "area", DBF_MAX_AREAS - 1,
					     is_gap ? DBF_NO_AREA : 0),
		.lost = DBF_UNKNOWN,
	};

	if (log && !is_gap) {
		take_content(object, &object->parser->bytes, &record);
		take_header(object, log, &record);
	} else if (member(object, "lost") && !is(object, "lost", "unknown")) {
		record.lost = (int64_t)number(object, "lost", INT64_MAX, 0);
	}
	append(object, log, &record);
}

static void add_incident(struct object *object, const char *count)
{
	const char *names = string(object, "logs");
	json_object *logs = names ? json_tokener_parse(names) : NULL;
	struct dbf_buf *text = &object->parser->bytes;
	struct dbf_record record = { .time = take_time(object) };

	dbf_buf_printf(text, "%s %s\n", count, string(object, "kind"));
	add_text(object, member(object, "cause"));
	for (size_t i = 0; json_object_is_type(logs, json_type_array) &&
			   i < json_object_array_length(logs);
	     i++) {
		dbf_buf_printf(text, "\n0 ");
		add_text(object, json_object_array_get_idx(logs, i));
	}
	json_object_put(logs);
	append(object,
	       dbf_parser_log(object->parser, DBF_FORM_INCIDENTS, "incidents"),
	       &record);
}

/* Other programs' objects may have a "log" too. */
static bool take_object(struct dbf_parser *parser, json_object *members)
{
	struct object object = {
		.parser = parser,
		.members = members,
		.of_journal = json_object_object_get(members, "DBF_LOG") ||
			      json_object_object_get(members, "DBF_KIND"),
	};
	const char *count =
		string(&object, object.of_journal ? "number" : "incident");

	parser->bytes.size = 0;
	if (count && member(&object, "kind"))
		add_incident(&object, count);
	else if (member(&object, "log") &&
		 (object.of_journal || member(&object, "text") ||
		  json_object_object_get_ex(members, "area", NULL)))
		add_record(&object);
	else
		return false;
	return true;
}

/* An array, or lines that ran together, have several. */
static bool take_objects(struct dbf_parser *parser, const char *text,
			 bool is_message)
{
	json_tokener *tokener = json_tokener_new();
	bool taken = false;

	if (!dbf_allocated(parser->source, tokener))
		return true;
	for (; (text = strchr(text, '{')); json_tokener_reset(tokener)) {
		json_object *members = json_tokener_parse_ex(tokener, text, -1);
		const char *message = json_object_get_string(
			json_object_object_get(members, "MESSAGE"));

		if (!members) {
			dbf_parser_damage(
				parser,
				"skipped JSON that is cut or malformed");
			break;
		}
		text += json_tokener_get_parse_end(tokener);
		taken |= take_object(parser, members) ||
			 (message && dbf_starts(message, "{\"") &&
			  !is_message && take_objects(parser, message, true));
		json_object_put(members);
	}
	json_tokener_free(tokener);
	return taken || text;
}
#else
static bool take_objects(struct dbf_parser *parser, const char *text,
			 bool is_message)
{
	(void)text, (void)is_message;
	return dbf_refuse(
		parser->source,
		"this build cannot read JSON (rebuild with libjson-c-dev)");
}
#endif

bool dbf_json_line(struct dbf_parser *parser, const char *limit)
{
	static const char *const signs[] = {
		"{\"log\":\"",	   "\"area\":", "{\\\"log\\\":",
		"\"kernel\":true", "\"DBF_",	"\"incident\":",
	};
	const char *text = parser->lines.text, *start = strchr(text, '{');
	bool has_sign = false;

	/* Behind a "~" it is the message of an excerpt. */
	if (!start || start >= limit ||
	    memchr(text, '~', (size_t)(start - text)))
		return false;
	for (size_t i = 0; !has_sign && i < ARRAY_SIZE(signs); i++)
		has_sign = strstr(start, signs[i]);
	if (!has_sign || !take_objects(parser, start, false))
		return false;
	dbf_parser_report(parser);
	parser->found = true;
	parser->in_message = false;
	return true;
}
