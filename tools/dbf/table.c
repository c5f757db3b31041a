// SPDX-License-Identifier: GPL-2.0-or-later
/* A table for people, which fits their terminal. */
#include "dbf/table.h"

#include <inttypes.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ELLIPSIS "..."

static const struct table_column *columns;
static size_t count;
static int *widths; /* 0 for a column that is left out */
static strings_t cells;

void table_start(const struct table_column *its_columns, size_t its_count)
{
	columns = its_columns;
	count = its_count;
	widths = xcalloc(count + 1, sizeof(*widths));
	for (size_t i = 0; i <= count; i++)
		table_add("%s", i < count ? columns[i].title : "");
}

void table_add(const char *format, ...)
{
	int *width = &widths[cells.count % (count + 1)];
	char text[1024], *escaped = NULL;
	size_t size;
	FILE *cell = xchecked(open_memstream(&escaped, &size));
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	dbf_terminal_text(cell, text, strlen(text));
	fclose(cell);
	array_push(cells, xchecked(escaped));
	if ((int)size > *width)
		*width = (int)size;
}

void table_add_number(int64_t number)
{
	table_add(number < 0 ? "?" : "%" PRId64, number);
}

void table_add_bytes(int64_t bytes)
{
	const char *unit = "KMGTPE";
	double size = (double)bytes / 1024;

	for (; size >= 1000; unit++)
		size /= 1024;
	if (bytes < 0)
		table_add("?");
	else
		table_add("%.*f%c", size < 10 && bytes % 1024, size, *unit);
}

void table_add_time(int64_t time)
{
	table_add(time ? "%.19sZ" : "-", DBF_TIME_TEXT(time));
}

static int terminal_width(void)
{
	const char *given = getenv("COLUMNS");
	struct winsize size;
	uint64_t width;

	if (!isatty(STDOUT_FILENO))
		return INT_MAX;
	if (given && dbf_parse_count(given, INT_MAX, &width) && width)
		return (int)width;
	/* A serial line does not tell. */
	if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) || !size.ws_col)
		return 80;
	return size.ws_col;
}

/* Of a row as it is, or with each column @cut as far as it may be. */
static int row_length(bool cut)
{
	int length = -1;

	for (size_t i = 0; i < count; i++) {
		int least = cut && columns[i].cut ? columns[i].cut : INT_MAX;

		if (widths[i])
			length += 1 + (widths[i] < least ? widths[i] : least);
	}
	return length;
}

static void print_row(char *const *row, int room)
{
	const char *note = row[count];
	int used = 0, blanks = 0;

	for (size_t i = 0; i < count; i++) {
		int size = (int)strlen(row[i]), pad;
		const char *more = size > widths[i] ? ELLIPSIS : "";

		if (!widths[i])
			continue;
		if (*more)
			size = widths[i] - (int)strlen(more);
		/* Not in the middle of a character. */
		while (size && (row[i][size] & 0xc0) == 0x80)
			size--;
		pad = widths[i] - size - (int)strlen(more);
		blanks += columns[i].right ? pad : 0;
		used += printf("%*s%.*s%s", blanks, "", size, row[i], more);
		blanks = columns[i].right ? 1 : pad + 1;
	}
	if (*note)
		printf("%s(%s)",
		       (int)strlen(note) + 3 > room - used ? "\n  " : " ",
		       note);
	putchar('\n');
}

void table_print(void)
{
	int room = terminal_width();

	for (int drop = 1; drop <= (int)count; drop++)
		for (size_t i = 0; i < count; i++)
			if (columns[i].drop == drop && row_length(true) > room)
				widths[i] = 0;
	for (size_t i = count; i--;)
		while (columns[i].cut && widths[i] > columns[i].cut &&
		       row_length(false) > room)
			widths[i]--;
	for (size_t at = 0; at < cells.count; at += count + 1)
		print_row(cells.at + at, room);
}
