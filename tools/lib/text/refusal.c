// SPDX-License-Identifier: GPL-2.0-or-later
/* Text that may hold entries, but in a form that dbf does not read. */
#include "lib/text/paste.h"

#include <regex.h>

#define FOR_PEOPLE \
	"what `dbf show` prints for people, which leaves things out (ask for the file of `dbf save FILE`)"
#define ENCODING "[Cc]ontent-[Tt]ransfer-[Ee]ncoding: *"

static const struct dbf_refusal forms[] = {
	{ "ncoding:", "^" ENCODING "([Qq]uoted-[Pp]|QUOTED-P)",
	  "a mail in quoted-printable (unpack it with `munpack -t`)", true,
	  true },
	{ "ProblemType", "^ProblemType: KernelCrash",
	  "a report of apport (unpack it with `apport-unpack FILE DIR`)", true,
	  true },
	{ "=3D", "=3D.*=\r?$",
	  "quoted-printable (decode it with `python3 -m quopri -d`)", false,
	  true },
	{ "rtf", "^[{]\\\\rtf", "RTF (save it as plain text)", false, true },
	{ "html", "^(<!DOCTYPE |<!doctype |<)html",
	  "HTML (save it as plain text)", false, true },
	{ "ncoding:", "^" ENCODING "([Bb]ase|BASE)64",
	  "a mail with parts in base64 (unpack it with `munpack -t`)", true,
	  false },
	{ "-- 2", "^-- 2[0-9-]{9} [^ ]+ --", FOR_PEOPLE, true, false },
	{ " cpu", "[.][0-9]{6}[]Z0-9:+-]* +[^ ]+ +[0-7][ *] cpu[0-9]+ ",
	  FOR_PEOPLE, true, false },
	{ "dbf[", " dbf\\[[0-9]+\\]: [^ ]+: ",
	  "the journal's text for people (ask for `journalctl -t dbf --all -o json`, or the file of `dbf save FILE`)",
	  true, false },
	{ "\nroot ", "^load_time [0-9]+$",
	  "part of a copy of debugfs, which also has losses, incidents and closed logs (unpack it, and name the directory that holds dbf/)",
	  true, false },
	{ "DBF_LOG=", "^ *DBF_LOG=",
	  "the journal's list of fields (ask for `journalctl -t dbf --all -o json`)",
	  true, false },
	{ "\":", "^[ \t]+\"(exception|DBF_LOG)\" ?: (true|false|\")",
	  "JSON with each object spread over several lines (pipe it through `jq -c .`)",
	  true, false },
};

const struct dbf_refusal *dbf_text_refusal(const struct dbf_input *in)
{
	const struct dbf_refusal *found = NULL;
	struct dbf_buf text = { 0 };
	regex_t regex;

	dbf_buf_add(&text, in->head, in->head_size);
	for (size_t i = 0; text.data && !found && i < ARRAY_SIZE(forms); i++) {
		if (!strstr(text.data, forms[i].word) ||
		    regcomp(&regex, forms[i].pattern,
			    REG_EXTENDED | REG_NEWLINE | REG_NOSUB))
			continue;
		if (!regexec(&regex, text.data, 0, NULL, 0))
			found = &forms[i];
		regfree(&regex);
	}
	dbf_buf_free(&text);
	return found;
}
