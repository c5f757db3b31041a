// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Crash dumps as a source. From a file to records:
 *
 *   file, flattened    bytes by offset
 *   formats            physical memory (memory.h), probed or swept for pages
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
#include "lib/dump/half.h"
#include "lib/dump/instance.h"
#include "lib/dump/s390/native.h"

struct dump {
	struct dump_pages pages;
	struct dump_dictionary dictionary;
	struct dump_log *logs;
	struct dump_decoder decoder;
};

static bool is_current_log(const struct dump_instance *instance,
			   struct dump_span pages)
{
	struct dump_span own =
		dbf_dump_span_where(pages, DUMP_BY_KIND, DBF_PAGE_LOG);

	if (pages.items[0]->header.owner < DBF_OWNER_FIRST_LOG)
		return false;
	return instance->walk.list_broken ||
	       (own.count && own.items[0]->linked);
}

static int add_logs(struct dbf_source *source,
		    const struct dump_instance *instance, struct dbf_error *err)
{
	struct dump *dump = source->private;
	struct dump_span rest = instance->pages, owned;
	size_t count = 0;

	while (dbf_dump_span_next(&rest, DUMP_BY_OWNER, &owned))
		count++;
	dump->logs = calloc(count + 1, sizeof(*dump->logs));
	if (!dump->logs)
		return dbf_fail_memory(err);

	rest = instance->pages;
	for (count = 0; dbf_dump_span_next(&rest, DUMP_BY_OWNER, &owned);
	     count++)
		if (is_current_log(instance, owned) &&
		    dbf_dump_log_add(source, &dump->logs[count], owned,
				     &dump->dictionary, err))
			return -1;
	return 0;
}

static int read_instance(struct dump_memory *memory,
			 const struct dump_instance *instance,
			 struct dbf_error *err)
{
	struct dbf_source *source = memory->source;
	struct dump *dump = source->private;

	if (memory->half.size && instance->pages.items[0]->header.version < 3)
		dbf_dump_half_check(memory, instance->pages.items[0]);
	source->info.format_version = instance->pages.items[0]->header.version;
	if (instance->anchor && dbf_dump_anchor_read(instance->anchor, source,
						     &dump->decoder.clock, err))
		return -1;
	if (memory->crash_seconds && !source->info.previous &&
	    !source->options.instance &&
	    dbf_dump_anchor_add_crash(source, memory->crash_seconds, err))
		return -1;
	dbf_dump_dictionary_init(&dump->dictionary, instance->pages);
	dump->decoder.dictionary = &dump->dictionary;
	dump->decoder.after_reset = source->info.previous;
	return add_logs(source, instance, err);
}

static int fail_without_logs(const struct dump_memory *memory,
			     const struct dump_pages *pages,
			     const char *problem, struct dbf_error *err)
{
	const struct dbf_options *options = &memory->source->options;
	const char *name = memory->source->info.name;
	const char *why = memory->undecodable;

	if (!why)
		why = memory->incomplete;
	if (!why)
		why = dbf_dump_memory_error(memory);
	if (!why && !dbf_dump_memory_is_truncated(memory))
		why = problem;
	if (why)
		return dbf_fail(err, "%s: %s", name, why);
	if (pages->other_version)
		return dbf_fail(
			err,
			"%s: the logs have format version %u, and this dbf reads up to version %d (use a newer dbf)",
			name, pages->other_version, DUMP_NEWEST_VERSION);
	if (options->instance)
		return dbf_fail_kind(err, ENODATA,
				     "%s: no instance %s in this dump", name,
				     options->instance);
	if (memory->half.size && !dbf_dump_memory_is_truncated(memory))
		return dbf_fail_as(
			err, DBF_ERR_DAMAGED,
			"%s: nothing is left of the last boot's logs (the memory has decayed, or the firmware has used it)",
			name);
	if (options->previous)
		return dbf_fail_kind(
			err, ENODATA,
			"%s: no logs of the previous boot in this dump (only a reserved region keeps them)",
			name);
	if (dbf_dump_memory_is_truncated(memory) ||
	    (memory->file && memory->file->in->damage))
		return dbf_fail_as(
			err, DBF_ERR_DAMAGED,
			"%s: the file is truncated, and what is left of it holds no dbf logs",
			name);
	if (pages->count)
		return dbf_fail(
			err,
			"%s: no dbf logs of kernel %s in this dump, only of an earlier boot (was dbf.ko loaded?)",
			name, memory->release);
	if (memory->unrecognised)
		return dbf_fail_kind(
			err, ENODATA,
			"%s: not a dump, log or archive that dbf knows, and a scan of its bytes found no page of dbf.ko (if it is packed or encoded, unpack it first)",
			name);
	if (memory->running)
		return dbf_fail(
			err,
			"%s: no dbf logs found in the running kernel (if dbf.ko is loaded, leave out --from)",
			name);
	return dbf_fail(
		err, "%s: no dbf logs in this dump (was dbf.ko loaded?)", name);
}

static void report_file(const struct dump_memory *memory,
			const struct dump_pages *pages, const char *problem)
{
	const char *problems[] = {
		dbf_dump_memory_is_truncated(memory) ? "the file is truncated" :
						       NULL,
		dbf_dump_memory_error(memory),
		memory->undecodable,
		memory->incomplete,
		problem,
	};

	for (size_t i = 0; i < ARRAY_SIZE(problems); i++)
		if (problems[i])
			dbf_damage(memory->source, "%s", problems[i]);
	if (pages->other_version)
		dbf_damage(
			memory->source,
			"ignoring pages of format version %u, which may be newer logs (use a newer dbf)",
			pages->other_version);
}

/* @native is NULL unless the memory is that of an s390x kernel. */
static int read_both(struct dump_memory *memory, struct s390_native *native,
		     struct dbf_error *err)
{
	struct dbf_source *source = memory->source;
	struct dump *dump = source->private;
	struct dump_instance instance = { 0 };
	const char *problem = native && *native->problem ? native->problem :
							   NULL;
	bool has_native = native && native->first_log;

	source->info.kind = memory->kind;
	source->info.previous = source->options.previous || memory->half.size;
	if (*memory->release)
		source->info.release =
			dbf_keep(source, memory->release, DBF_UTS_LEN);
	if (dbf_dump_find_instance(memory,
				   !has_native || native->symbols.has_dbf,
				   &dump->pages, &instance, err))
		return -1;
	if (!instance.pages.count && !has_native)
		return fail_without_logs(memory, &dump->pages, problem, err);
	if ((instance.pages.count && read_instance(memory, &instance, err)) ||
	    (has_native && dbf_s390_native_read(native, err)))
		return -1;
	report_file(memory, &dump->pages, problem);
	return 0;
}

static int read_logs(struct dump_memory *memory, struct dbf_error *err)
{
	const struct dbf_options *options = &memory->source->options;
	struct s390_native *native = NULL;
	int ret = 0;

	memory->source->private = calloc(1, sizeof(struct dump));
	if (!memory->source->private)
		return dbf_fail_memory(err);
	/* Another instance of dbf.ko does not go with this boot's other logs. */
	if (memory->file && !memory->file->stream && !options->instance &&
	    !options->previous)
		ret = dbf_s390_native_open(&native, memory, err);
	if (!ret)
		ret = read_both(memory, native, err);
	dbf_s390_native_free(native);
	return ret;
}

int dbf_dump_read_logs(struct dump_memory *memory, struct dbf_error *err)
{
	int ret = memory ? read_logs(memory, err) : -1;

	dbf_dump_memory_free(memory);
	return ret;
}

static int dump_open(struct dbf_source *source, struct dbf_input *in,
		     struct dbf_error *err)
{
	struct dump_file file;
	int ret;

	dbf_dump_file_init(&file, source, in);
	ret = dbf_dump_read_logs(dbf_dump_open_format(&file, err), err);
	dbf_dump_extents_free(&file.parts);
	return ret;
}

static int dump_load(struct dbf_source *source, struct dbf_log *log,
		     struct dbf_error *err)
{
	struct dump *dump = source->private;

	/* The logs of s390dbf were read at once, and a reset leaves some empty. */
	if (!*dbf_log_private(log))
		return 0;
	dump->decoder.log = log;
	return dbf_dump_log_load(source, &dump->decoder, err);
}

static void dump_close(struct dbf_source *source)
{
	struct dump *dump = source->private;

	if (!dump)
		return;
	dbf_buf_free(&dump->decoder.data);
	dbf_dump_pages_free(&dump->pages);
	free(dump->logs);
	free(dump);
}

static bool is_binary(const unsigned char *head, size_t size)
{
	return memchr(head, 0, size);
}

const struct dbf_source_type dbf_dump_source = {
	.kind = "dump",
	.probe = dbf_dump_has_format,
	.open = dump_open,
	.load = dump_load,
	.close = dump_close,
};

const struct dbf_source_type dbf_raw_source = {
	.kind = "raw memory",
	.probe = is_binary,
	.open = dump_open,
	.load = dump_load,
	.close = dump_close,
};
