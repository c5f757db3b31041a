// SPDX-License-Identifier: GPL-2.0-or-later
/* Telling the formats of dumps apart. */
#include "lib/dump/formats.h"

#include "lib/dump/s390/kernel.h"

#define HEAD_SIZE 64

#define SAVED_GUEST "the saved state of a guest, not a dump"
#define USE_VIRSH "use 'virsh dump --memory-only'"
#define MAGIC(at, bytes) at, bytes, sizeof(bytes) - 1

/* These hold memory, but packed or scattered, so that a scan would miss the logs. */
static const struct refusal {
	size_t at;
	const char *magic;
	size_t size;
	const char *what, *way_out;
} refusals[] = {
	{ MAGIC(0, "LibvirtQemud"), SAVED_GUEST, USE_VIRSH },
	{ MAGIC(0, "QEVM\0\0\0"), SAVED_GUEST, USE_VIRSH },
	{ MAGIC(0, "Xen saved domain"), SAVED_GUEST, "use 'xl dump-core'" },
	{ MAGIC(0, "\177VirtualBox SavedState"), SAVED_GUEST,
	  "use 'VBoxManage debugvm GUEST dumpvmcore'" },
	{ MAGIC(0, "AVML\2\0\0\0"), "a compressed image of AVML",
	  "unpack it with 'avml-convert FILE FILE.lime'" },
	{ MAGIC(0, "EVF\t\r\n\377\0"), "an image in the Expert Witness format",
	  "unpack it with 'ewfexport -f raw FILE'" },
	{ MAGIC(0, "QFI\373"), "the image of a disk, in QEMU's qcow format",
	  "copy the dump out of it" },
	{ MAGIC(4086, "S1SUSPEND"), "the image of a hibernation",
	  "resume the machine, and use 'dbf save' there" },
};

static const struct refusal *find_refusal(const unsigned char *head,
					  size_t size)
{
	for (size_t i = 0; i < ARRAY_SIZE(refusals); i++) {
		const struct refusal *refusal = &refusals[i];

		if (refusal->at + refusal->size <= size &&
		    !memcmp(head + refusal->at, refusal->magic, refusal->size))
			return refusal;
	}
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
	{ dbf_dump_is_xen, dbf_dump_open_xen },
	{ dbf_dump_is_elf, dbf_dump_open_elf },
	{ dbf_dump_is_kdump, open_whole_kdump },
	{ dbf_dump_is_standalone, dbf_dump_open_standalone },
	{ dbf_dump_is_lime, dbf_dump_open_lime },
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
	return recognise(head, size) || find_refusal(head, size) ||
	       dbf_dump_is_flattened(head, size);
}

struct dump_memory *dbf_dump_open_format(struct dump_file *file,
					 struct dbf_error *err)
{
	const struct refusal *refusal;
	const struct format *format;
	unsigned char inner[HEAD_SIZE];
	const unsigned char *head;
	ssize_t size = dbf_input_peek(file->in, &head, err);

	if (size < 0)
		return NULL;
	refusal = find_refusal(head, (size_t)size);
	if (refusal) {
		(void)dbf_fail(err, "%s: this is %s (%s)", file->in->name,
			       refusal->what, refusal->way_out);
		return NULL;
	}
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
