// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Crash dumps as a source. From a file to records:
 *
 *   file, flattened    bytes by offset
 *   formats, memory    physical memory
 *   search             pages, by a probe or a scan
 *   instance, walk     the pages of the instance of dbf.ko that crashed
 *   decode_log, ring   its logs, put together from the pages' headers alone
 *   s390/              beside those, the logs of an s390x kernel's own s390dbf
 *
 * Links only lead to pages faster than a scan does, so a whole dump and a
 * damaged one are decoded by the same code.
 */
#include "lib/dump/dump.h"

#include <stdlib.h>

#include "lib/dump/formats.h"
#include "lib/dump/decode_log.h"
#include "lib/dump/instance.h"
#include "lib/dump/s390/native.h"

struct dump {
	struct dump_memory memory;
	struct dump_instance instance;
	struct dump_decoder decoder;
};

static bool is_current_log(const struct dump_instance *instance,
			   struct dump_span pages)
{
	const struct dump_page *own =
		dump_span_find(pages, DUMP_BY_KIND, DBF_PAGE_LOG);

	return pages.items[0]->header.owner >= DBF_OWNER_FIRST_LOG &&
	       (instance->walk.list_broken || (own && own->linked));
}

static void read_instance(struct dump *dump)
{
	struct dump_memory *memory = &dump->memory;
	const struct dump_instance *instance = &dump->instance;
	struct dbf_source *source = memory->source;
	struct dump_span rest = instance->pages, owned;

	source->info.format_version = rest.items[0]->header.version;
	if (memory->half.size && source->info.format_version < 3)
		dbf_dump_half_check(memory, rest.items[0]);
	if (instance->anchor)
		dbf_dump_anchor_read(instance->anchor, source,
				     &dump->decoder.clock);
	if (memory->crash_seconds && !source->info.previous &&
	    !source->options.instance)
		dbf_dump_anchor_add_crash(source, memory->crash_seconds);
	dbf_dump_dictionary_init(&dump->decoder.dictionary, source, rest);
	while (dbf_dump_span_next(&rest, DUMP_BY_OWNER, &owned))
		if (is_current_log(instance, owned))
			dbf_dump_log_add(&dump->decoder.dictionary, owned);
}

static int fail_without_logs(const struct dump_memory *memory,
			     const char *problem)
{
	const struct dbf_source *source = memory->source;
	const struct dbf_options *options = &source->options;
	const char *why = dbf_dump_flaw(memory);
	bool truncated = memory->flaws.truncated;

	if (!why && !truncated)
		why = problem;
	if (why)
		return dbf_refuse(source, "%s", why);
	if (memory->pages.other_version)
		return dbf_refuse(
			source,
			"the logs have format version %u, and this dbf reads up to version %d (use a newer dbf)",
			memory->pages.other_version, DUMP_NEWEST_VERSION);
	if (options->instance)
		return dbf_refuse_as(source, DBF_ERR_FAILED, ENODATA,
				     "no instance %s in this dump",
				     options->instance);
	if (memory->half.size && !truncated)
		return dbf_refuse_as(
			source, DBF_ERR_DAMAGED, 0,
			"nothing is left of the last boot's logs (the memory has decayed, or the firmware has used it)");
	if (options->previous)
		return dbf_refuse_as(
			source, DBF_ERR_FAILED, ENODATA,
			"no logs of the previous boot in this dump (only a reserved region keeps them)");
	if (truncated || (memory->file.in && memory->file.in->damage))
		return dbf_refuse_as(
			source, DBF_ERR_DAMAGED, 0,
			"the file is truncated, and what is left of it holds no dbf logs");
	if (memory->pages.count)
		return dbf_refuse(
			source,
			"no dbf logs of kernel %s in this dump, only of an earlier boot (was dbf.ko loaded?)",
			memory->release);
	if (memory->raw)
		return dbf_refuse_as(
			source, DBF_ERR_FAILED, ENODATA,
			"not a dump, log or archive that dbf knows, and a scan of its bytes found no page of dbf.ko (if it is packed or encoded, unpack it first)");
	if (memory->running)
		return dbf_refuse(
			source,
			"no dbf logs found in the running kernel (if dbf.ko is loaded, leave out --from)");
	return dbf_refuse(source,
			  "no dbf logs in this dump (was dbf.ko loaded?)");
}

static void report_file(const struct dump_memory *memory, const char *problem)
{
	const struct dump_flaws *flaws = &memory->flaws;
	const char *problems[] = {
		flaws->truncated ? "the file is truncated" : NULL,
		flaws->error.code ? flaws->error.text : NULL,
		flaws->undecodable,
		flaws->incomplete,
		problem,
	};

	for (size_t i = 0; i < ARRAY_SIZE(problems); i++)
		if (problems[i])
			dbf_damage(memory->source, "%s", problems[i]);
	if (memory->pages.other_version)
		dbf_damage(
			memory->source,
			"ignoring pages of format version %u, which may be newer logs (use a newer dbf)",
			memory->pages.other_version);
}

/* @s390 is all zeros. */
static int read_logs(struct dump *dump, struct s390_native *s390)
{
	struct dump_memory *memory = &dump->memory;
	struct dbf_source *source = memory->source;
	const char *problem;

	/* Another instance of dbf.ko does not go with this boot's other logs. */
	if (memory->file.in && !memory->file.stream &&
	    !source->options.instance && !source->options.previous)
		dbf_s390_native_open(s390, memory);
	problem = *s390->problem ? s390->problem : NULL;
	source->info.previous = source->options.previous || memory->half.size;
	if (*memory->release)
		source->info.release = memory->release;
	if (dbf_dump_find_instance(memory,
				   !s390->first_log || s390->symbols.has_dbf,
				   &dump->instance) ||
	    source->error->code)
		return -1;
	if (!dump->instance.pages.count && !s390->first_log)
		return fail_without_logs(memory, problem);
	if (dump->instance.pages.count)
		read_instance(dump);
	if (s390->first_log)
		dbf_s390_native_read(s390);
	report_file(memory, problem);
	return 0;
}

void dbf_dump_open(struct dbf_source *source,
		   int (*describe)(struct dump_memory *memory),
		   struct dbf_input **inputs, size_t count)
{
	struct s390_native *s390 = calloc(1, sizeof(*s390));
	struct dump *dump = source->private;

	if (dbf_allocated(source, s390)) {
		struct dump_memory *memory = &dump->memory;

		source->has_instances = true;
		memory->source = source;
		memory->inputs = inputs;
		memory->nr_inputs = count;
		if (!describe(memory) &&
		    dbf_allocated(
			    source,
			    dbf_dump_extents_seal(&memory->offsets) &&
				    dbf_dump_extents_seal(&memory->addresses)))
			read_logs(dump, s390);
		dbf_s390_symbols_free(&s390->symbols);
	}
	free(s390);
}

static void dump_open(struct dbf_source *source, struct dbf_input *in)
{
	dbf_dump_open(source, dbf_dump_read_headers, &in, 1);
}

static void dump_load(struct dbf_source *source, struct dbf_log *log)
{
	const struct dump_page *page = dbf_log_state(log)->private;
	struct dump *dump = source->private;

	/* The logs of s390dbf were read at once, and a reset leaves some empty. */
	if (page)
		dbf_dump_log_load(&dump->decoder, log,
				  dbf_dump_span_where(dump->instance.pages,
						      DUMP_BY_OWNER,
						      page->header.owner));
}

static void dump_close(struct dbf_source *source)
{
	struct dump *dump = source->private;

	dbf_buf_free(&dump->decoder.data);
	dbf_dump_pages_free(&dump->memory.pages);
	free(dump->memory.offsets.items);
	free(dump->memory.addresses.items);
	free(dump->memory.file.parts.items);
	free(dump->memory.file.state);
}

const struct dbf_source_type dbf_dump_source = {
	.kind = "dump",
	.private_size = sizeof(struct dump),
	.open = dump_open,
	.load = dump_load,
	.close = dump_close,
};
