/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The Linux kernel in a dump of an s390x machine: its VMCOREINFO and its memory. */
#ifndef DBF_DUMP_S390_KERNEL_H
#define DBF_DUMP_S390_KERNEL_H

#include "lib/dump/memory.h"

#define S390_PAGE_SIZE 4096
/* About as many as the search for the logs looks at, and a prime to spread them. */
#define S390_CACHED_PAGES 4093

struct s390_kernel {
	struct dump_memory *memory;
	/* Each line, the first too, follows a newline. */
	char vmcoreinfo[1 + S390_PAGE_SIZE + 1];
	/* The origin and type of the topmost translation table. */
	uint64_t asce;
	char release[DBF_UTS_LEN], host[DBF_UTS_LEN];
	/* Addresses between which its variables lie. */
	uint64_t data_start, data_end;
	struct s390_cached_page {
		uint64_t frame; /* plus 1 */
		bool present;
		unsigned char bytes[S390_PAGE_SIZE];
	} cache[S390_CACHED_PAGES];
};

/* Whether memory that starts with these bytes may be that of an s390x kernel. */
bool dbf_s390_is_lowcore(const unsigned char *head, size_t size);

/* @kernel is all zeros. False unless @memory holds such a kernel. */
bool dbf_s390_kernel_find(struct s390_kernel *kernel,
			  struct dump_memory *memory);

/* Finds its translation tables and names. All that follows needs this. */
bool dbf_s390_kernel_map(struct s390_kernel *kernel);

/* The value of a key like "SYMBOL(prb)" or "SIZE(prb_desc)" in VMCOREINFO, or 0. */
uint64_t dbf_s390_info(const struct s390_kernel *kernel, const char *key);

/* The physical address, or UINT64_MAX. */
uint64_t dbf_s390_translate(struct s390_kernel *kernel, uint64_t address);

/* Addresses are virtual. False unless all the bytes are in the dump. */
bool dbf_s390_read(struct s390_kernel *kernel, uint64_t address, void *to,
		   size_t size);

/* A number of @size bytes, or 0 if it is not in the dump. */
uint64_t dbf_s390_number(struct s390_kernel *kernel, uint64_t address,
			 size_t size);
uint64_t dbf_s390_physical_word(struct s390_kernel *kernel, uint64_t address);

static inline uint64_t s390_word(struct s390_kernel *kernel, uint64_t address)
{
	return dbf_s390_number(kernel, address, sizeof(uint64_t));
}

/* Copies a string, cut to fit @room. False if that much is not in the dump. */
bool dbf_s390_string(struct s390_kernel *kernel, uint64_t address, char *to,
		     size_t room);

/* The same for a name: false too if it is empty, cut or not printable. */
bool dbf_s390_name(struct s390_kernel *kernel, uint64_t address, char *to,
		   size_t room);

/*
 * For a variable that has no symbol: finds the next word in the kernel's data
 * that could be a pointer. @address starts as 0. Returns 0 at the end.
 */
uint64_t dbf_s390_next_pointer(struct s390_kernel *kernel, uint64_t *address);

#endif /* DBF_DUMP_S390_KERNEL_H */
