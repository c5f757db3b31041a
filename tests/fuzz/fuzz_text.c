// SPDX-License-Identifier: GPL-2.0
/*
 * Text: as a paste, console log or JSON lines, and as the view files of a tree.
 *
 * Seeds: tests/tools/fixtures/reader/paste.txt
 * Seeds: tests/tools/fixtures/reader/console.txt
 * Seeds: tests/tools/fixtures/reader/excerpt-v2.txt
 * Seeds: tests/tools/fixtures/reader/entries.jsonl
 * Seeds: tests/tools/fixtures/reader/journal.jsonl
 * Seeds: tests/cases/customer-files/console-wrapped/terminal.txt
 * Seeds: tests/cases/customer-files/console-dropped-lines/serial.log
 * Seeds: tests/cases/customer-files/journal-pager-cut/journal.txt
 * Seeds: tests/cases/customer-files/pstore-parts/pstore.txt
 * Seeds: tests/cases/customer-files/console-doubled/serial.log
 * Seeds: tests/cases/customer-files/console-escaped-cr/messages
 * Seeds: tests/cases/customer-files/hex-wrapped-by-mail/mail.txt
 * Seeds: tests/cases/customer-files/symbolic-caller/s390dbf
 * Seeds: tests/tools/fixtures/reader/debugfs/s390dbf
 */
#include <stdlib.h>

#include "codec/crc.h"
#include "exercise.h"
#include "lib/text/paste.h"
#include "lib/text/tree.h"

/* Each view gets a different part of the text, so that they overlap. */
static void views_open(struct dbf_source *source, struct dbf_input *in)
{
	static const char *const names[] = { "own", DBF_HEX_ASCII,
					     DBF_SPRINTF };
	struct dbf_log *log = dbf_log_add(source, "log");
	struct dbf_buf text = { 0 };

	if (!log || dbf_input_slurp(in, &text, SIZE_MAX, NULL))
		abort();
	dbf_log_set_text(log);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		struct dbf_view *view = dbf_log_add_view(log, names[i], "view");

		dbf_buf_add(&view->text, text.data, text.size / (i + 1));
	}
	dbf_buf_free(&text);
}

/* Mends the checks of an excerpt's lines, or no change would get past them. */
static void exercise_sealed(const uint8_t *data, size_t size)
{
	struct dbf_buf text = { 0 };
	char *start, *mark, check[7];

	dbf_buf_add(&text, data, size);
	start = strchr(text.data, '~');
	while (start && (mark = strchr(start + 1, '~'))) {
		if (strcspn(mark, "\n") != sizeof(check)) {
			start = mark;
			continue;
		}
		snprintf(check, sizeof(check), "%06x",
			 dbf_crc32(start, (size_t)(mark + 1 - start)) &
				 0xffffff);
		memcpy(mark + 1, check, sizeof(check) - 1);
		start = strchr(mark + 1, '~');
	}
	if (memcmp(text.data, data, size) != 0)
		fuzz_exercise(fuzz_open(&dbf_text_source, text.data, size));
	dbf_buf_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct dbf_source_type views = {
		.kind = "views",
		.open = views_open,
		.load = dbf_load_views,
	};

	dbf_may_be_text(data, size);
	fuzz_exercise(fuzz_open(&dbf_text_source, data, size));
	exercise_sealed(data, size);
	fuzz_exercise(fuzz_open(&views, data, size));
	return 0;
}
