// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * dbf's own JSON lines. In `journalctl -o json` a key such as "area" is DBF_AREA
 * and every value a string; older feeds put the whole line into MESSAGE.
 */
#include "lib/text/json.h"

#ifdef HAVE_JSON_C
#include <ctype.h>
#include <json-c/json.h>
#include <stdlib.h>

#include "util/times.h"

#define NEEDED UINT64_MAX

struct object {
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

/* The journal gives a text with control characters as an array of bytes. */
static void add_text(struct dbf_buf *to, json_object *value)
{
	if (!json_object_is_type(value, json_type_array)) {
		dbf_buf_add(to, json_object_get_string(value),
			    (size_t)json_object_get_string_len(value));
		return;
	}
	for (size_t i = 0; i < json_object_array_length(value); i++)
		dbf_buf_printf(to, "%c",
			       json_object_get_int(
				       json_object_array_get_idx(value, i)));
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

	bytes->size = 0;
	if (member(object, "fields")) {
		add_fields(bytes, string(object, "fields"));
	} else if (member(object, "text")) {
		add_text(bytes, member(object, "text"));
	} else {
		for (; hex && (byte = dbf_hex_byte(hex)) >= 0; hex += 2)
			dbf_buf_printf(bytes, "%c", byte);
		if (!hex || *hex)
			object->bad = hex ? "data" : "text";
		record->kind = DBF_RECORD_DATA;
	}
	record->newline = record->kind == DBF_RECORD_TEXT;
	record->data = bytes->data;
	record->size = bytes->size;
}

static void take_header(struct object *object, struct dbf_log *log,
			struct dbf_record *record)
{
	const char *time = string(object, "time"),
		   *uptime = string(object, "uptime");
	const char *caller = string(object, "caller");

	if (!time && !member(object, "area") && !member(object, "level")) {
		record->kind = DBF_RECORD_LINE;
		return;
	}
	if (!time || !dbf_parse_time(time, &record->time))
		object->bad = "time";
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

static int add_record(struct dbf_parser *parser, struct object *object,
		      struct dbf_error *err)
{
	bool kernel = is(object, "kernel", "true");
	struct dbf_log *log = dbf_parser_log(
		parser, kernel ? DBF_FORM_JSON_KERNEL : DBF_FORM_JSON,
		string(object, "log"), err);
	bool is_gap = json_object_object_get_ex(
		object->members, object->of_journal ? "DBF_LOST" : "lost",
		NULL);
	struct dbf_record record = {
		.kind = is_gap ? DBF_RECORD_GAP : DBF_RECORD_TEXT,
		.area = (unsigned int)number(object, "area", DBF_MAX_AREAS - 1,
					     is_gap ? DBF_NO_AREA : 0),
		.lost = DBF_UNKNOWN,
	};

	if (!log)
		return -1;
	if (kernel)
		dbf_log_set_flags(log, DBF_LOG_KERNEL | DBF_LOG_DMESG);
	/* The lines may come newest first. */
	dbf_log_set_text(log);
	if (!is_gap) {
		take_content(object, &parser->bytes, &record);
		take_header(object, log, &record);
	} else if (member(object, "lost") && !is(object, "lost", "unknown")) {
		record.lost = (int64_t)number(object, "lost", INT64_MAX, 0);
	}
	if (parser->bytes.failed)
		return dbf_fail_memory(err);
	if (object->bad) {
		dbf_parser_damage(
			parser, "skipped an entry without a valid %s%s",
			object->bad,
			object->of_journal ? " (use journalctl --all)" : "");
		return 1;
	}
	if (!is_gap &&
	    dbf_log_add_view(log, record.newline ? DBF_SPRINTF : DBF_HEX_ASCII,
			     err))
		return -1;
	return dbf_log_append(log, &record, err) ? -1 : 1;
}

static int add_incident(struct dbf_parser *parser, struct object *object,
			struct dbf_error *err)
{
	struct dbf_log *list = dbf_parser_incidents(parser, err);
	const char *names = string(object, "logs"),
		   *time = string(object, "time");
	json_object *logs = names ? json_tokener_parse(names) : NULL;
	struct dbf_buf *text = &parser->bytes;
	struct dbf_record record = { .newline = true };

	text->size = 0;
	dbf_buf_printf(text, "%s %s\n",
		       string(object,
			      object->of_journal ? "number" : "incident"),
		       string(object, "kind"));
	add_text(text, member(object, "cause"));
	for (size_t i = 0; json_object_is_type(logs, json_type_array) &&
			   i < json_object_array_length(logs);
	     i++) {
		dbf_buf_printf(text, "\n0 ");
		add_text(text, json_object_array_get_idx(logs, i));
	}
	json_object_put(logs);
	if (!list || text->failed)
		return dbf_fail_memory(err);
	if (!time || !dbf_parse_time(time, &record.time)) {
		dbf_parser_damage(parser,
				  "skipped an incident without a valid time");
		return 1;
	}
	record.data = text->data;
	record.size = text->size;
	return dbf_log_append(list, &record, err) ? -1 : 1;
}

static int take_objects(struct dbf_parser *parser, const char *text, int depth,
			struct dbf_error *err);

/* Other programs' objects may have a "log" too. */
static int take_object(struct dbf_parser *parser, json_object *members,
		       int depth, struct dbf_error *err)
{
	const char *message = json_object_get_string(
		json_object_object_get(members, "MESSAGE"));
	struct object object = {
		.members = members,
		.of_journal = json_object_object_get(members, "DBF_LOG") ||
			      json_object_object_get(members, "DBF_KIND"),
	};

	if (member(&object, "kind") &&
	    member(&object, object.of_journal ? "number" : "incident"))
		return add_incident(parser, &object, err);
	if (member(&object, "log") &&
	    (object.of_journal || member(&object, "text") ||
	     json_object_object_get_ex(members, "area", NULL)))
		return add_record(parser, &object, err);
	return message && !depth && !strncmp(message, "{\"", 2) ?
		       take_objects(parser, message, 1, err) :
		       0;
}

/* An array, or lines that ran together, have several. */
static int take_objects(struct dbf_parser *parser, const char *text, int depth,
			struct dbf_error *err)
{
	json_tokener *tokener = json_tokener_new();
	int taken = tokener ? 0 : dbf_fail_memory(err);

	for (; taken >= 0 && (text = strchr(text, '{'));
	     json_tokener_reset(tokener)) {
		json_object *members = json_tokener_parse_ex(tokener, text, -1);
		int ret;

		if (!members) {
			dbf_parser_damage(
				parser,
				"skipped JSON that is cut or malformed");
			taken = 1;
			break;
		}
		text += json_tokener_get_parse_end(tokener);
		ret = take_object(parser, members, depth, err);
		taken = ret ? ret : taken;
		json_object_put(members);
	}
	if (tokener)
		json_tokener_free(tokener);
	return taken;
}
#else
static int take_objects(struct dbf_parser *parser, const char *text, int depth,
			struct dbf_error *err)
{
	(void)text, (void)depth;
	return dbf_fail(
		err,
		"%s: this build cannot read JSON (rebuild with libjson-c-dev)",
		parser->lines.in->name);
}
#endif

int dbf_json_line(struct dbf_parser *parser, const char *limit,
		  struct dbf_error *err)
{
	const char *start = strchr(parser->lines.text, '{');
	int taken;

	/* Behind a "~" it is the message of an excerpt. */
	if (!start || start >= limit ||
	    memchr(parser->lines.text, '~',
		   (size_t)(start - parser->lines.text)) ||
	    (!strstr(start, "{\"log\":\"") && !strstr(start, "\"area\":") &&
	     !strstr(start, "{\\\"log\\\":") &&
	     !strstr(start, "\"kernel\":true") && !strstr(start, "\"DBF_") &&
	     !strstr(start, "\"incident\":")))
		return 0;
	taken = take_objects(parser, start, 0, err);
	if (taken > 0) {
		dbf_parser_report(parser);
		parser->found = true;
		parser->in_message = false;
	}
	return taken;
}
