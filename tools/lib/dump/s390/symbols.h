/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The names that an s390x kernel and its modules have for their addresses. */
#ifndef DBF_DUMP_S390_SYMBOLS_H
#define DBF_DUMP_S390_SYMBOLS_H

#include "lib/dump/s390/kernel.h"

#define S390_SYMBOL_SIZE 640

struct s390_symbol {
	uint64_t address;
	/* 0 unless it is a function. */
	uint32_t size;
	/* Offsets in the names; the kernel's own symbols have the module 0. */
	uint32_t name, module;
};

/* Starts as all zeros. */
struct s390_symbols {
	struct s390_symbol *items;
	size_t count;
	struct dbf_buf names;
	/* The kernel's own table was found; dbf.ko is among the modules. */
	bool has_kernel, has_dbf;
};

/* Takes what can be found, which may be nothing. False without memory. */
bool dbf_s390_symbols_read(struct s390_symbols *symbols,
			   struct s390_kernel *kernel);
void dbf_s390_symbols_free(struct s390_symbols *symbols);

/* Of a symbol of the kernel itself, or 0. Not every kernel names its variables. */
uint64_t dbf_s390_address_of(const struct s390_symbols *symbols,
			     const char *name);

/* What stands between the name of a function and that of its module. */
enum s390_detail {
	S390_NAME_ONLY,
	S390_OFFSET, /* +0x1a */
	S390_OFFSET_AND_SIZE, /* +0x1a/0x80 */
};

/* Writes "function [module]", or returns false. */
bool dbf_s390_describe(const struct s390_symbols *symbols, uint64_t address,
		       enum s390_detail detail, char text[S390_SYMBOL_SIZE]);

#endif /* DBF_DUMP_S390_SYMBOLS_H */
