// SPDX-License-Identifier: GPL-2.0-or-later
/* Filling in a struct dbf_error. */
#include "util/error.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What ESTALE means when a view gives it. */
#define OVERTAKEN \
	" (writers overtook this reader: read it again, or `dbf stop` first)"

void dbf_error_set(struct dbf_error *err, int code, int errnum,
		   const char *format, ...)
{
	const char *cause;
	va_list args;
	size_t used;

	if (!err)
		return;
	err->code = code;
	err->errnum = abs(errnum);
	va_start(args, format);
	vsnprintf(err->text, sizeof(err->text), format, args);
	va_end(args);
	if (errnum <= 0)
		return;
	cause = strerror(errnum);
	used = strlen(err->text);
	snprintf(err->text + used, sizeof(err->text) - used, ": %c%s%s",
		 tolower((unsigned char)cause[0]), cause + 1,
		 errnum == ESTALE ? OVERTAKEN : "");
}

static bool is_locked_down(void)
{
	FILE *file = fopen("/sys/kernel/security/lockdown", "re");
	char modes[80];
	bool locked;

	if (!file)
		return false;
	locked = fgets(modes, sizeof(modes), file) && !strstr(modes, "[none]");
	fclose(file);
	return locked;
}

static const char *way_out(int errnum)
{
	if (errnum != EACCES && errnum != EPERM)
		return "";
	if (geteuid())
		return " (run as root)";
	if (errnum == EACCES)
		return "";
	if (is_locked_down())
		return " (kernel lockdown closes debugfs: set levels and sizes in /sys/module/dbf/parameters/logs; to read, boot without lockdown or take a crash dump)";
	return " (is the kernel in lockdown, or does root lack a capability here?)";
}

void dbf_error_access(struct dbf_error *err, int errnum, const char *path)
{
	dbf_error_set(err, DBF_ERR_FAILED, errnum, "%s", path);
	if (err)
		strncat(err->text, way_out(errnum),
			sizeof(err->text) - 1 - strlen(err->text));
}
