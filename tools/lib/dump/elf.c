// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * ELF core files, of which only the program headers are needed. libelf would
 * refuse a cut-off file, and cannot read a pipe.
 */
#include <elf.h>
#include <uapi/dbf_stream.h>

#include "lib/dump/formats.h"

/* Going further in a stream on the word of a header could skip the logs. */
#define STREAM_SKIP_MAX (UINT64_C(4) << 20)

struct elf {
	struct dump_memory *memory;
	bool wide, big_endian;
	uint64_t notes_at, notes_size;
	/* Of the segments' bytes in the file. */
	uint64_t start;
};

#define ELF_SIZE(elf, type) \
	((elf)->wide ? sizeof(Elf64_##type) : sizeof(Elf32_##type))
#define ELF_GET(elf, bytes, type, member)                                  \
	((elf)->wide ?                                                     \
		 DBF_GET(bytes, Elf64_##type, member, (elf)->big_endian) : \
		 DBF_GET(bytes, Elf32_##type, member, (elf)->big_endian))

bool dbf_dump_is_core(const unsigned char *head, size_t size)
{
	return size >= sizeof(Elf32_Ehdr) &&
	       (head[EI_CLASS] == ELFCLASS32 || head[EI_CLASS] == ELFCLASS64) &&
	       DBF_GET(head, Elf32_Ehdr, e_type,
		       head[EI_DATA] == ELFDATA2MSB) == ET_CORE;
}

static void add_segment(struct elf *elf, const unsigned char *entry)
{
	uint64_t type = ELF_GET(elf, entry, Phdr, p_type);
	uint64_t offset = ELF_GET(elf, entry, Phdr, p_offset);
	uint64_t address = ELF_GET(elf, entry, Phdr, p_paddr);
	uint64_t size = ELF_GET(elf, entry, Phdr, p_filesz);

	/* So /proc/kcore marks what has no one physical address, like vmalloc. */
	if (type == PT_LOAD && offset && offset < DUMP_NUMBER_MAX &&
	    address == (elf->wide ? UINT64_MAX : UINT32_MAX)) {
		elf->memory->running = elf->memory->sparse = true;
		return;
	}
	if ((type != PT_LOAD && type != PT_NOTE) || !size || !offset ||
	    (offset | address | size) >= DUMP_NUMBER_MAX)
		return;
	elf->start = dbf_min(elf->start, offset);
	if (type == PT_NOTE) {
		elf->notes_at = offset;
		elf->notes_size = size;
		return;
	}
	if (ELF_GET(elf, entry, Phdr, p_flags) == (PF_R | DBF_PF_PREVIOUS)) {
		elf->memory->source->info.kind = "reserved region";
		elf->memory->half.address = address;
		elf->memory->half.size = size;
	}
	dbf_dump_add_segment(elf->memory, address, size, offset);
}

static bool within_reach(const struct dump_file *file, uint64_t offset)
{
	return !file->stream || offset - file->size <= STREAM_SKIP_MAX;
}

/*
 * With PN_XNUM the true count may lie at the file's end, out of a stream's
 * reach. The headers then go on up to the first segment's data.
 */
static void read_segments(struct elf *elf, uint64_t at, uint64_t count)
{
	struct dump_file *file = &elf->memory->file;
	size_t size = ELF_SIZE(elf, Phdr);
	unsigned char entry[sizeof(Elf64_Phdr)];

	for (uint64_t i = 0;
	     (count == PN_XNUM || i < count) && at + size <= elf->start;
	     i++, at += size) {
		if (dbf_dump_file_read(file, at, entry, size) < size) {
			file->flaws->truncated = true;
			break;
		}
		if (i >= count && ELF_GET(elf, entry, Phdr, p_type) != PT_LOAD)
			break;
		add_segment(elf, entry);
	}
}

int dbf_dump_read_elf(struct dump_memory *memory)
{
	struct dump_file *file = &memory->file;
	struct elf elf = { .memory = memory, .start = DUMP_NUMBER_MAX };
	unsigned char header[sizeof(Elf64_Ehdr)] = { 0 };
	uint64_t table;

	memory->source->info.kind = file->flattened ? "flattened ELF dump" :
						      "ELF dump";
	dbf_dump_file_read(file, 0, header, EI_NIDENT);
	elf.wide = header[EI_CLASS] != ELFCLASS32;
	elf.big_endian = header[EI_DATA] == ELFDATA2MSB;
	dbf_dump_file_read(file, EI_NIDENT, header + EI_NIDENT,
			   ELF_SIZE(&elf, Ehdr) - EI_NIDENT);

	table = dbf_min(ELF_GET(&elf, header, Ehdr, e_phoff), DUMP_NUMBER_MAX);
	if (within_reach(file, table))
		read_segments(&elf, table,
			      ELF_GET(&elf, header, Ehdr, e_phnum));
	if (memory->running && file->stream)
		return dbf_refuse(
			memory->source,
			"this is /proc/kcore, which is too large for a pipe (name the file itself)");
	if (elf.notes_size && within_reach(file, elf.notes_at + elf.notes_size))
		dbf_dump_read_vmcoreinfo(memory, elf.notes_at, elf.notes_size);
	return 0;
}
