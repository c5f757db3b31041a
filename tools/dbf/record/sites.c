// SPDX-License-Identifier: GPL-2.0-or-later
/* Dynamic debug's control file, and its language of queries. */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <unistd.h>

#include "dbf/record/sites.h"

#define BLANKS " \t"
#define LINES "0123456789-"
/* Dynamic debug has no way to quote all of these in a name. */
#define NOT_IN_NAMES BLANKS ";,#%@\"'\\:[]"
#define MAX_QUERY 255

int next_word(char **text, char **word, struct dbf_error *err)
{
	char *start = *text + strspn(*text, BLANKS), *end;

	if (!*start || *start == '#')
		return 0;
	if (*start == '"' || *start == '\'') {
		end = strchr(start + 1, *start);
		if (!end)
			return dbf_fail(err, "a quote is not closed");
		start++;
	} else {
		end = start + strcspn(start, BLANKS);
	}
	*word = start;
	*text = end + !!*end;
	*end = '\0';
	return 1;
}

/* The escapes that the control file prints, in place. */
static char *unescape(char *text)
{
	static const char letters[] = "ntr", codes[] = "\n\t\r";
	char *to = text;

	for (const char *at = text; *at; at++) {
		if (at[0] == '\\' && strspn(at + 1, "01234567") >= 3) {
			*to++ = (char)((at[1] & 7) << 6 | (at[2] & 7) << 3 |
				       (at[3] & 7));
			at += 3;
		} else if (at[0] == '\\' && at[1] && strchr(letters, at[1])) {
			*to++ = codes[strchr(letters, *++at) - letters];
		} else {
			*to++ = *at;
		}
	}
	*to = '\0';
	return text;
}

static bool take_lines(struct choice *choice, char *text)
{
	unsigned long first, last;

	if (choice->last || text[strspn(text, LINES)])
		return false;
	first = last = *text == '-' ? 0 : strtoul(text, &text, 10);
	if (*text == '-')
		last = *++text ? strtoul(text, &text, 10) : INT_MAX;
	choice->first = (unsigned int)first;
	choice->last = (unsigned int)last;
	return !*text && last && first <= last && last <= INT_MAX;
}

static bool take_name(char **name, char *text)
{
	if (*name || !*text || strpbrk(text, NOT_IN_NAMES))
		return false;
	*name = text;
	return true;
}

static bool take_term(struct choice *choice, const char *key, char *value)
{
	char *place = strchr(value, ':');

	if (!strcmp(key, "func"))
		return take_name(&choice->function, value);
	if (!strcmp(key, "line"))
		return take_lines(choice, value);
	if (!strcmp(key, "format") && !choice->format)
		return *(choice->format = unescape(value));
	if (strcmp(key, "file") != 0)
		return false;
	if (place)
		*place++ = '\0';
	return take_name(&choice->file, value) &&
	       (!place ||
		take_term(choice, strspn(place, LINES) ? "line" : "func",
			  place));
}

int choices_add(choices_t *choices, const char *text, bool leaves_out,
		struct dbf_error *err)
{
	struct choice choice = { .text = xstrdup(text),
				 .leaves_out = leaves_out };
	char *rest = xstrdup(text), *key, *value;
	int more = next_word(&rest, &key, NULL);
	bool is_good = more > 0;

	if (strlen(text) > MAX_QUERY)
		return dbf_fail_as(err, DBF_ERR_USAGE,
				   "a query has at most %d bytes", MAX_QUERY);
	for (; is_good && more; more = next_word(&rest, &key, NULL))
		is_good = more > 0 && next_word(&rest, &value, NULL) > 0 &&
			  take_term(&choice, key, value);
	if (!is_good || strchr(text, '\n'))
		return dbf_fail_as(
			err, DBF_ERR_USAGE,
			"'%s' is no query: it takes func GLOB, file GLOB, line N[-M] and format TEXT, each at most once",
			text);
	array_push(*choices, choice);
	return 0;
}

static const char *base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

bool choice_matches(const struct choice *choice, const struct site *site)
{
	const char *format = choice->format ? choice->format : "";
	const char *found = strstr(site->format, format + (*format == '^'));

	return (*format == '^' ? found == site->format : !!found) &&
	       (!choice->function ||
		!fnmatch(choice->function, site->function, 0)) &&
	       (!choice->file || !fnmatch(choice->file, site->file, 0) ||
		!fnmatch(choice->file, base_name(site->file), 0)) &&
	       site->line >= choice->first &&
	       (!choice->last || site->line <= choice->last);
}

bool choices_take(const choices_t *choices, const struct site *site)
{
	bool is_limited = false, is_named = false;

	for (size_t i = 0; i < choices->count; i++) {
		const struct choice *choice = &choices->at[i];
		bool matches = choice_matches(choice, site);

		if (choice->leaves_out && matches)
			return false;
		is_limited |= !choice->leaves_out;
		is_named |= matches;
	}
	return is_named || !is_limited;
}

/* @backslash is what gets one as far as the kernel. */
static void print_query(const struct choice *choice, const char *flags,
			const char *backslash, struct dbf_buf *to)
{
	if (choice->function)
		dbf_buf_printf(to, "func %s ", choice->function);
	/* A query has at most four terms, and one may be the module. */
	if (choice->file)
		dbf_buf_printf(to, "file %s%c", choice->file,
			       choice->last ? ':' : ' ');
	if (choice->last)
		dbf_buf_printf(to, "%s%u-%u ", choice->file ? "" : "line ",
			       choice->first, choice->last);
	if (choice->format) {
		dbf_buf_printf(to, "format ");
		for (const char *at = choice->format; *at; at++)
			if (isalnum((unsigned char)*at))
				dbf_buf_add(to, at, 1);
			else
				dbf_buf_printf(to, "%s%03o", backslash,
					       (unsigned char)*at);
	}
	dbf_buf_printf(to, "%s%s;", choice->format ? " " : "", flags);
}

void choices_print(const choices_t *choices, struct dbf_buf *to)
{
	size_t start = to->size;

	for (size_t i = 0; i < choices->count; i++)
		if (!choices->at[i].leaves_out)
			print_query(&choices->at[i], SITES_MARK, "\\\\", to);
	if (to->size == start)
		dbf_buf_printf(to, SITES_MARK ";");
	for (size_t i = 0; i < choices->count; i++)
		if (choices->at[i].leaves_out)
			print_query(&choices->at[i], SITES_OFF, "\\\\", to);
}

/* FILE:LINE [MODULE]FUNCTION =FLAGS "FORMAT", and for some a class. */
static bool parse_site(char *line, struct site *site)
{
	char *rest = strstr(line, " ["), *colon, *end = strrchr(line, '"');

	/* Those of a class, such as DRM's, print by a way of their own. */
	if (*line == '#' || !rest || !end || strcmp(end, "\"\n") != 0)
		return false;
	*rest = *end = '\0';
	colon = strrchr(line, ':');
	site->module = strtok_r(rest + 2, "]", &rest);
	site->function = strtok_r(NULL, " ", &rest);
	site->flags = strtok_r(NULL, " ", &rest);
	if (!colon || !site->flags || *rest != '"')
		return false;
	*colon = '\0';
	site->file = line;
	site->line = (unsigned int)strtoul(colon + 1, NULL, 10);
	site->format = unescape(rest + 1);
	return true;
}

int sites_read(sites_t *sites, struct dbf_error *err)
{
	FILE *control = fopen(SITES_CONTROL, "re");
	struct site site;
	char *line = NULL;
	size_t room;
	int ret = 0;

	if (!control)
		return dbf_fail_access(err, errno, SITES_CONTROL);
	while (sites->count)
		free(sites->at[--sites->count].file);
	while (getline(&line, &room, control) > 0) {
		if (parse_site(line, &site)) {
			array_push(*sites, site);
			line = NULL;
		}
	}
	if (!feof(control))
		ret = dbf_fail_errno(err, errno, SITES_CONTROL);
	free(line);
	fclose(control);
	return ret;
}

/* With any flags, if @flags is NULL. */
size_t sites_count(const sites_t *sites, const char *module, const char *flags)
{
	size_t count = 0;

	for (size_t i = 0; i < sites->count; i++)
		count += !strcmp(sites->at[i].module, module) &&
			 (!flags || !strcmp(sites->at[i].flags, flags));
	return count;
}

/*
 * A query cannot ask for flags, so each site gets its own. A macro may put
 * several on one line: the start of the format tells them apart. It ends before
 * what may have been an escape, as the control file does not escape backslashes.
 */
int site_set(const struct site *site, const char *flags, struct dbf_error *err)
{
	int length = (int)strcspn(site->format, "\n\t\r\"\\");
	struct choice choice = {
		.function = site->function,
		.file = xstrdup(base_name(site->file)),
		.format = xasprintf("^%.*s", length < 200 ? length : 200,
				    site->format),
		.first = site->line,
		.last = site->line,
	};
	int fd = open(SITES_CONTROL, O_WRONLY | O_CLOEXEC), ret = 0;
	struct dbf_buf query = { 0 };

	for (char *odd; (odd = strpbrk(choice.file, NOT_IN_NAMES));)
		*odd = '?';
	dbf_buf_printf(&query, "module %s ", site->module);
	print_query(&choice, flags, "\\", &query);
	if (fd < 0 || query.failed || write(fd, query.data, query.size) < 0)
		ret = dbf_fail_errno(err, errno, SITES_CONTROL ": %s:%u",
				     site->file, site->line);
	if (fd >= 0)
		close(fd);
	dbf_buf_free(&query);
	free(choice.file);
	free(choice.format);
	return ret;
}
