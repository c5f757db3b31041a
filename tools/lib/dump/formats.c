// SPDX-License-Identifier: GPL-2.0-or-later
/* Telling the formats of dumps apart. */
#include "lib/dump/formats.h"

#include <elf.h>

#include "lib/dump/s390/kernel.h"

#define SAVED_GUEST "the saved state of a guest, not a dump"
#define USE_VIRSH "use 'virsh dump --memory-only'"
#define MAGIC(at, bytes) at, bytes, sizeof(bytes) - 1

static int read_flattened(struct dump_memory *memory);

static const struct format {
	size_t at;
	const char *magic;
	size_t size;
	/* NULL if it holds memory packed or scattered, and a scan would miss the logs. */
	int (*read)(struct dump_memory *memory);
	const char *what, *way_out;
	/* Where the magic does not say enough. */
	bool (*fits)(const unsigned char *head, size_t size);
} formats[] = {
	{ MAGIC(0, ELFMAG), .read = dbf_dump_read_xen,
	  .fits = dbf_dump_is_xen },
	{ MAGIC(0, ELFMAG), .read = dbf_dump_read_elf,
	  .fits = dbf_dump_is_core },
	{ MAGIC(0, KDUMP_SIGNATURE), .read = dbf_dump_read_kdump },
	{ MAGIC(0, "makedumpfile\0"), .read = read_flattened },
	{ MAGIC(0, "EMiL\1\0\0\0"), .read = dbf_dump_read_lime },
	{ MAGIC(0, "LiME\0\0\0\1"), .read = dbf_dump_read_lime },
	{ MAGIC(0, "\xa8\x19\x01\x73\x61\x8f\x23\xfd"),
	  .read = dbf_dump_read_standalone },
	{ MAGIC(0, "\xa8\x19\x01\x73\x61\x8f\x23\xfe"),
	  .read = dbf_dump_read_standalone },
	{ MAGIC(0, "LibvirtQemud"), .what = SAVED_GUEST, USE_VIRSH },
	{ MAGIC(0, "QEVM\0\0\0"), .what = SAVED_GUEST, USE_VIRSH },
	{ MAGIC(0, "Xen saved domain"), .what = SAVED_GUEST,
	  "use 'xl dump-core'" },
	{ MAGIC(0, "\177VirtualBox SavedState"), .what = SAVED_GUEST,
	  "use 'VBoxManage debugvm GUEST dumpvmcore'" },
	{ MAGIC(0, "AVML\2\0\0\0"), .what = "a compressed image of AVML",
	  "unpack it with 'avml-convert FILE FILE.lime'" },
	{ MAGIC(0, "EVF\t\r\n\377\0"),
	  .what = "an image in the Expert Witness format",
	  "unpack it with 'ewfexport -f raw FILE'" },
	{ MAGIC(0, "QFI\373"),
	  .what = "the image of a disk, in QEMU's qcow format",
	  "copy the dump out of it" },
	{ MAGIC(4086, "S1SUSPEND"), .what = "the image of a hibernation",
	  "resume the machine, and use 'dbf save' there" },
};

static const struct format *recognise(const unsigned char *head, size_t size)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		const struct format *format = &formats[i];

		if (format->at + format->size <= size &&
		    !memcmp(head + format->at, format->magic, format->size) &&
		    (!format->fits || format->fits(head, size)))
			return format;
	}
	return NULL;
}

bool dbf_dump_has_format(const unsigned char *head, size_t size)
{
	return recognise(head, size);
}

static int read_flattened(struct dump_memory *memory)
{
	const struct format *inner;
	unsigned char head[sizeof(Elf64_Ehdr)];

	if (dbf_dump_file_reassemble(&memory->file, memory->source))
		return -1;
	inner = recognise(head, dbf_dump_file_read(&memory->file, 0, head,
						   sizeof(head)));
	if (!inner || !inner->read || inner->read == read_flattened)
		return 0;
	return inner->read(memory);
}

/* The built-in s390dbf is found by its pointers, not by a scan. */
static bool can_be_streamed(const struct format *format,
			    const struct dbf_input *in)
{
	if (!format)
		return !dbf_s390_is_lowcore(in->head, in->head_size);
	return format->read == dbf_dump_read_elf &&
	       DBF_GET(in->head, Elf32_Ehdr, e_machine, true) != EM_S390;
}

int dbf_dump_read_headers(struct dump_memory *memory)
{
	struct dbf_input *in = memory->inputs[0];
	const struct format *format = recognise(in->head, in->head_size);

	if (format && !format->read)
		return dbf_refuse(memory->source, "this is %s (%s)",
				  format->what, format->way_out);
	if (!can_be_streamed(format, in) &&
	    dbf_input_seekable(in, memory->source->error))
		return -1;
	dbf_dump_file_init(&memory->file, in, &memory->flaws);
	memory->source->info.kind = "raw memory";
	if (format && format->read(memory))
		return -1;
	/* The pages of a kdump file lie in no order that could be guessed. */
	memory->raw = !memory->offsets.count && !memory->file.state;
	return 0;
}
