// SPDX-License-Identifier: GPL-2.0
/*
 * From entries to a view's text. A line is one call of its header and format
 * callbacks: a message is one line, and a raw entry has one for each slot.
 */

#include "base/alloc.h"
#include "base/anchor.h"
#include "message/dictionary.h"
#include "message/fields.h"
#include "message/render.h"
#include "view/builtin.h"
#include "view/printer.h"

/* Destroy the printer also if this fails. */
int dbf_printer_init(struct dbf_printer *printer, struct dbf_live_log *log,
		     struct debug_view *view, bool sized, bool show_callers,
		     enum dbf_snapshot_kind order)
{
	/* hex_ascii cuts a message into lines, so that needs its own place. */
	bool cuts_text = view == dbf_abi(sized)->hex_ascii_view;
	size_t text_offset = cuts_text ? log->info.buf_size : 0;

	*printer = (struct dbf_printer){
		.id = &log->info,
		.view = view,
		.abi = dbf_abi(sized),
		.show_callers = show_callers,
	};
	printer->out = dbf_alloc_guarded(DBF_VIEW_BUFFER_SIZE, DBF_GFP_READER);
	printer->line = dbf_alloc(sizeof(*printer->line) + text_offset +
					  DBF_RENDER_SIZE,
				  DBF_GFP_READER);
	if (!printer->out || !printer->line)
		return -ENOMEM;
	printer->text = DEBUG_DATA(printer->line) + text_offset;
	printer->snapshot = dbf_snapshot_take(log, order, NULL);
	return printer->snapshot ? 0 : -ENOMEM;
}

/* Does not touch the log or the view, which may be gone. */
void dbf_printer_destroy(struct dbf_printer *printer)
{
	dbf_snapshot_free(printer->snapshot);
	kvfree(printer->line);
	kvfree(printer->out);
}

/* A full buffer is how scnprintf() says that there was more. */
static size_t piece_length(struct dbf_printer *printer, int returned)
{
	int limit = DBF_VIEW_BUFFER_SIZE;

	if (printer->abi == &dbf_abi_sized)
		limit -= 2;
	if (returned > limit)
		return dbf_builtin_mark_cut(printer->out, DBF_VIEW_BUFFER_SIZE);
	return max(returned, 0);
}

size_t dbf_printer_prolog(struct dbf_printer *printer)
{
	return piece_length(printer,
			    printer->abi->prolog(printer->id, printer->view,
						 printer->out));
}

/* Fills in all that a view sees of an entry but its data. Any context. */
void dbf_printer_decode(debug_entry_t *line, const struct dbf_ring_entry *entry)
{
	u32 caller = DBF_SOURCE_CALLER(entry->source);

	*line = (debug_entry_t){
		.clock = div_u64(dbf_wall_time(DBF_STAMP_TIME(entry->stamp)),
				 NSEC_PER_USEC),
		.caller = (void *)(unsigned long)dbf_dictionary_caller(caller)
				  ->address,
		.cpu = DBF_SOURCE_CPU(entry->source),
		.level = DBF_SOURCE_LEVEL(entry->source),
		.exception = !!(entry->flags & DBF_SLOT_EXCEPTION),
		.text_length = -1,
	};
}

/* A driver's own view may take any entry for one of the driver's records. */
static bool is_hidden(const struct dbf_printer *printer,
		      const struct dbf_ring_entry *entry)
{
	const u32 foreign = DBF_STRING_COPY | DBF_STRING_FOREIGN;
	const struct dbf_abi *abi = printer->abi;
	unsigned long word;

	if (!(entry->flags & DBF_SLOT_MESSAGE) ||
	    printer->view == abi->hex_ascii_view ||
	    printer->view == abi->sprintf_view ||
	    printer->view == abi->fields_view)
		return false;
	memcpy(&word, entry->data, sizeof(word));
	return (word & foreign) == foreign;
}

/* Takes the next entry in hand. Returns 1, or 0 at the end, or an error. */
int dbf_printer_start(struct dbf_printer *printer)
{
	const struct dbf_ring_entry *entry;
	size_t length = 0;

	do {
		entry = dbf_snapshot_next(printer->snapshot, NULL);
		if (IS_ERR_OR_NULL(entry))
			return PTR_ERR_OR_ZERO(entry);
	} while (is_hidden(printer, entry));
	printer->entry = entry;
	printer->rest = entry->data;
	printer->rest_size = entry->size;
	printer->is_whole_text = false;
	printer->has_more_lines = true;
	printer->header_is_done = false;
	if (entry->flags & DBF_SLOT_MESSAGE)
		length = dbf_render_message(printer->text, DBF_RENDER_SIZE,
					    entry->data, entry->size);
	else if (printer->view == printer->abi->fields_view)
		length = dbf_fields_render(printer->text, DBF_TEXT_MAX,
					   dbf_log_of(printer->id)->page,
					   entry);
	if (!length && !(entry->flags & DBF_SLOT_MESSAGE))
		return 1;

	printer->is_whole_text = printer->text == DEBUG_DATA(printer->line);
	if (!printer->is_whole_text && length &&
	    printer->text[length - 1] == '\n')
		length--;
	printer->rest = printer->text;
	printer->rest_size = length;
	return 1;
}

static void next_line(struct dbf_printer *printer)
{
	size_t buf_size = printer->id->buf_size, part = printer->rest_size;
	debug_entry_t *line = printer->line;

	dbf_printer_decode(line, printer->entry);
	if (printer->is_whole_text) {
		line->text_length = part;
	} else {
		part = min(part, buf_size);
		memcpy(DEBUG_DATA(line), printer->rest, part);
	}
	if (part < buf_size)
		memset(DEBUG_DATA(line) + part, 0, buf_size - part);
	/* For views that take raw data for a string. */
	if (printer->text == DEBUG_DATA(line) && !printer->is_whole_text)
		DEBUG_DATA(line)[buf_size] = '\0';

	printer->rest += part;
	printer->rest_size -= part;
	printer->has_more_lines = printer->rest_size;
	if (printer->has_more_lines)
		line->exception = 0;
	if (!printer->show_callers)
		line->caller = NULL;
}

/* Puts the next piece of the entry in hand into out, and returns its length. */
size_t dbf_printer_next(struct dbf_printer *printer)
{
	const struct dbf_abi *abi = printer->abi;
	int returned;

	if (printer->header_is_done) {
		returned = abi->format(printer->id, printer->view, printer->out,
				       DEBUG_DATA(printer->line));
	} else {
		next_line(printer);
		returned = abi->header(printer->id, printer->view,
				       printer->entry->area, printer->line,
				       printer->out);
	}
	printer->header_is_done = !printer->header_is_done;
	return piece_length(printer, returned);
}

/* Appends a piece to @buf, if there is one, and room for a NUL is left. */
static bool append(const char *piece, size_t piece_size, char *buf, size_t size,
		   size_t *length)
{
	if (piece_size >= size - *length)
		return false;
	if (buf)
		memcpy(buf + *length, piece, piece_size);
	*length += piece_size;
	return true;
}

static ssize_t print_whole_entries(struct dbf_printer *printer, char *buf,
				   size_t size)
{
	static const char hole[] =
		"[entries were overwritten before they could be printed]\n";
	size_t whole = 0, length;
	int status;

	if (!append(printer->out, dbf_printer_prolog(printer), buf, size,
		    &whole))
		return 0;
	do {
		status = dbf_printer_start(printer);
		if (printer->snapshot->was_overtaken &&
		    !append(hole, strlen(hole), buf, size, &whole))
			break;
		printer->snapshot->was_overtaken = false;
		for (length = whole; dbf_printer_has_next(printer);)
			if (!append(printer->out, dbf_printer_next(printer),
				    buf, size, &length))
				return whole;
		whole = length;
		cond_resched();
	} while (status > 0);
	return status < 0 ? status : (ssize_t)whole;
}

static ssize_t print_log(debug_info_t *id, struct debug_view *view, bool sized,
			 char *buf, size_t size, enum dbf_snapshot_kind order)
{
	struct dbf_printer printer;
	ssize_t length;

	if (!id || !view || dbf_log_is_early(dbf_log_of(id)))
		return 0;
	length = dbf_printer_init(&printer, dbf_log_of(id), view, sized, true,
				  order);
	if (!length)
		length = print_whole_entries(&printer, buf, size);
	dbf_printer_destroy(&printer);
	return length;
}

ssize_t dbf_measure(debug_info_t *id, struct debug_view *view, bool sized)
{
	ssize_t length = print_log(id, view, sized, NULL, LONG_MAX,
				   DBF_SNAPSHOT_IN_ORDER);

	return length < 0 ? length : length + 1;
}
EXPORT_SYMBOL(dbf_measure);

ssize_t dbf_dump(debug_info_t *id, struct debug_view *view, bool sized,
		 char *buf, size_t size, bool reverse)
{
	ssize_t length;

	if (!size)
		return 0;
	length = print_log(id, view, sized, buf, size,
			   reverse ? DBF_SNAPSHOT_NEWEST_FIRST :
				     DBF_SNAPSHOT_IN_ORDER);
	buf[max_t(ssize_t, length, 0)] = '\0';
	return length;
}
EXPORT_SYMBOL(dbf_dump);
