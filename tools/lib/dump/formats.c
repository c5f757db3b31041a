// SPDX-License-Identifier: GPL-2.0-or-later
/* Telling the formats of dumps apart. */
#include "lib/dump/formats.h"

#include "lib/dump/s390/kernel.h"

#define HEAD_SIZE 64

/* What "virsh dump" writes unless it is told otherwise. */
static bool is_migration_image(const unsigned char *head, size_t size)
{
	return size >= HEAD_SIZE && (!memcmp(head, "LibvirtQemud", 12) ||
				     !memcmp(head, "QEVM\0\0\0", 7));
}

static struct dump_memory *refuse_migration_image(struct dump_file *file,
						  struct dbf_error *err)
{
	(void)dbf_fail(
		err,
		"%s: this is the saved state of a guest, not a dump (use 'virsh dump --memory-only')",
		file->in->name);
	return NULL;
}

static struct dump_memory *open_whole_kdump(struct dump_file *file,
					    struct dbf_error *err)
{
	return dbf_dump_open_kdump(file, 1, err);
}

static const struct format {
	bool (*probe)(const unsigned char *head, size_t size);
	struct dump_memory *(*open)(struct dump_file *file,
				    struct dbf_error *err);
} formats[] = {
	{ dbf_dump_is_elf, dbf_dump_open_elf },
	{ dbf_dump_is_kdump, open_whole_kdump },
	{ dbf_dump_is_standalone, dbf_dump_open_standalone },
	{ dbf_dump_is_lime, dbf_dump_open_lime },
	{ is_migration_image, refuse_migration_image },
};

static const struct format *recognise(const unsigned char *head, size_t size)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		if (formats[i].probe(head, size))
			return &formats[i];
	return NULL;
}

bool dbf_dump_has_format(const unsigned char *head, size_t size)
{
	return recognise(head, size) || dbf_dump_is_flattened(head, size);
}

struct dump_memory *dbf_dump_open_format(struct dump_file *file,
					 struct dbf_error *err)
{
	const struct format *format;
	unsigned char inner[HEAD_SIZE];
	const unsigned char *head;
	ssize_t size = dbf_input_peek(file->in, &head, err);

	if (size < 0)
		return NULL;
	/* The built-in s390dbf is found by its pointers, not by a scan. */
	if ((dbf_dump_is_s390_elf(head, (size_t)size) ||
	     dbf_s390_is_lowcore(head, (size_t)size)) &&
	    dbf_dump_file_spool(file, err))
		return NULL;
	if (dbf_dump_is_flattened(head, (size_t)size)) {
		if (dbf_dump_file_reassemble(file, err))
			return NULL;
		head = inner;
		size = (ssize_t)dbf_dump_file_read(file, 0, inner,
						   sizeof(inner));
	}
	format = recognise(head, (size_t)size);
	return format ? format->open(file, err) : dbf_dump_open_raw(file, err);
}
