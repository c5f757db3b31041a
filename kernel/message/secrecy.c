// SPDX-License-Identifier: GPL-2.0
/*
 * Nobody chose that a debug message be always on and sent to support, so what may
 * be a secret is not stored. The words and forms here are those of the messages
 * in Linux's drivers/, fs/ and net/ that print one.
 */

#include <linux/ctype.h>

#include "codec/conversion.h"
#include "message/plan.h"

#define HEX_RUN 4
#define MAX_GAP_IN_RUN 2

/* The last is how MPTCP labels the keys of a connection. */
static const char *const words[] = { "passkey", "passphrase", "passw", "psk",
				     "key",	"secret",     "token", "sndr=" };

/* The word that @text starts with, or NULL. */
static const char *word_at(const char *text)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(words); i++)
		if (_tolower(*text) == *words[i] &&
		    !strncasecmp(text, words[i], strlen(words[i])))
			return words[i];
	return NULL;
}

/* Whether a number follows at once that can hold what @word names: "key=%llx". */
static bool labels_number(const char *word, const char *rest)
{
	struct dbf_conversion c;

	rest += strspn(rest, " :=");
	rest += str_has_prefix(rest, "0x");
	if (*rest != '%' || !dbf_conversion_parse(rest, sizeof(long), &c) ||
	    !strchr("duxX", c.type))
		return false;
	return word == words[0] || c.letter[-1] == 'L' ||
	       (c.letter[-1] == 'l' && c.letter[-2] == 'l');
}

/* "%08x %08x %08x %08x" is a buffer, printed by hand. */
static bool has_hex_run(const char *format)
{
	struct dbf_conversion c;
	unsigned int run = 0;
	const char *percent;

	while (run < HEX_RUN && (percent = strchr(format, '%'))) {
		if (percent - format > MAX_GAP_IN_RUN)
			run = 0;
		format = dbf_conversion_parse(percent, sizeof(long), &c);
		run = _tolower(c.type) == 'x' ? run + 1 : 0;
	}
	return run == HEX_RUN;
}

/* Every conversion of @format is understood. */
u32 dbf_secrecy_of(const char *format)
{
	bool speaks_of_secret = false;
	const char *text, *word;

	for (text = format; *text; text++) {
		word = word_at(text);
		if (word && labels_number(word, text + strlen(word)))
			return DBF_PLAN_SECRET_ARGUMENTS;
		speaks_of_secret |= !!word;
	}
	if (!speaks_of_secret)
		return 0;
	return has_hex_run(format) ? DBF_PLAN_SECRET_ARGUMENTS :
				     DBF_PLAN_SECRET_STRINGS;
}
