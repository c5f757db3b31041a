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
/* How much a logger may put before the time stamp. */
#define MAX_PREFIX 512

#define GUESSED \
	"the kernel's lines have no wall time, so their place among the entries is an estimate"
#define LEFT_OUT "left out the kernel's lines of boots without an excerpt"

/* "[SECONDS.MICROSECONDS]", and perhaps "[CALLER]". Returns what follows, or NULL. */
static const char *take_stamp(const char *text, struct dbf_entry *entry)
{
	char seconds[10], fraction[7], kind[2], id[10];
	int stamp = 0, caller = 0;

	if (sscanf(text, "[ %9[0-9].%6[0-9]]%n[ %1[TC]%9[0-9]]%n", seconds,
		   fraction, &stamp, kind, id, &caller) < 2 ||
	    !stamp || strlen(fraction) < 6)
		return NULL;
	entry->time = strtol(seconds, NULL, 10) * DBF_SECOND +
		      strtol(fraction, NULL, 10) * 1000;
	if (caller && *kind == 'C' && strtoul(id, NULL, 10) < DBF_NO_CPU)
		entry->cpu = (uint16_t)strtoul(id, NULL, 10);
	text += caller ? caller : stamp;
	return text + (*text == ' ');
}

/* Returns the message; @entry gets the line's form in place of a loss. */
static const char *parse_line(const char *line, struct dbf_entry *entry)
{
	const char *text = NULL;
	char priority[5], time[16];
	int kmsg = 0, raw = 0;

	/* /dev/kmsg and netconsole: "PRIORITY,SEQUENCE,MICROSECONDS,FLAGS;". */
	sscanf(line, "%4[0-9],%*[0-9],%15[0-9],%*[^;];%n", priority, time,
	       &kmsg);
	/* pstore and `dmesg -r`. */
	sscanf(line, "<%4[0-9]>%n", priority, &raw);
	if (kmsg || raw)
		entry->level = (uint8_t)(strtol(priority, NULL, 10) & 7);
	entry->loss = DBF_PRINTK_STAMPED;
	if (kmsg) {
		entry->time = strtoll(time, NULL, 10) * 1000;
		return line + kmsg;
	}
	for (const char *at = line;
	     !text && (at = strchr(at, '[')) && at - line < MAX_PREFIX; at++)
		text = take_stamp(at, entry);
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

static void append_boot(struct dbf_printk *printk, struct dbf_parser *parser)
{
	int64_t offset = printk->offset;

	/* Logging stops at an oops, so the newest entry came just before it. */
	if (!offset || printk->form != DBF_PRINTK_STAMPED) {
		offset = printk->newest_entry + 1000 - printk->excerpt_time;
		printk->guessed = true;
	} else {
		parser->source->info.boot_time = offset;
	}
	printk->log = dbf_parser_log(parser, DBF_FORM_KERNEL, "kernel");
	dbf_for_each_entry(line, &printk->lines) {
		struct dbf_record record = {
			.data = dbf_entry_data(line),
			.size = line->size,
			.time = (int64_t)((uint64_t)line->time +
					  (uint64_t)offset),
			.printk_time = line->time,
			.cpu = line->cpu,
			.level = line->level,
			.newline = true,
		};

		if (printk->log && line->loss == printk->form &&
		    (!line->time ||
		     !dbf_intern(parser->source, &printk->taken,
				 (uint64_t)line->time, record.data)
			      ->count++))
			dbf_parser_append(printk->log, &record);
	}
}

static void end_boot(struct dbf_printk *printk, struct dbf_parser *parser)
{
	if (printk->has_excerpt && (printk->offset || printk->newest_entry))
		append_boot(printk, parser);
	else
		printk->left_out = true;
	dbf_store_free(&printk->lines);
	printk->offset = printk->newest_entry = 0;
	printk->has_excerpt = false;
}

void dbf_printk_line(struct dbf_printk *printk, struct dbf_parser *parser,
		     bool of_excerpt)
{
	struct dbf_entry entry = { .cpu = DBF_NO_CPU, .level = DBF_NO_LEVEL };
	const char *text = parse_line(parser->lines.text, &entry);

	printk->seen |= entry.loss != DBF_PRINTK_BARE;
	if (entry.loss == DBF_PRINTK_STAMPED) {
		if (entry.time + REBOOT_STEP < printk->latest)
			end_boot(printk, parser);
		printk->latest = entry.time;
	}
	if (of_excerpt && !printk->has_excerpt) {
		printk->has_excerpt = true;
		printk->form = entry.loss;
		printk->excerpt_time = entry.time;
	}
	entry.size = (uint32_t)strlen(text);
	if (!of_excerpt && entry.size)
		dbf_store_add(&printk->lines, &entry, text, parser->err);
}

void dbf_printk_end(struct dbf_printk *printk, struct dbf_parser *parser)
{
	end_boot(printk, parser);
	if (!printk->spoilt && printk->guessed)
		printk->spoilt = printk->left_out ? LEFT_OUT "; " GUESSED :
						    GUESSED;
	else if (!printk->spoilt && printk->left_out)
		printk->spoilt = LEFT_OUT;
	if (printk->log)
		dbf_log_state(printk->log)->warning = printk->spoilt;
}
