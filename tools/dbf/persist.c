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
#include <stdlib.h>
#include <sys/utsname.h>

#include "dbf/cli.h"
#include "util/lines.h"
#include "util/times.h"

#define MIB (UINT64_C(1) << 20)
#define DEFAULT_MIB 4
#define MAX_MIB 256
#define FENCE 4096
/* Below this, a boot loader puts the kernel. */
#define LOWEST (256 * MIB)
/* Before it reads its command line, the kernel takes up to this share from the top. */
#define EARLY_SHARE 16
#define MAX_RANGES 1024

static const char help[] =
	"Usage: dbf persist [MIB]\n"
	"Print what to add to this machine's kernel command line, so that its logs\n"
	"survive a reset in a region of that size: 1 to 256 MiB, and 4 by default.\n"
	"It changes nothing.\n"
	"\n"
	"Examples:\n"
	"  dbf persist\n"
	"  dbf persist 16\n";

struct machine {
	/* System RAM, in rising order. */
	struct range {
		uint64_t start, end;
	} ram[MAX_RANGES];
	size_t count;
	bool has_reserve_mem;
};

static void take_range(struct machine *machine, const char *line)
{
	const char *name = strstr(line, " : ");
	struct range range;
	char *rest;

	/* A region at a fixed address is the best place for its successor. */
	if (!name || machine->count == MAX_RANGES ||
	    (strcmp(name, " : System RAM") != 0 && strcmp(name, " : dbf") != 0))
		return;
	range.start = strtoull(line, &rest, 16);
	range.end = strtoull(rest + 1, NULL, 16) + 1;
	machine->ram[machine->count++] = range;
}

static void take_symbol(struct machine *machine, const char *line)
{
	if (strstr(line, " reserve_mem_find_by_name"))
		machine->has_reserve_mem = true;
}

static int read_lines(struct machine *machine, const char *path,
		      void (*take)(struct machine *, const char *),
		      struct dbf_error *err)
{
	struct dbf_lines lines = { .in = dbf_input_open(path, err) };
	int ret;

	if (!lines.in)
		return -1;
	while ((ret = dbf_lines_next(&lines, err)) > 0)
		take(machine, lines.text);
	dbf_lines_free(&lines);
	dbf_input_close(lines.in);
	return ret;
}

static const struct range *find_ram(const struct machine *machine,
				    uint64_t address, uint64_t size)
{
	for (size_t i = 0; i < machine->count; i++)
		if (machine->ram[i].start <= address &&
		    address + size <= machine->ram[i].end)
			return &machine->ram[i];
	return NULL;
}

/* Returns where reserve_mem= would put the region with *@align, or 0. */
static uint64_t find_aligned(const struct machine *machine, uint64_t size,
			     uint64_t *align)
{
	uint64_t top = machine->ram[machine->count - 1].end, total = 0;

	for (size_t i = 0; i < machine->count; i++)
		total += machine->ram[i].end - machine->ram[i].start;
	for (*align = UINT64_C(1) << 62; *align >= LOWEST; *align /= 2)
		for (uint64_t at = top / *align * *align; at; at -= *align)
			if (find_ram(machine, at, size))
				return at + size <= top - total / EARLY_SHARE ?
					       at :
					       0;
	return 0;
}

static void print_fences(const struct machine *machine, uint64_t address,
			 uint64_t size)
{
	/* "#" marks them as ACPI data. Unlike "$", no boot loader expands it. */
	if (find_ram(machine, address - FENCE, FENCE))
		printf("memmap=4K#%#" PRIx64 " ", address - FENCE);
	if (find_ram(machine, address + size, FENCE))
		printf("memmap=4K#%#" PRIx64 " ", address + size);
}

static int print_fixed(const struct machine *machine, uint64_t mib,
		       struct dbf_error *err)
{
	uint64_t top = machine->ram[machine->count - 1].end, at = LOWEST;

	while (at < top && !find_ram(machine, at, mib * MIB))
		at += LOWEST;
	if (at >= top)
		return dbf_fail(
			err,
			"this machine has no room for a region of %" PRIu64
			" MiB",
			mib);
	printf("memmap=%" PRIu64 "M$%#" PRIx64 " dbf.persist=%" PRIu64
	       "M@%#" PRIx64 "\n",
	       mib, at, mib, at);
	cli_warn(
		"only a fixed address will do here, so a kdump will hold no logs; GRUB needs the $ escaped");
	return 0;
}

static int print_line(const struct machine *machine, uint64_t mib,
		      struct dbf_error *err)
{
	uint64_t align, address = find_aligned(machine, mib * MIB, &align);
	struct utsname name;
	bool is_x86_64, is_i386;

	uname(&name);
	is_x86_64 = !strcmp(name.machine, "x86_64");
	is_i386 = name.machine[0] == 'i' && !strcmp(name.machine + 2, "86");
	if (!machine->has_reserve_mem || !address || is_i386)
		return is_x86_64 || is_i386 ?
			       print_fixed(machine, mib, err) :
			       dbf_fail(
				       err,
				       "this machine needs a node in its device tree: see \"Logs that survive a reset\" in the manual");
	if (is_x86_64)
		print_fences(machine, address, mib * MIB);
	printf("reserve_mem=%" PRIu64 "M:%" PRIu64 "M:dbf dbf.persist=dbf\n",
	       mib, align / MIB);
	if (!is_x86_64)
		cli_warn("the region moves if the kernel is loaded at %#" PRIx64
			 "; a node in the device tree does not",
			 address);
	return 0;
}

int cmd_persist(int argc, char **argv)
{
	static const struct option options[] = { { 0 } };
	static struct machine machine;
	uint64_t mib = DEFAULT_MIB;
	struct dbf_error err;

	cli_option(argc, argv, "", options, help);
	if (argc - optind > 1)
		return cli_usage(argv[0], "too many arguments");
	if (optind < argc &&
	    (!dbf_parse_count(argv[optind], MAX_MIB, &mib) || !mib))
		return cli_usage(argv[0],
				 "'%s' is not a number of MiB, from 1 to %d",
				 argv[optind], MAX_MIB);
	if (read_lines(&machine, "/proc/iomem", take_range, &err))
		return cli_error(&err);
	/* Others see zeros for the addresses. */
	if (!machine.count || machine.ram[machine.count - 1].end <= 1) {
		(void)dbf_fail(
			&err,
			"/proc/iomem: it shows no addresses of RAM (run as root)");
		return cli_error(&err);
	}
	if (read_lines(&machine, "/proc/kallsyms", take_symbol, &err) ||
	    print_line(&machine, mib, &err))
		return cli_error(&err);
	return 0;
}
