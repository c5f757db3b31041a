/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Text that may hold entries, but in a form that dbf does not read. */
#ifndef DBF_TEXT_REFUSAL_H
#define DBF_TEXT_REFUSAL_H

#include "util/input.h"

struct dbf_refusal {
	const char *word, *pattern; /* the word spares most files the pattern */
	const char *what; /* the text is, and the way out */
	bool hides; /* entries, even if none can be found in it */
	bool spoils; /* those that can */
};

/* The one that suits the text in @in, or NULL. Only before the first read. */
const struct dbf_refusal *dbf_text_refusal(struct dbf_input *in);

#endif /* DBF_TEXT_REFUSAL_H */
