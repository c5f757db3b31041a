// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * What "xl dump-core" writes: an ELF file with no program headers. One section
 * holds a guest's pages, and another the frame number of each.
 */
#include <elf.h>

#include "lib/dump/formats.h"

/* It has about six. */
#define SECTIONS_MAX 64
#define NAME_SIZE sizeof(".xen_pages")

struct section {
	uint64_t name, offset, size, item_size;
};

#define HEADER(bytes, member) DBF_GET(bytes, Elf64_Ehdr, member, false)
#define SECTION(bytes, member) \
	dbf_min(DBF_GET(bytes, Elf64_Shdr, member, false), DUMP_NUMBER_MAX / 2)

bool dbf_dump_is_xen(const unsigned char *head, size_t size)
{
	return size >= sizeof(Elf64_Ehdr) && dbf_dump_is_core(head, size) &&
	       head[EI_CLASS] == ELFCLASS64 && !HEADER(head, e_phnum) &&
	       HEADER(head, e_shnum) - 1 < SECTIONS_MAX;
}

static struct section read_section(struct dump_file *file,
				   const unsigned char *header, uint64_t number)
{
	uint64_t table = dbf_min(HEADER(header, e_shoff), DUMP_NUMBER_MAX);
	unsigned char bytes[sizeof(Elf64_Shdr)] = { 0 };

	dbf_dump_file_read(file, table + number * sizeof(bytes), bytes,
			   sizeof(bytes));
	return (struct section){ SECTION(bytes, sh_name),
				 SECTION(bytes, sh_offset),
				 SECTION(bytes, sh_size),
				 SECTION(bytes, sh_entsize) };
}

/* A page with no frame has all ones. */
static void add_pages(struct dump_memory *memory, struct section pages,
		      struct section frames)
{
	uint64_t size = pages.item_size;
	unsigned char frame[sizeof(uint64_t)];

	for (uint64_t i = 0; i < pages.size / size; i++)
		if (dbf_dump_file_read(&memory->file,
				       frames.offset + i * frames.item_size,
				       frame, sizeof(frame)) == sizeof(frame) &&
		    dbf_get64(frame, false) < DUMP_NUMBER_MAX / 2 / size)
			dbf_dump_add_segment(memory,
					     dbf_get64(frame, false) * size,
					     size, pages.offset + i * size);
}

int dbf_dump_read_xen(struct dump_memory *memory)
{
	struct dump_file *file = &memory->file;
	unsigned char header[sizeof(Elf64_Ehdr)] = { 0 };
	struct section names, pages = { 0 }, frames = { 0 };

	memory->source->info.kind = "Xen dump";
	dbf_dump_file_read(file, 0, header, sizeof(header));
	names = read_section(file, header, HEADER(header, e_shstrndx));
	for (uint64_t i = 0; i < HEADER(header, e_shnum); i++) {
		struct section section = read_section(file, header, i);
		char name[NAME_SIZE + 1] = "";

		memory->end =
			dbf_max(memory->end, section.offset + section.size);
		dbf_dump_file_read(file, names.offset + section.name, name,
				   NAME_SIZE);
		if (!strcmp(name, ".xen_pages"))
			pages = section;
		/* The second, of a paravirtual guest, has the host's frame too. */
		else if (!strcmp(name, ".xen_pfn") || !strcmp(name, ".xen_p2m"))
			frames = section;
	}
	/* Without them, the scan guesses the addresses. */
	if (pages.item_size >= DUMP_PAGE_MIN && pages.size <= file->in->size &&
	    (frames.item_size == sizeof(uint64_t) ||
	     frames.item_size == 2 * sizeof(uint64_t)))
		add_pages(memory, pages, frames);
	return 0;
}
