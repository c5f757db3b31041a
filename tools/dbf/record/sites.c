// SPDX-License-Identifier: GPL-2.0-or-later
/* Dynamic debug's control file, and its language of queries. */
#include <ctype.h>
#include <fnmatch.h>

#include "dbf/record/sites.h"

#define BLANKS " \t"
#define LINES "0123456789-"
/* Dynamic debug has no way to quote all of these in a name. */
#define NOT_IN_NAMES BLANKS ";,#%@\"'\\:[]"
#define MAX_QUERY 255

sites_t sites;
choices_t choices;

bool split_words(const char *text, strings_t *words)
{
	while (*(text += strspn(text, BLANKS)) && *text != '#') {
		/* As in --only='func a'. */
		size_t head = *text == '-' ? strcspn(text, BLANKS "'\"") : 0;
		bool quoted = text[head] == '"' || text[head] == '\'';
		const char *start = text + head + quoted;
		const char *end = quoted ? strchr(start, text[head]) :
					   start + strcspn(start, BLANKS);

		if (!end)
			return false;
		array_push(*words, xasprintf("%.*s%.*s", (int)head, text,
					     (int)(end - start), start));
		text = end + quoted;
	}
	return true;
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

void choices_add(const char *text, bool leaves_out)
{
	struct choice choice = { .text = text, .leaves_out = leaves_out };
	strings_t words = { 0 };
	bool is_good = split_words(text, &words) && words.count &&
		       words.count % 2 == 0;

	if (strlen(text) > MAX_QUERY)
		cli_usage("a query has at most %d bytes", MAX_QUERY);
	for (size_t i = 0; is_good && i < words.count; i += 2)
		is_good = take_term(&choice, words.at[i], words.at[i + 1]);
	if (!is_good || strchr(text, '\n'))
		cli_usage(
			"'%s' is no query: it takes func GLOB, file GLOB, line N[-M] and format TEXT, each at most once",
			text);
	array_push(choices, choice);
}

bool choice_matches(const struct choice *choice, const struct site *site)
{
	const char *format = choice->format ? choice->format : "";
	const char *found = strstr(site->format, format + (*format == '^'));

	return (*format == '^' ? found == site->format : !!found) &&
	       (!choice->function ||
		!fnmatch(choice->function, site->function, 0)) &&
	       (!choice->file || !fnmatch(choice->file, site->file, 0) ||
		!fnmatch(choice->file, dbf_base_name(site->file), 0)) &&
	       site->line >= choice->first &&
	       (!choice->last || site->line <= choice->last);
}

bool choices_take(const struct site *site)
{
	bool is_limited = false, is_named = false;

	for (size_t i = 0; i < choices.count; i++) {
		const struct choice *choice = &choices.at[i];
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
			const char *backslash, char **to)
{
	if (choice->function)
		xappend(to, "func %s ", choice->function);
	/* A query has at most four terms, and one may be the module. */
	if (choice->file)
		xappend(to, "file %s%c", choice->file,
			choice->last ? ':' : ' ');
	if (choice->last)
		xappend(to, "%s%u-%u ", choice->file ? "" : "line ",
			choice->first, choice->last);
	if (choice->format) {
		xappend(to, "format ");
		for (const char *at = choice->format; *at; at++)
			if (isalnum((unsigned char)*at))
				xappend(to, "%c", *at);
			else
				xappend(to, "%s%03o", backslash,
					(unsigned char)*at);
	}
	xappend(to, "%s%s;", choice->format ? " " : "", flags);
}

char *choices_print(void)
{
	char *text = NULL;

	for (size_t i = 0; i < choices.count; i++)
		if (!choices.at[i].leaves_out)
			print_query(&choices.at[i], SITES_MARK, "\\\\", &text);
	if (!text)
		xappend(&text, SITES_MARK ";");
	for (size_t i = 0; i < choices.count; i++)
		if (choices.at[i].leaves_out)
			print_query(&choices.at[i], SITES_OFF, "\\\\", &text);
	return text;
}

/* FILE:LINE [MODULE]FUNCTION =FLAGS "FORMAT", and for some a class. */
static bool parse_site(char *line, struct site *site)
{
	char *rest = strstr(line, " ["), *colon, *end = strrchr(line, '"');

	/* Those of a class, such as DRM's, print by a way of their own. */
	if (*line == '#' || !rest || !end || end[1])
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

void sites_read(void)
{
	static char *text;
	struct site site;
	char *rest;

	free(text);
	text = rest = file_must_read(SITES_CONTROL);
	sites.count = 0;
	for (char *line; (line = strtok_r(rest, "\n", &rest));)
		if (parse_site(line, &site))
			array_push(sites, site);
}

size_t sites_count(const char *module, const char *flags)
{
	size_t count = 0;

	for (size_t i = 0; i < sites.count; i++)
		count += !strcmp(sites.at[i].module, module) &&
			 (!flags || !strcmp(sites.at[i].flags, flags));
	return count;
}

/*
 * A query cannot ask for flags, so each site gets its own. A macro may put
 * several on one line: the start of the format tells them apart. It ends before
 * what may have been an escape, as the control file does not escape backslashes.
 */
void site_set(const struct site *site, const char *flags)
{
	int length = (int)strcspn(site->format, "\n\t\r\"\\");
	struct choice choice = {
		.function = site->function,
		.file = xstrdup(dbf_base_name(site->file)),
		.format = xasprintf("^%.*s", length < 200 ? length : 200,
				    site->format),
		.first = site->line,
		.last = site->line,
	};
	char *query = xasprintf("module %s ", site->module);

	for (char *odd; (odd = strpbrk(choice.file, NOT_IN_NAMES));)
		*odd = '?';
	print_query(&choice, flags, "\\", &query);
	if (file_write(SITES_CONTROL, 0, query))
		exit(cli_fail_errno(SITES_CONTROL ":",
				    xasprintf("%s:%u", site->file,
					      site->line)));
}
