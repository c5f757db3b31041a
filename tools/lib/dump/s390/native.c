// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The logs of the built-in s390dbf, and of printk, in a dump of an s390x machine.
 *
 * No debuginfo is used. VMCOREINFO leads to the translation tables, to kallsyms
 * and to printk's ring; all else is recognised by its shape.
 */
#include "lib/dump/s390/native.h"

/* The first lowcore keeps the clock's value from the start of the boot. */
#define BOOT_CLOCK_AT 0x310
/* The TOD clock counts from 1900, in 4096ths of a microsecond. */
#define TOD_1970 (UINT64_C(2208988800000000) << 12)

static int64_t find_boot_time(struct s390_native *native)
{
	uint64_t base = dbf_s390_address_of(&native->symbols, "tod_clock_base");
	/* That variable starts with a byte that counts the clock's overflows. */
	uint64_t tod =
		base ? s390_word(&native->kernel, base + 1) :
		       dbf_s390_physical_word(&native->kernel, BOOT_CLOCK_AT);

	return tod ? (int64_t)((tod - TOD_1970) >> 12) * 1000 : 0;
}

void dbf_s390_native_open(struct s390_native *native,
			  struct dump_memory *memory)
{
	native->source = memory->source;
	if (!dbf_s390_kernel_find(&native->kernel, memory))
		return;
	if (!dbf_s390_kernel_map(&native->kernel)) {
		strcpy(native->problem,
		       "the page tables of this s390x kernel are missing or damaged, so the logs of its s390dbf cannot be found");
		return;
	}
	if (!*memory->release)
		memcpy(memory->release, native->kernel.release, DBF_UTS_LEN);
	dbf_allocated(native->source,
		      dbf_s390_symbols_read(&native->symbols, &native->kernel));
	native->boot_time = find_boot_time(native);
	dbf_s390_find_logs(native);
}

static int read_switch(struct s390_native *native, const char *name)
{
	unsigned char bytes[4];

	if (!dbf_s390_read(&native->kernel,
			   dbf_s390_address_of(&native->symbols, name), bytes,
			   sizeof(bytes)))
		return DBF_UNKNOWN;
	return dbf_get32(bytes, true) != 0;
}

void dbf_s390_native_read(struct s390_native *native)
{
	struct dbf_source *source = native->source;
	struct dbf_info *info = &source->info;

	/* Beside the logs of dbf.ko, the state that is shown is theirs. */
	if (!info->format_version) {
		info->arch = "s390x";
		info->host = dbf_keep(source, native->kernel.host, DBF_UTS_LEN);
		info->boot_time = native->boot_time;
		info->active = read_switch(native, "debug_active");
		info->stoppable = read_switch(native, "debug_stoppable");
	}
	if (!native->symbols.has_kernel)
		dbf_note(
			source,
			"the kernel's symbols are not in this dump's reach (before Linux 6.0, VMCOREINFO does not lead to them), so its callers have no names");
	dbf_s390_add_logs(native);
	if (!dbf_has_messages(source))
		dbf_s390_add_printk(native);
}
