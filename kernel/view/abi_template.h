/* SPDX-License-Identifier: GPL-2.0 */
/* The built-in views and the calls to any view, in one of the two forms. */

#include "view/abi.h"
#include "view/builtin.h"

#ifdef DBF_SIZED_VIEWS
#define OUT_SIZE out_buf_size
#define CALL(proc, ...) proc(__VA_ARGS__, DBF_VIEW_BUFFER_SIZE)
#define CALL_FORMAT(proc, id, view, out, in) \
	proc(id, view, out, DBF_VIEW_BUFFER_SIZE, in)
#else
#define OUT_SIZE DBF_VIEW_BUFFER_SIZE
#define CALL(proc, ...) proc(__VA_ARGS__)
#define CALL_FORMAT(proc, id, view, out, in) proc(id, view, out, in)
#endif

/* Exports the name that a macro stands for. */
#define EXPORT_EXPANDED(name) EXPORT_SYMBOL(name)

int debug_dflt_header_fn(debug_info_t *id, struct debug_view *view, int area,
			 debug_entry_t *entry, DBF_OUT_BUF)
{
	return dbf_builtin_header(area, entry, out_buf, OUT_SIZE);
}
EXPORT_EXPANDED(debug_dflt_header_fn);

int debug_sprintf_format_fn(debug_info_t *id, struct debug_view *view,
			    DBF_OUT_BUF, const char *in_buf)
{
	return id ? dbf_builtin_sprintf(id, out_buf, OUT_SIZE, in_buf) : 0;
}
EXPORT_EXPANDED(debug_sprintf_format_fn);

static int hex_ascii_format_fn(debug_info_t *id, struct debug_view *view,
			       DBF_OUT_BUF, const char *in_buf)
{
	return id ? dbf_builtin_hex_ascii(id, out_buf, OUT_SIZE, in_buf) : 0;
}

struct debug_view debug_hex_ascii_view = {
	.name = "hex_ascii",
	.header_proc = debug_dflt_header_fn,
	.format_proc = hex_ascii_format_fn,
};
EXPORT_EXPANDED(debug_hex_ascii_view);

struct debug_view debug_sprintf_view = {
	.name = "sprintf",
	.header_proc = debug_dflt_header_fn,
	.format_proc = debug_sprintf_format_fn,
};
EXPORT_EXPANDED(debug_sprintf_view);

/* The printer gives it a record as text. */
struct debug_view dbf_fields_view = {
	.name = "fields",
	.header_proc = debug_dflt_header_fn,
	.format_proc = debug_sprintf_format_fn,
};
EXPORT_EXPANDED(dbf_fields_view);

static int call_prolog(debug_info_t *id, struct debug_view *view, char *out)
{
	return view->prolog_proc ? CALL(view->prolog_proc, id, view, out) : 0;
}

static int call_header(debug_info_t *id, struct debug_view *view, int area,
		       debug_entry_t *entry, char *out)
{
	if (!view->header_proc)
		return 0;
	return CALL(view->header_proc, id, view, area, entry, out);
}

static int call_format(debug_info_t *id, struct debug_view *view, char *out,
		       const char *in)
{
	if (!view->format_proc)
		return 0;
	return CALL_FORMAT(view->format_proc, id, view, out, in);
}

const struct dbf_abi DBF_VIEW_FORM(dbf_abi) = {
	.hex_ascii_view = &debug_hex_ascii_view,
	.sprintf_view = &debug_sprintf_view,
	.fields_view = &dbf_fields_view,
	.prolog = call_prolog,
	.header = call_header,
	.format = call_format,
};
