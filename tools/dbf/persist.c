// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * `dbf persist`: the kernel's command line for a region that stays in its place.
 *
 * reserve_mem= takes the highest free multiple of its alignment, and so moves
 * when KASLR has put the kernel there, or has pushed crashkernel= there. With an
 * alignment that leaves it one choice, and a page taken away on either side of
 * that place, nothing so large fits in. The region is still System RAM, and so
 * part of a kdump.
 */
#include <inttypes.h>
#include <sys/utsname.h>

#include "dbf/cli.h"

#define MIB (UINT64_C(1) << 20)
#define DEFAULT_MIB 4
#define MAX_MIB 256
#define FENCE 4096
/* Below this, a boot loader puts the kernel. */
#define LOWEST (256 * MIB)
/* Before it reads its command line, the kernel takes up to this share from the top. */
#define EARLY_SHARE 16

static const char help[] =
	"Usage: dbf persist [MIB]\n"
	"Print what to add to this machine's kernel command line, so that its logs\n"
	"survive a reset in a region of that size: 1 to 256 MiB, and 4 by default.\n"
	"It changes nothing.\n"
	"\n"
	"Examples:\n"
	"  dbf persist\n"
	"  dbf persist 16\n";

struct range {
	uint64_t start, end;
};

/* System RAM, in rising order; where it ends, and how much it is. */
static ARRAY(struct range) ram;
static uint64_t top, total;

static void read_ram(void)
{
	char *text = file_must_read("/proc/iomem");

	for (char *line; (line = strtok_r(text, "\n", &text));) {
		uint64_t start = strtoull(line, &line, 16);
		uint64_t end = strtoull(line + !!*line, &line, 16) + 1;

		/* A region at a fixed address is the best place for its successor. */
		if (!strcmp(line, " : System RAM") || !strcmp(line, " : dbf")) {
			array_push(ram, (struct range){ start, end });
			total += end - start;
			top = end;
		}
	}
	/* Others see zeros for the addresses. */
	if (top <= 1)
		cli_die("/proc/iomem: it shows no addresses of RAM (run as root)");
}

static bool is_ram(uint64_t address, uint64_t size)
{
	for (size_t i = 0; i < ram.count; i++)
		if (ram.at[i].start <= address &&
		    address + size <= ram.at[i].end)
			return true;
	return false;
}

/* Returns where reserve_mem= would put the region with *@align, or 0. */
static uint64_t find_aligned(uint64_t size, uint64_t *align)
{
	uint64_t limit = top - total / EARLY_SHARE;

	for (*align = UINT64_C(1) << 62; *align >= LOWEST; *align /= 2)
		for (uint64_t at = top / *align * *align; at; at -= *align)
			if (is_ram(at, size))
				return at + size <= limit ? at : 0;
	return 0;
}

/* "#" marks it as ACPI data. Unlike "$", no boot loader expands it. */
static void print_fence(uint64_t address)
{
	if (is_ram(address, FENCE))
		printf("memmap=4K#%#" PRIx64 " ", address);
}

static void print_fixed(unsigned int mib)
{
	uint64_t at = LOWEST;

	while (at < top && !is_ram(at, mib * MIB))
		at += LOWEST;
	if (at >= top)
		cli_die("this machine has no room for a region of %u MiB", mib);
	printf("memmap=%uM$%#" PRIx64 " dbf.persist=%uM@%#" PRIx64 "\n", mib,
	       at, mib, at);
	cli_warn(
		"only a fixed address will do here, so a kdump will hold no logs; GRUB needs the $ escaped");
}

static void print_line(unsigned int mib)
{
	uint64_t align, address = find_aligned(mib * MIB, &align);
	const char *symbols = file_must_read("/proc/kallsyms");
	struct utsname name;
	bool is_x86_64, is_i386;

	uname(&name);
	is_x86_64 = !strcmp(name.machine, "x86_64");
	is_i386 = name.machine[0] == 'i' && !strcmp(name.machine + 2, "86");
	if (!strstr(symbols, " reserve_mem_find_by_name") || !address ||
	    is_i386) {
		if (!is_x86_64 && !is_i386)
			cli_die("this machine needs a node in its device tree: see \"Logs that survive a reset\" in the manual");
		print_fixed(mib);
		return;
	}
	if (is_x86_64) {
		print_fence(address - FENCE);
		print_fence(address + mib * MIB);
	}
	printf("reserve_mem=%uM:%" PRIu64 "M:dbf dbf.persist=dbf\n", mib,
	       align / MIB);
	if (!is_x86_64)
		cli_warn("the region moves if the kernel is loaded at %#" PRIx64
			 "; a node in the device tree does not",
			 address);
}

int cmd_persist(int argc, char **argv)
{
	static const struct option options[] = { { 0 } };
	uint64_t mib = DEFAULT_MIB;

	cli_option(argc, argv, "", options, help);
	if (argc - optind > 1)
		cli_usage("too many arguments");
	if (optind < argc &&
	    (!dbf_parse_count(argv[optind], MAX_MIB, &mib) || !mib))
		cli_usage("'%s' is not a number of MiB, from 1 to %d",
			  argv[optind], MAX_MIB);
	read_ram();
	print_line(mib);
	return 0;
}
