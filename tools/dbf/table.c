// SPDX-License-Identifier: GPL-2.0-or-later
/* A table for people, which fits their terminal. */
#include "dbf/table.h"

#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "dbf/cli.h"
#include "util/times.h"

#define ELLIPSIS "..."

void table_add(struct table *table, const char *format, ...)
{
	char text[1024];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	array_push(table->cells, cli_escaped(text, strlen(text)));
}

void table_add_number(struct table *table, int64_t number)
{
	if (number < 0)
		table_add(table, "?");
	else
		table_add(table, "%" PRId64, number);
}

void table_add_bytes(struct table *table, int64_t bytes)
{
	const char *unit = "KMGTPE";
	double size = (double)bytes / 1024;

	for (; size >= 1000; unit++)
		size /= 1024;
	if (bytes < 0)
		table_add(table, "?");
	else
		table_add(table, "%.*f%c", size < 10 && bytes % 1024, size,
			  *unit);
}

void table_add_time(struct table *table, int64_t time)
{
	char text[DBF_TIME_SIZE];

	dbf_format_time(text, time);
	table_add(table, time ? "%.19sZ" : "-", text);
}

static int terminal_width(void)
{
	const char *columns = getenv("COLUMNS");
	struct winsize size;
	uint64_t width;

	if (!isatty(STDOUT_FILENO))
		return INT_MAX;
	if (columns && dbf_parse_count(columns, INT_MAX, &width) && width)
		return (int)width;
	/* A serial line does not tell. */
	if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) || !size.ws_col)
		return 80;
	return size.ws_col;
}

/* Sets the width of a column that goes to 0. */
static void fit(const struct table *table, int *widths, int room)
{
	int excess = -1 - room, spare = 0;

	for (size_t i = 0; i < table->nr_columns; i++) {
		int cut = table->columns[i].cut;

		excess += widths[i] + 1;
		spare += cut && widths[i] > cut ? widths[i] - cut : 0;
	}
	for (int drop = 1; excess > spare && drop < TABLE_MAX_COLUMNS; drop++) {
		for (size_t i = 0; i < table->nr_columns; i++) {
			int cut = table->columns[i].cut;

			if (table->columns[i].drop != drop)
				continue;
			excess -= widths[i] + 1;
			spare -= cut && widths[i] > cut ? widths[i] - cut : 0;
			widths[i] = 0;
		}
	}
	for (size_t i = table->nr_columns; i--;) {
		int cut = table->columns[i].cut;

		for (; cut && excess > 0 && widths[i] > cut; excess--)
			widths[i]--;
	}
}

static void print_row(const struct table *table, char *const *cells,
		      const int *widths, int room)
{
	const char *note = cells[table->nr_columns];
	int used = 0, blanks = 0;

	for (size_t i = 0; i < table->nr_columns; i++) {
		int size = (int)strlen(cells[i]), pad;
		const char *more = size > widths[i] ? ELLIPSIS : "";

		if (!widths[i])
			continue;
		if (*more)
			size = widths[i] - (int)strlen(more);
		/* Not in the middle of a character. */
		while (size && (cells[i][size] & 0xc0) == 0x80)
			size--;
		pad = widths[i] - size - (int)strlen(more);
		blanks += table->columns[i].right ? pad : 0;
		used += printf("%*s%.*s%s", blanks, "", size, cells[i], more);
		blanks = table->columns[i].right ? 1 : pad + 1;
	}
	if (*note)
		printf("%s(%s)",
		       (int)strlen(note) + 3 > room - used ? "\n  " : " ",
		       note);
	putchar('\n');
}

void table_finish(struct table *table)
{
	char *titles[TABLE_MAX_COLUMNS + 1];
	size_t row = table->nr_columns + 1;
	int widths[TABLE_MAX_COLUMNS] = { 0 }, room = terminal_width();

	for (size_t i = 0; i < table->nr_columns; i++) {
		titles[i] = (char *)table->columns[i].title;
		widths[i] = (int)strlen(titles[i]);
		for (size_t at = i; at < table->cells.count; at += row)
			if ((int)strlen(table->cells.at[at]) > widths[i])
				widths[i] = (int)strlen(table->cells.at[at]);
	}
	titles[table->nr_columns] = "";
	fit(table, widths, room);
	print_row(table, titles, widths, room);
	for (size_t at = 0; at < table->cells.count; at += row)
		print_row(table, table->cells.at + at, widths, room);
	for (size_t at = 0; at < table->cells.count; at++)
		free(table->cells.at[at]);
	free(table->cells.at);
}
