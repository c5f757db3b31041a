// SPDX-License-Identifier: GPL-2.0-or-later
#include "util/error.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

void dbf_error_set(struct dbf_error *err, int code, int errnum,
		   const char *format, ...)
{
	const char *cause;
	va_list args;
	size_t used;

	if (!err)
		return;
	err->code = code;
	err->errnum = errnum;
	va_start(args, format);
	vsnprintf(err->text, sizeof(err->text), format, args);
	va_end(args);
	if (!errnum)
		return;
	cause = strerror(errnum);
	used = strlen(err->text);
	snprintf(err->text + used, sizeof(err->text) - used, ": %c%s",
		 tolower((unsigned char)cause[0]), cause + 1);
}
