// SPDX-License-Identifier: GPL-2.0-or-later
/* The s390dbf command of crash(8), for the logs of dbf.ko on any machine. */
#define _DEFAULT_SOURCE /* NOLINT: crash's header needs it */

#include "lib/dump/dump.h"
#include "lib/dump/memory.h"
#include "lib/model/render.h"
#include "util/times.h"

#include <crash/defs.h>

/* What can be asked of any log, beside the views that it has registered. */
static const char *const standard_views[] = { "hex_ascii", "sprintf", "ascii",
					      "ebcdic",	   "hex",     NULL };

/* crash leaves a command by longjmp() at Ctrl-C, so the next one frees this. */
static struct dbf_source *source;

static void forget(void)
{
	dbf_close(source);
	source = NULL;
}

static size_t read_page(struct dump_file *file, uint64_t address, void *to,
			size_t size)
{
	(void)file;
	size = dbf_min(size, DUMP_PAGE_MIN - address % DUMP_PAGE_MIN);
	if (!readmem(address, PHYSADDR, to, (long)size, "dbf page",
		     RETURN_ON_ERROR | QUIET))
		return 0;
	return size;
}

/* A module's symbols are in the dump, even without its debuginfo. */
static uint64_t find_anchor(void)
{
	physaddr_t physical;
	ulong anchor;

	if (!try_get_symbol_data("dbf_anchor", sizeof(anchor), &anchor) ||
	    !kvtop(NULL, anchor, &physical, 0))
		return 0;
	return physical;
}

/* Only RAM is searched, but a link may lead anywhere. */
static int describe(struct dump_memory *memory)
{
	source->info.kind = "memory";
	memory->file.read = read_page;
	memory->file.size = DUMP_NUMBER_MAX;
	memory->sparse = true;
	memory->anchor = find_anchor();
	for (int i = 0; i < vt->numnodes; i++) {
		const struct node_table *node = &vt->node_table[i];

		dbf_dump_add_segment(memory, node->start_paddr,
				     PTOB(node->size), node->start_paddr);
	}
	dbf_dump_extents_add(&memory->offsets, 0, DUMP_NUMBER_MAX, 0);
	return 0;
}

static void print_note(void *context, enum dbf_note_kind kind, const char *text)
{
	(void)context;
	error(kind == DBF_NOTE_DAMAGE ? WARNING : NOTE, "%s\n", text);
}

static int open_source(struct dbf_error *err)
{
	static const struct dbf_options options = { .size = sizeof(options),
						    .note = print_note };

	/* Whatever pages there are would be those of an earlier boot. */
	if (!is_module_name("dbf", NULL, NULL) &&
	    !kernel_symbol_exists("dbf_anchor"))
		return dbf_fail(
			err,
			"dbf.ko is not loaded in this kernel, nor is dbf built in");
	source = dbf_source_new(pc->dumpfile ? pc->dumpfile : "memory",
				&dbf_dump_source, &options, err);
	if (!source)
		return -1;
	dbf_dump_open(source, describe, NULL, 0);
	source = dbf_source_finish(source, err);
	return source ? 0 : -1;
}

static int print_details(const struct dbf_log *log, struct dbf_error *err)
{
	if (dbf_load_log(source, log, err))
		return -1;
	fprintf(fp, "%-24s %5d %5d %5d %8d %9lld %9lld", log->name, log->level,
		log->areas, log->pages, log->buf_size, (long long)log->entries,
		(long long)log->lost);
	if (log->rings > 1)
		fprintf(fp, "  (%d rings per area)", log->rings);
	if (log->kept_area >= 0)
		fprintf(fp, "  (area %d is kept)", log->kept_area);
	fprintf(fp, "%s%s\n", log->stopped ? "  (stopped)" : "",
		log->closed ? "  (closed)" : "");
	return 0;
}

static void print_heading(void)
{
	fprintf(fp, "%-24s %5s %5s %5s %8s %9s %9s\n", "LOG", "LEVEL", "AREAS",
		"PAGES", "BUF_SIZE", "ENTRIES", "LOST");
}

static void print_stop(const char *what, const struct dbf_stop *stop)
{
	if (!stop)
		return;
	fprintf(fp, "%s: %s", what, stop->reason);
	if (stop->cpu >= 0)
		fprintf(fp, " on CPU %d", stop->cpu);
	if (stop->symbol)
		fprintf(fp, " at %s", stop->symbol);
	if (stop->words)
		fprintf(fp, ": %s", stop->words);
	fputc('\n', fp);
}

/* With the time that crash's "log" gives the kernel's messages. */
static void print_incident(const struct dbf_incident_info *incident)
{
	fprintf(fp, "incident %llu at [%lld.%06lld]: %s: %s",
		(unsigned long long)incident->number,
		(long long)(incident->printk_time / DBF_SECOND),
		(long long)(incident->printk_time % DBF_SECOND / 1000),
		incident->kind, incident->words);
	for (const char *const *log = incident->logs; *log; log++)
		fprintf(fp, "%s%s",
			log == incident->logs ? "; it moved " : ", ", *log);
	fputc('\n', fp);
}

static int list_logs(bool verbose, struct dbf_error *err)
{
	const struct dbf_incident_info *incident;
	const struct dbf_log *log;

	if (verbose) {
		for (size_t i = 0; (incident = dbf_incident_at(source, i)); i++)
			print_incident(incident);
		print_stop("logging stopped", dbf_source_info(source)->stop);
		print_stop("ended by", dbf_source_info(source)->end);
		print_heading();
	}
	for (size_t i = 0; (log = dbf_log_at(source, i)); i++) {
		if (!verbose)
			fprintf(fp, "%s%s\n", log->name,
				log->closed ? " (closed)" : "");
		else if (print_details(log, err))
			return -1;
	}
	return 0;
}

static int list_views(const struct dbf_log *log, bool verbose,
		      struct dbf_error *err)
{
	const char *const *view;

	if (verbose) {
		print_heading();
		if (print_details(log, err))
			return -1;
	}
	for (view = log->views; *view; view++)
		fprintf(fp, "%s%s\n", *view,
			dbf_rendering_of(*view) != DBF_RENDER_CUSTOM ?
				"" :
				" (the driver's own; not available)");
	for (view = standard_views; *view; view++)
		if (!dbf_log_view(log, *view))
			fprintf(fp, "%s (not registered)\n", *view);
	return 0;
}

/* A name means the open log, or else the last closed one. */
static const struct dbf_log *find_log(const char *name)
{
	const struct dbf_log *log, *found = NULL;

	for (size_t i = 0; (log = dbf_log_at(source, i)); i++)
		if (!strcmp(log->name, name) && (!found || found->closed))
			found = log;
	return found;
}

static int run(const char *directory, bool verbose, char *const *operands,
	       struct dbf_error *err)
{
	const struct dbf_log *log;

	if (open_source(err))
		return -1;
	if (directory)
		return dbf_extract(source, directory, err);
	if (!operands[0])
		return list_logs(verbose, err);
	log = find_log(operands[0]);
	if (!log)
		return dbf_fail(err, "no log '%s' ('%s' lists them)",
				operands[0], pc->curcmd);
	if (!operands[1])
		return list_views(log, verbose, err);
	return dbf_write_view(source, log, operands[1], fp, err);
}

static void command(void)
{
	const char *directory = NULL;
	struct dbf_error err;
	bool verbose = false;
	int option, ret;

	while ((option = getopt(argcnt, args, "s:v")) != -1) {
		if (option == 's')
			directory = optarg;
		else if (option == 'v')
			verbose = true;
		else
			argerrs++;
	}
	if (argerrs || argcnt - optind > (directory ? 0 : 2))
		cmd_usage(pc->curcmd, SYNOPSIS);

	forget();
	ret = run(directory, verbose, args + optind, &err);
	forget();
	if (ret)
		error(FATAL, "%s\n", err.text);
}

static char *help[] = {
	"s390dbf",
	"show the logs of dbf.ko",
	"[-v] [log [view]] | -s directory",
	"  Without an argument, list the logs. With the name of a log, list its",
	"  views. With a view too, print the log as that file in debugfs would.",
	"  The views hex_ascii, sprintf, ascii, ebcdic and hex work for any log.",
	"",
	"            -v  also give level, size, entries, loss, incidents and the stop.",
	"  -s directory  save all logs there, as directory/LOG/VIEW.",
	"\nEXAMPLE",
	"    %s> s390dbf mydriver sprintf",
	NULL,
};

static struct command_table_entry commands[] = {
	{ .name = "s390dbf", .func = command, .help_data = help },
	{ 0 },
};

static void __attribute__((constructor)) load(void)
{
	/* On s390 the name is taken, by the command for the built-in feature. */
	if (get_command_table_entry(commands[0].name))
		commands[0].name = help[0] = "dbf";
	register_extension(commands);
}

static void __attribute__((destructor)) unload(void)
{
	forget();
}
