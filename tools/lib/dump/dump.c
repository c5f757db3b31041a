// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * From a file to records:
 *
 *   file, flattened    bytes by offset
 *   elf, kdump, raw    physical memory (memory.h), probed or swept for pages
 *   load, walk         the pages of the load of dbf.ko that crashed
 *   log, area          its logs, put together from the pages' headers alone
 *
 * Links only lead to pages faster than a scan does, so a whole dump and a
 * damaged one are decoded by the same code.
 */
#include "lib/dump/dump.h"

#include <stdlib.h>

#include "lib/dump/instance.h"
#include "lib/dump/decode_log.h"

#define HEAD_SIZE 64

struct dump {
	struct dump_pages pages;
	struct dump_dictionary dictionary;
	struct dump_log *logs;
	struct dump_decoder decoder;
};

static void describe(struct dbf_info *info, const struct dump_page *anchor)
{
	uint64_t reason = ANCHOR_FIELD(anchor, stop_reason);

	info->release = dump_page_string(
		anchor, offsetof(struct dbf_anchor_page, release), DBF_UTS_LEN);
	info->arch = dump_page_string(
		anchor, offsetof(struct dbf_anchor_page, arch), DBF_UTS_LEN);
	info->boot_time = (int64_t)ANCHOR_FIELD(anchor, boot_offset);
	info->active = reason == DBF_STOP_NONE;
	info->stop_reason = dbf_stop_reason_name((int64_t)reason);
	if (!info->active)
		info->stop_time = (int64_t)ANCHOR_FIELD(anchor, stop_time);
}

static bool is_current_log(const struct dump_load *load, struct dump_span pages)
{
	struct dump_span own =
		dump_span_where(pages, DUMP_BY_KIND, DBF_PAGE_LOG);

	if (pages.items[0]->header.owner < DBF_OWNER_FIRST_LOG)
		return false;
	return load->walk.list_broken || (own.count && own.items[0]->linked);
}

static int add_logs(struct dbf_source *source, const struct dump_load *load,
		    struct dbf_error *err)
{
	struct dump *dump = source->private;
	struct dump_span rest = load->pages, owned;
	size_t count = 0;

	while (dump_span_next(&rest, DUMP_BY_OWNER, &owned))
		count++;
	dump->logs = calloc(count + 1, sizeof(*dump->logs));
	if (!dump->logs)
		return dbf_fail_memory(err);

	rest = load->pages;
	for (count = 0; dump_span_next(&rest, DUMP_BY_OWNER, &owned); count++)
		if (is_current_log(load, owned) &&
		    dump_log_add(source, &dump->logs[count], owned, err))
			return -1;
	return 0;
}

static int read_logs(struct dump_memory *memory, struct dbf_error *err)
{
	struct dbf_source *source = memory->source;
	struct dump *dump = calloc(1, sizeof(*dump));
	struct dump_load load = { 0 };

	if (!dump)
		return dbf_fail_memory(err);
	source->private = dump;
	source->info.kind = memory->kind;
	if (dump_find_load(memory, &dump->pages, &load, err))
		return -1;
	source->info.format_version = DBF_FORMAT_VERSION;
	if (load.anchor)
		describe(&source->info, load.anchor);
	else if (*memory->release)
		source->info.release =
			dbf_keep(source, memory->release, DBF_UTS_LEN);
	dump_dictionary_init(&dump->dictionary, load.pages);
	dump->decoder.dictionary = &dump->dictionary;
	return add_logs(source, &load, err);
}

int dump_read_logs(struct dump_memory *memory, struct dbf_error *err)
{
	int ret = memory ? read_logs(memory, err) : -1;

	dump_memory_free(memory);
	return ret;
}

/* What "virsh dump" writes unless it is told otherwise. */
static bool is_migration_image(const unsigned char *head, size_t size)
{
	return size >= HEAD_SIZE && (!memcmp(head, "LibvirtQemud", 12) ||
				     !memcmp(head, "QEVM\0\0\0", 7));
}

static struct dump_memory *open_memory(struct dump_file *file,
				       struct dbf_error *err)
{
	unsigned char inner[HEAD_SIZE];
	const unsigned char *head;
	ssize_t size = dbf_input_peek(file->in, &head, err);

	if (size < 0)
		return NULL;
	if (is_migration_image(head, (size_t)size)) {
		(void)dbf_fail(
			err,
			"%s: this is the saved state of a guest, not a dump (use 'virsh dump --memory-only')",
			file->in->name);
		return NULL;
	}
	if (dump_is_flattened(head, (size_t)size)) {
		if (dump_file_reassemble(file, err))
			return NULL;
		head = inner;
		size = (ssize_t)dump_file_read(file, 0, inner, sizeof(inner));
	}
	if (dump_is_elf(head, (size_t)size))
		return dump_open_elf(file, err);
	if (dump_is_kdump(head, (size_t)size))
		return dump_open_kdump(file, err);
	return dump_open_raw(file, err);
}

static int dump_open(struct dbf_source *source, struct dbf_input *in,
		     struct dbf_error *err)
{
	struct dump_file file;
	int ret;

	dump_file_init(&file, source, in);
	ret = dump_read_logs(open_memory(&file, err), err);
	dump_extents_free(&file.parts);
	return ret;
}

static int dump_load(struct dbf_source *source, struct dbf_log *log,
		     struct dbf_error *err)
{
	struct dump *dump = source->private;

	dump->decoder.log = log;
	return dump_log_load(source, &dump->decoder, err);
}

static void dump_close(struct dbf_source *source)
{
	struct dump *dump = source->private;

	if (!dump)
		return;
	dbf_buf_free(&dump->decoder.data);
	dump_pages_free(&dump->pages);
	free(dump->logs);
	free(dump);
}

static bool is_dump(const unsigned char *head, size_t size)
{
	return dump_is_elf(head, size) || dump_is_kdump(head, size) ||
	       dump_is_flattened(head, size) || is_migration_image(head, size);
}

static bool is_binary(const unsigned char *head, size_t size)
{
	return memchr(head, 0, size);
}

const struct dbf_source_type dbf_dump_source = {
	.kind = "dump",
	.probe = is_dump,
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
