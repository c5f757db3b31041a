// SPDX-License-Identifier: GPL-2.0-or-later
/* The Linux kernel in a dump of an s390x machine: its VMCOREINFO and its memory. */
#include "lib/dump/s390/kernel.h"

#include <stdlib.h>

/* In the lowcore, the first page of memory. */
#define KERNEL_ASCE_AT 0x388
#define VMCOREINFO_AT 0xe0c
#define OS_INFO_AT 0xe18

#define NOTE_NAME "VMCOREINFO"
enum {
	NOTE_SIZE_AT = 4,
	NOTE_NAME_AT = 12,
	NOTE_TEXT_AT = 24
};

/* The tables of dynamic address translation, from the lowest up. */
enum {
	SEGMENT_TABLE,
	REGION_3_TABLE,
	REGION_2_TABLE,
	REGION_1_TABLE
};
#define TABLE_TYPE 0xc
#define TABLE_BITS 11
#define SEGMENT_SHIFT 20
#define ENTRY_INVALID 0x20
#define ENTRY_LARGE 0x400
#define PAGE_INVALID 0x400
#define PAGE_TABLE_ENTRIES 256

enum {
	UTS_FIELD = 65,
	UTS_HOST_AT = UTS_FIELD,
	UTS_RELEASE_AT = 2 * UTS_FIELD
};

/* How far the kernel's data may reach beyond the variables in VMCOREINFO. */
#define DATA_MARGIN (UINT64_C(2) << 20)
#define DATA_MAX (UINT64_C(64) << 20)

/* They go on to the end of their page. NULL if that is not in the dump. */
static const unsigned char *bytes_at(struct s390_kernel *kernel,
				     uint64_t physical)
{
	uint64_t frame = physical / S390_PAGE_SIZE;
	struct s390_cached_page *page =
		&kernel->cache[frame % S390_CACHED_PAGES];

	if (physical >= DUMP_NUMBER_MAX)
		return NULL;
	if (page->frame != frame + 1) {
		page->frame = frame + 1;
		page->present = dbf_dump_read(kernel->memory,
					      frame * S390_PAGE_SIZE,
					      page->bytes,
					      S390_PAGE_SIZE) == S390_PAGE_SIZE;
	}
	return page->present ? page->bytes + physical % S390_PAGE_SIZE : NULL;
}

static size_t left_in_page(uint64_t address)
{
	return S390_PAGE_SIZE - address % S390_PAGE_SIZE;
}

uint64_t dbf_s390_physical_word(struct s390_kernel *kernel, uint64_t address)
{
	const unsigned char *bytes = bytes_at(kernel, address);

	return bytes && left_in_page(address) >= 8 ? dbf_get64(bytes, true) : 0;
}

static uint64_t round_down(uint64_t address, uint64_t size)
{
	return address & ~(size - 1);
}

/*
 * An entry of 0 would map page 0, but is what a missing table reads as. The
 * lowcore is mapped at 0, but nothing points to it.
 */
uint64_t dbf_s390_translate(struct s390_kernel *kernel, uint64_t address)
{
	int type = (int)(kernel->asce & TABLE_TYPE) >> 2;
	uint64_t entry = kernel->asce;

	if (address < S390_PAGE_SIZE ||
	    (type < REGION_1_TABLE &&
	     address >> (SEGMENT_SHIFT + TABLE_BITS * (type + 1))))
		return UINT64_MAX;
	for (; type >= SEGMENT_TABLE; type--) {
		uint64_t size = UINT64_C(1)
				<< (SEGMENT_SHIFT + TABLE_BITS * type);

		entry = dbf_s390_physical_word(
			kernel, round_down(entry, S390_PAGE_SIZE) +
					address / size % (1 << TABLE_BITS) * 8);
		if (!entry || entry & ENTRY_INVALID)
			return UINT64_MAX;
		if (type <= REGION_3_TABLE && entry & ENTRY_LARGE)
			return round_down(entry, size) + address % size;
	}
	entry = dbf_s390_physical_word(
		kernel,
		round_down(entry, UINT64_C(8) * PAGE_TABLE_ENTRIES) +
			address / S390_PAGE_SIZE % PAGE_TABLE_ENTRIES * 8);
	if (!entry || entry & PAGE_INVALID)
		return UINT64_MAX;
	return round_down(entry, S390_PAGE_SIZE) + address % S390_PAGE_SIZE;
}

/* With @is_string, the page that has its end is the last to be needed. */
static bool copy(struct s390_kernel *kernel, uint64_t address, char *to,
		 size_t size, bool is_string)
{
	for (size_t done = 0, step; done < size; done += step) {
		const unsigned char *bytes = bytes_at(
			kernel, dbf_s390_translate(kernel, address + done));

		if (!bytes)
			return false;
		step = dbf_min(size - done, left_in_page(address + done));
		memcpy(to + done, bytes, step);
		if (is_string && memchr(bytes, 0, step))
			break;
	}
	return true;
}

bool dbf_s390_read(struct s390_kernel *kernel, uint64_t address, void *to,
		   size_t size)
{
	return copy(kernel, address, to, size, false);
}

uint64_t dbf_s390_number(struct s390_kernel *kernel, uint64_t address,
			 size_t size)
{
	unsigned char bytes[8];

	return dbf_s390_read(kernel, address, bytes, size) ?
		       dbf_get(bytes, size, true) :
		       0;
}

bool dbf_s390_string(struct s390_kernel *kernel, uint64_t address, char *to,
		     size_t room)
{
	to[room - 1] = '\0';
	return copy(kernel, address, to, room - 1, true);
}

bool dbf_s390_name(struct s390_kernel *kernel, uint64_t address, char *to,
		   size_t room)
{
	size_t size = 0;

	if (!dbf_s390_string(kernel, address, to, room))
		return false;
	while (to[size] >= ' ' && to[size] <= '~')
		size++;
	return size && !to[size] && !dbf_s390_number(kernel, address + size, 1);
}

uint64_t dbf_s390_info(const struct s390_kernel *kernel, const char *key)
{
	/* Addresses are in hex, and all else is in decimal. */
	bool hex = !strncmp(key, "SYMBOL", 6) || !strncmp(key, "KERNELOFF", 9);
	const char *found;
	char start[80];

	snprintf(start, sizeof(start), "\n%s=", key);
	found = strstr(kernel->vmcoreinfo, start);
	return found ? strtoull(found + strlen(start), NULL, hex ? 16 : 10) : 0;
}

uint64_t dbf_s390_next_pointer(struct s390_kernel *kernel, uint64_t *address)
{
	for (*address = *address ? *address + 8 : kernel->data_start;
	     *address < kernel->data_end; *address += 8) {
		uint64_t word = s390_word(kernel, *address);

		if (word >= S390_PAGE_SIZE && word % 8 == 0)
			return word;
	}
	return 0;
}

bool dbf_s390_is_lowcore(const unsigned char *head, size_t size)
{
	uint64_t note, os_info;

	if (size < S390_PAGE_SIZE)
		return false;
	note = dbf_get64(head + VMCOREINFO_AT, true);
	os_info = dbf_get64(head + OS_INFO_AT, true);
	return note && os_info && (note | os_info) < DUMP_NUMBER_MAX &&
	       note % 4 == 0 && os_info % S390_PAGE_SIZE == 0;
}

/* QEMU's dumps have no VMCOREINFO in their headers, so it is taken from memory. */
bool dbf_s390_kernel_find(struct s390_kernel *kernel,
			  struct dump_memory *memory)
{
	unsigned char header[NOTE_TEXT_AT] = { 0 };
	const unsigned char *lowcore;
	uint64_t note;
	size_t size;

	kernel->memory = memory;
	lowcore = bytes_at(kernel, 0);
	if (!lowcore || !dbf_s390_is_lowcore(lowcore, S390_PAGE_SIZE))
		return false;
	note = dbf_get64(lowcore + VMCOREINFO_AT, true);
	dbf_dump_read(memory, note, header, sizeof(header));
	size = dbf_min(dbf_get32(header + NOTE_SIZE_AT, true), S390_PAGE_SIZE);
	kernel->vmcoreinfo[0] = '\n';
	return !memcmp(header + NOTE_NAME_AT, NOTE_NAME, sizeof(NOTE_NAME)) &&
	       dbf_dump_read(memory, note + NOTE_TEXT_AT,
			     kernel->vmcoreinfo + 1, size) == size;
}

/* The right tables are those through which the kernel's own name can be read. */
static bool try_asce(struct s390_kernel *kernel, uint64_t asce)
{
	uint64_t uts = dbf_s390_info(kernel, "SYMBOL(init_uts_ns)") +
		       dbf_s390_info(kernel, "OFFSET(uts_namespace.name)");
	char name[UTS_FIELD];

	kernel->asce = asce;
	if (!dbf_s390_name(kernel, uts, name, sizeof(name)) ||
	    strcmp(name, "Linux") != 0 ||
	    !dbf_s390_name(kernel, uts + UTS_RELEASE_AT, kernel->release,
			   UTS_FIELD))
		return false;
	if (!dbf_s390_name(kernel, uts + UTS_HOST_AT, kernel->host, UTS_FIELD))
		*kernel->host = '\0';
	return true;
}

/* printk's ring is among the variables with a value, high_memory among those without. */
static void find_data(struct s390_kernel *kernel)
{
	uint64_t first = dbf_s390_info(kernel, "SYMBOL(prb)");
	uint64_t last = dbf_max(dbf_s390_info(kernel, "SYMBOL(high_memory)"),
				dbf_s390_info(kernel, "SYMBOL(lowcore_ptr)"));

	if (!first)
		first = dbf_s390_info(kernel, "SYMBOL(init_uts_ns)");
	if (first <= DATA_MARGIN || last < first || last - first > DATA_MAX ||
	    last > UINT64_MAX - 2 * DATA_MARGIN)
		return;
	kernel->data_start = round_down(first - DATA_MARGIN, 8) + 8;
	kernel->data_end = last + DATA_MARGIN;
}

bool dbf_s390_kernel_map(struct s390_kernel *kernel)
{
	uint64_t table = dbf_s390_info(kernel, "SYMBOL(swapper_pg_dir)");
	uint64_t physical = dbf_s390_info(kernel, "KERNELOFFPHYS");

	/* Older kernels lie at their virtual address. */
	if (physical)
		table += physical - dbf_s390_info(kernel, "KERNELOFFSET");
	find_data(kernel);
	/* Each entry of a table, valid or not, has the table's type. */
	table = round_down(table, S390_PAGE_SIZE) |
		(dbf_s390_physical_word(kernel, table) & TABLE_TYPE);
	return try_asce(kernel, table) ||
	       try_asce(kernel, dbf_s390_physical_word(kernel, KERNEL_ASCE_AT));
}
