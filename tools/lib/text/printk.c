// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The kernel's own lines in a console log, as the source's kernel log.
 *
 * They have printk's time, and entries have wall time. Only an excerpt relates the
 * two, so the lines of each boot are held until that boot ends. Those that have
 * the form of the excerpt's own lines are the kernel's.
 */
#include "lib/text/printk.h"

#include <stdlib.h>

#include "util/times.h"

#define SYSLOG_TAG " kernel: "
/* Lines of different CPUs may be out of order, but not by this much. */
#define REBOOT_STEP DBF_SECOND

#define GUESSED \
	"the kernel's lines have no wall time, so their place among the entries is an estimate"
#define REVERSED \
	"the newest line comes first, which spoils the kernel's lines (pipe it through tac)"
#define UNPARTED "left out the kernel's lines that ran together"
#define LEFT_OUT "left out the kernel's lines of boots without an excerpt"

/* Returns what follows at most @max digits, or NULL if there are none. */
static const char *take_digits(const char *text, size_t max, int64_t *value)
{
	size_t count = text ? strspn(text, "0123456789") : 0;

	if (!count || count > max)
		return NULL;
	*value = strtoll(text, NULL, 10);
	return text + count;
}

static const char *take_char(const char *text, char c)
{
	return text && *text == c ? text + 1 : NULL;
}

/* /dev/kmsg and netconsole: "PRIORITY,SEQUENCE,MICROSECONDS,FLAGS;". */
static const char *take_kmsg(const char *text, struct dbf_entry *entry)
{
	int64_t priority = 0, time = 0;

	text = take_char(take_digits(text, 4, &priority), ',');
	text = take_char(take_digits(text, 18, &time), ',');
	text = take_char(take_digits(text, 15, &time), ',');
	text = text ? strchr(text, ';') : NULL;
	if (!text)
		return NULL;
	entry->time = time * 1000;
	entry->level = (uint8_t)(priority & 7);
	return text + 1;
}

/* "[SECONDS.MICROSECONDS]", and perhaps "[CALLER]". */
static const char *take_stamp(const char *at, struct dbf_entry *entry)
{
	const char *text = at + 1 + strspn(at + 1, " "), *point, *caller;
	int64_t seconds = 0, fraction = 0, id = 0;

	point = take_char(take_digits(text, 9, &seconds), '.');
	text = take_char(take_digits(point, 6, &fraction), ']');
	if (!text || text - point != 7)
		return NULL;
	entry->time = seconds * DBF_SECOND + fraction * 1000;
	caller = *text == '[' ? text + 1 + strspn(text + 1, " ") : "";
	if ((*caller == 'T' || *caller == 'C') &&
	    take_char(take_digits(caller + 1, 9, &id), ']')) {
		if (*caller == 'C' && id < DBF_NO_CPU)
			entry->cpu = (uint16_t)id;
		text = strchr(caller, ']') + 1;
	}
	return text + (*text == ' ');
}

/* Returns the message; @entry gets the line's form in place of a loss. */
static const char *parse_line(const char *line, struct dbf_entry *entry)
{
	const char *text = take_kmsg(line, entry);
	int64_t priority = 0;

	/* pstore and `dmesg -r` start with "<PRIORITY>". */
	if (take_char(take_digits(take_char(line, '<'), 4, &priority), '>'))
		entry->level = (uint8_t)(priority & 7);
	for (const char *at = line; !text && (at = strchr(at, '[')); at++)
		text = take_stamp(at, entry);
	entry->loss = DBF_PRINTK_STAMPED;
	if (text)
		return text;
	text = strstr(line, SYSLOG_TAG);
	entry->loss = text ? DBF_PRINTK_SYSLOG : DBF_PRINTK_BARE;
	return text ? text + strlen(SYSLOG_TAG) : line;
}

enum dbf_printk_form dbf_printk_form(const char *line)
{
	struct dbf_entry entry;

	parse_line(line, &entry);
	return entry.loss;
}

static int append_line(struct dbf_printk *printk, const struct dbf_entry *entry,
		       int64_t offset, struct dbf_error *err)
{
	size_t known = printk->taken.count;
	struct dbf_record record = {
		.kind = DBF_RECORD_TEXT,
		.data = dbf_entry_data(entry),
		.size = entry->size,
		.time = (int64_t)((uint64_t)entry->time + (uint64_t)offset),
		.printk_time = entry->time,
		.cpu = entry->cpu,
		.level = entry->level,
		.newline = true,
	};

	if (entry->time && dbf_names_add(&printk->taken, (uint64_t)entry->time,
					 record.data, record.size) < 0)
		return dbf_fail_memory(err);
	if (entry->time && printk->taken.count == known)
		return 0;
	return dbf_log_append(printk->log, &record, err);
}

static int append_boot(struct dbf_printk *printk, struct dbf_source *source,
		       struct dbf_error *err)
{
	const struct dbf_entry *entry = dbf_store_at(&printk->lines, 0);
	int64_t offset = printk->offset;

	/* Logging stops at an oops, so the newest entry came just before it. */
	if (!offset || printk->form != DBF_PRINTK_STAMPED) {
		offset = printk->newest_entry + 1000 - printk->excerpt_time;
		printk->guessed = true;
	} else {
		source->info.boot_time = offset;
	}
	if (!printk->log) {
		printk->log = dbf_log_add(source, "kernel", err);
		if (!printk->log)
			return -1;
		dbf_log_set_flags(printk->log, DBF_LOG_KERNEL | DBF_LOG_DMESG);
		dbf_log_set_text(printk->log);
	}
	for (; entry; entry = dbf_store_next(&printk->lines, entry))
		if (entry->loss == printk->form &&
		    append_line(printk, entry, offset, err))
			return -1;
	return 0;
}

static int end_boot(struct dbf_printk *printk, struct dbf_source *source,
		    struct dbf_error *err)
{
	int ret = 0;

	if (printk->has_excerpt && (printk->offset || printk->newest_entry))
		ret = append_boot(printk, source, err);
	else
		printk->left_out = true;
	dbf_store_free(&printk->lines);
	printk->offset = printk->newest_entry = 0;
	printk->has_excerpt = false;
	return ret;
}

int dbf_printk_line(struct dbf_printk *printk, struct dbf_source *source,
		    const char *line, bool of_excerpt, struct dbf_error *err)
{
	struct dbf_entry entry = {
		.kind = DBF_RECORD_TEXT,
		.cpu = DBF_NO_CPU,
		.level = DBF_NO_LEVEL,
	};
	const char *text = parse_line(line, &entry);

	printk->seen |= entry.loss != DBF_PRINTK_BARE;
	if (entry.loss == DBF_PRINTK_STAMPED) {
		if (entry.time + REBOOT_STEP < printk->latest &&
		    end_boot(printk, source, err))
			return -1;
		printk->latest = entry.time;
	}
	if (of_excerpt && !printk->has_excerpt) {
		printk->has_excerpt = true;
		printk->form = entry.loss;
		printk->excerpt_time = entry.time;
	}
	if (of_excerpt || !*text)
		return 0;
	entry.size = (uint32_t)strlen(text);
	return dbf_store_add(&printk->lines, &entry, text, err);
}

int dbf_printk_end(struct dbf_printk *printk, struct dbf_source *source,
		   struct dbf_error *err)
{
	static const char *const warnings[2][2] = {
		{ NULL, GUESSED },
		{ LEFT_OUT, LEFT_OUT "; " GUESSED },
	};

	if (end_boot(printk, source, err))
		return -1;
	if (printk->log)
		*dbf_log_private(printk->log) =
			(void *)(printk->reversed ? REVERSED :
				 printk->unparted ? UNPARTED :
						    warnings[printk->left_out]
							    [printk->guessed]);
	return 0;
}

int dbf_printk_load(struct dbf_source *source, struct dbf_log *log,
		    struct dbf_error *err)
{
	const char *warning = *dbf_log_private(log);

	(void)err;
	if (warning)
		dbf_note(source, "%s", warning);
	return 0;
}

void dbf_printk_free(struct dbf_printk *printk)
{
	dbf_store_free(&printk->lines);
	dbf_names_free(&printk->taken);
}
