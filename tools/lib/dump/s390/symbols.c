// SPDX-License-Identifier: GPL-2.0-or-later
/* The names that an s390x kernel and its modules have for their addresses. */
#include "lib/dump/s390/symbols.h"

#include <elf.h>
#include <inttypes.h>
#include <stdlib.h>

/* Several times what a kernel has with all its modules. */
#define SYMBOLS_MAX (UINT32_C(1) << 21)
#define NAMES_MAX (UINT32_C(1) << 27)
#define MODULES_MAX 4096
#define NAME_SIZE 512
#define TOKENS 256

/* A struct module is aligned to a cache line, and starts like this. */
#define MODULE_ALIGN 64
enum {
	MODULE_LIST_AT = 8,
	MODULE_NAME_AT = 24,
	MODULE_NAME_SIZE = 56
};
#define MODULE_SIZE_MAX 4096
#define SYMBOL(bytes, member) DBF_GET(bytes, Elf64_Sym, member, true)

static uint32_t add_name(struct s390_symbols *symbols, const char *name)
{
	size_t at = symbols->names.size;

	dbf_buf_add(&symbols->names, name, strlen(name) + 1);
	return (uint32_t)at;
}

/* False once there is no more room. */
static bool add_symbol(struct s390_symbols *symbols, struct s390_symbol symbol,
		       const char *name)
{
	if (symbols->count >= SYMBOLS_MAX || symbols->names.size >= NAMES_MAX)
		return false;
	symbol.name = add_name(symbols, name);
	if (!dbf_append(symbols->items, symbols->count, symbol))
		symbols->names.failed = true;
	return !symbols->names.failed;
}

/* In kallsyms, each byte of a name stands for one of these strings. */
struct tokens {
	char text[TOKENS][NAME_SIZE / 4];
};

static bool read_tokens(struct s390_kernel *kernel, struct tokens *tokens)
{
	uint64_t table = dbf_s390_info(kernel, "SYMBOL(kallsyms_token_table)");
	uint64_t index = dbf_s390_info(kernel, "SYMBOL(kallsyms_token_index)");

	for (uint64_t i = 0; i < TOKENS; i++)
		if (!dbf_s390_string(kernel,
				     table + dbf_s390_number(kernel,
							     index + 2 * i, 2),
				     tokens->text[i], sizeof(tokens->text[i])))
			return false;
	return true;
}

/* Reads the name at @at, whose first letter is the symbol's type, and moves on. */
static bool expand_name(struct s390_kernel *kernel, const struct tokens *tokens,
			uint64_t *at, char name[NAME_SIZE])
{
	uint64_t count = dbf_s390_number(kernel, (*at)++, 1);
	unsigned char codes[NAME_SIZE];
	size_t size = 0;

	if (count & 0x80)
		count = (count & 0x7f) | dbf_s390_number(kernel, (*at)++, 1)
						 << 7;
	if (count > sizeof(codes) || !dbf_s390_read(kernel, *at, codes, count))
		return false;
	*at += count;
	for (size_t i = 0; i < count; i++)
		for (const char *p = tokens->text[codes[i]];
		     *p && size < NAME_SIZE - 1; p++)
			name[size++] = *p;
	name[size] = '\0';
	return size > 1;
}

static void read_kallsyms(struct s390_symbols *symbols,
			  struct s390_kernel *kernel)
{
	uint64_t at = dbf_s390_info(kernel, "SYMBOL(kallsyms_names)");
	uint64_t offsets = dbf_s390_info(kernel, "SYMBOL(kallsyms_offsets)");
	uint64_t base_at =
		dbf_s390_info(kernel, "SYMBOL(kallsyms_relative_base)");
	uint64_t base = s390_word(kernel, base_at), last = 0;
	uint64_t count = dbf_s390_number(
		kernel, dbf_s390_info(kernel, "SYMBOL(kallsyms_num_syms)"), 4);
	struct tokens tokens;
	char name[NAME_SIZE];

	if (!count || !read_tokens(kernel, &tokens))
		return;
	for (; count; count--, offsets += 4) {
		uint64_t offset = dbf_s390_number(kernel, offsets, 4);
		/* Newer kernels have no base: an offset counts from its own place. */
		struct s390_symbol symbol = {
			.address = base_at ?
					   base + offset :
					   offsets + (uint64_t)(int32_t)offset,
		};

		if (!expand_name(kernel, &tokens, &at, name) ||
		    symbol.address < last)
			break;
		last = symbol.address;
		symbol.size = strchr("tTwW", name[0]) != NULL;
		if (!add_symbol(symbols, symbol, name + 1))
			break;
	}
	/* Behind damage, names and addresses may have been out of step. */
	if (count)
		symbols->count = 0;
	symbols->has_kernel = !count;
	/* A function reaches to the next higher symbol. */
	for (size_t i = symbols->count; i--;) {
		struct s390_symbol *symbol = &symbols->items[i];

		if (i + 1 < symbols->count &&
		    symbol[1].address > symbol->address)
			last = symbol[1].address;
		if (symbol->size)
			symbol->size =
				last - symbol->address <= UINT32_MAX ?
					(uint32_t)(last - symbol->address) :
					0;
	}
}

struct module_symbols {
	uint64_t table, count, strings;
};

/*
 * Where a struct module has them depends on the kernel's configuration. They
 * follow a pointer to themselves, and the strings lie right behind the table.
 */
static bool find_module_symbols(struct s390_kernel *kernel, uint64_t module,
				struct module_symbols *found)
{
	for (uint64_t at = module; at - module < MODULE_SIZE_MAX; at += 8) {
		if (s390_word(kernel, at) != at + 8)
			continue;
		found->table = s390_word(kernel, at + 8);
		found->count = dbf_s390_number(kernel, at + 16, 4);
		found->strings = s390_word(kernel, at + 24);
		if (found->count &&
		    found->strings ==
			    found->table + found->count * sizeof(Elf64_Sym))
			return true;
	}
	return false;
}

static void read_module(struct s390_symbols *symbols,
			struct s390_kernel *kernel, uint64_t module,
			uint64_t *budget)
{
	unsigned char entry[sizeof(Elf64_Sym)];
	struct module_symbols found;
	struct s390_symbol symbol;
	char name[NAME_SIZE];

	if (!dbf_s390_name(kernel, module + MODULE_NAME_AT, name,
			   MODULE_NAME_SIZE))
		return;
	symbols->has_dbf |= !strcmp(name, "dbf");
	if (!find_module_symbols(kernel, module, &found) ||
	    found.count > *budget)
		return;
	*budget -= found.count;
	symbol.module = add_name(symbols, name);
	for (uint64_t at = found.table;
	     at < found.strings &&
	     dbf_s390_read(kernel, at, entry, sizeof(entry));
	     at += sizeof(entry)) {
		symbol.address = SYMBOL(entry, st_value);
		symbol.size = (uint32_t)SYMBOL(entry, st_size);
		if (ELF64_ST_TYPE(SYMBOL(entry, st_info)) == STT_FUNC &&
		    dbf_s390_name(kernel,
				  found.strings + SYMBOL(entry, st_name), name,
				  sizeof(name)))
			add_symbol(symbols, symbol, name);
	}
}

/* The head of the list of modules, or 0. */
static uint64_t find_modules(const struct s390_symbols *symbols,
			     struct s390_kernel *kernel)
{
	uint64_t head = dbf_s390_address_of(symbols, "modules"), first;
	struct module_symbols found;

	if (head)
		return head;
	while ((first = dbf_s390_next_pointer(kernel, &head)))
		if (first % MODULE_ALIGN == MODULE_LIST_AT && first != head &&
		    s390_word(kernel, first + 8) == head &&
		    find_module_symbols(kernel, first - MODULE_LIST_AT, &found))
			return head;
	return 0;
}

/* Of several symbols at one address, the first function ends up last. */
static int compare_symbols(const void *left, const void *right)
{
	const struct s390_symbol *a = left, *b = right;

	if (a->address != b->address)
		return DBF_COMPARE(a->address, b->address);
	if (!a->size != !b->size)
		return DBF_COMPARE(a->size, b->size);
	return DBF_COMPARE(b->name, a->name);
}

bool dbf_s390_symbols_read(struct s390_symbols *symbols,
			   struct s390_kernel *kernel)
{
	uint64_t head, link, budget = SYMBOLS_MAX;

	add_name(symbols, "");
	read_kallsyms(symbols, kernel);
	head = find_modules(symbols, kernel);
	link = s390_word(kernel, head);
	for (int i = 0; link && link != head && i < MODULES_MAX; i++) {
		uint64_t next = s390_word(kernel, link);

		read_module(symbols, kernel, link - MODULE_LIST_AT, &budget);
		link = s390_word(kernel, next + 8) == link ? next : 0;
	}
	dbf_sort(symbols->items, symbols->count, sizeof(*symbols->items),
		 compare_symbols);
	return !symbols->names.failed;
}

void dbf_s390_symbols_free(struct s390_symbols *symbols)
{
	free(symbols->items);
	dbf_buf_free(&symbols->names);
}

uint64_t dbf_s390_address_of(const struct s390_symbols *symbols,
			     const char *name)
{
	for (size_t i = 0; i < symbols->count; i++)
		if (!symbols->items[i].module &&
		    !strcmp(symbols->names.data + symbols->items[i].name, name))
			return symbols->items[i].address;
	return 0;
}

bool dbf_s390_describe(const struct s390_symbols *symbols, uint64_t address,
		       enum s390_detail detail, char text[S390_SYMBOL_SIZE])
{
	size_t low = 0, high = symbols->count;
	const struct s390_symbol *symbol;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (symbols->items[middle].address > address)
			high = middle;
		else
			low = middle + 1;
	}
	symbol = low ? &symbols->items[low - 1] : NULL;
	if (!symbol || address - symbol->address >= symbol->size)
		return false;
	text = stpcpy(text, symbols->names.data + symbol->name);
	if (detail >= S390_OFFSET)
		text += sprintf(text, "+0x%" PRIx64, address - symbol->address);
	if (detail == S390_OFFSET_AND_SIZE)
		text += sprintf(text, "/0x%" PRIx32, symbol->size);
	if (symbol->module)
		sprintf(text, " [%s]", symbols->names.data + symbol->module);
	return true;
}
