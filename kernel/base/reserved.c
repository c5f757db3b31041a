// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the memory that persist= names, and making sure that it is ours.
 *
 * Functions that return a string give NULL, or the reason for a refusal.
 */

#include <linux/crash_dump.h>
#include <linux/io.h>
#include <linux/ioport.h>
#include <linux/of.h>
#include <linux/of_reserved_mem.h>
#include <linux/security.h>
#include <linux/suspend.h>

#include "base/reserved.h"

/* A half then holds the anchor, the dictionary and a few small logs. */
#define MIN_SIZE (PAGE_SIZE < SZ_64K ? SZ_1M : 32 * PAGE_SIZE)

static int __init overlap_with_ram(u64 address, u64 size)
{
	return region_intersects(address, size, IORESOURCE_SYSTEM_RAM,
				 IORES_DESC_NONE);
}

static int __init add_size(struct resource *part, void *sum)
{
	*(u64 *)sum += resource_size(part);
	return 0;
}

static const char *__init find_by_address(const char *text, u64 *address,
					  u64 *size)
{
	u64 reserved = 0, last;
	char *at, *end;

	/* Like any parameter that names an address, since dbf writes there. */
	if (security_locked_down(LOCKDOWN_MODULE_PARAMETERS))
		return "under lockdown, a region has to be given by its name";
	*size = memparse(text, &at);
	if (*at != '@' || !*size)
		return "expected a name, or SIZE@ADDRESS as in 4M@0x10000000";
	*address = memparse(at + 1, &end);
	last = *address + *size - 1;
	if (*end || end == at + 1 || last < *address ||
	    last != (phys_addr_t)last || *size != (size_t)*size)
		return "expected a name, or SIZE@ADDRESS as in 4M@0x10000000";
	if (overlap_with_ram(*address, *size) != REGION_DISJOINT)
		return "this is System RAM (set it aside with memmap=SIZE$ADDRESS)";
	/* Anything else may be a device, or no memory at all. */
	walk_iomem_res_desc(IORES_DESC_RESERVED, IORESOURCE_MEM, *address, last,
			    &reserved, add_size);
	if (reserved < *size)
		return "this is not reserved memory (set it aside with memmap=SIZE$ADDRESS)";
	return NULL;
}

static const char *__init find_by_name(const char *name, u64 *address,
				       u64 *size)
{
	struct device_node *parent, *node;
	struct reserved_mem *found;
	phys_addr_t start, length;
	bool has_owner;

	if (dbf_find_reserve_mem(name, &start, &length)) {
		*address = start;
		*size = length;
		return NULL;
	}
	parent = of_find_node_by_path("/reserved-memory");
	node = parent ? of_get_child_by_name(parent, name) : NULL;
	found = node ? of_reserved_mem_lookup(node) : NULL;
	has_owner = of_find_property(node, "compatible", NULL) ||
		    of_find_property(node, "reusable", NULL);
	of_node_put(node);
	of_node_put(parent);
	if (!found)
		return "no region has this name, from reserve_mem= (Linux 6.11 and later) or in the device tree";
	if (has_owner)
		return "its node has \"compatible\" or \"reusable\", so others use this memory";
	*address = found->base;
	*size = found->size;
	return NULL;
}

/* The image would lack the region, and the module would wake up to garbage. */
static int refuse_hibernation(struct notifier_block *block, unsigned long event,
			      void *unused)
{
	if (event != PM_HIBERNATION_PREPARE)
		return NOTIFY_DONE;
	pr_err("cannot hibernate while persist= names memory that is not System RAM\n");
	return notifier_from_errno(-EBUSY);
}

static struct notifier_block pm_notifier = {
	.notifier_call = refuse_hibernation,
};

static const char *__init claim(struct dbf_reserved *memory)
{
	int overlap = overlap_with_ram(memory->address, memory->size);

	if (overlap == REGION_MIXED)
		return "only a part of the region is System RAM";
	memory->is_ram = overlap == REGION_INTERSECTS;
	if (!memory->is_ram &&
	    !request_mem_region(memory->address, memory->size, "dbf"))
		return "a driver has claimed this memory (see /proc/iomem)";
	/* Cached, since writers use atomic instructions. */
	if (IS_ENABLED(CONFIG_HAS_IOMEM))
		memory->start =
			memremap(memory->address, memory->size, MEMREMAP_WB);
	if (!memory->start) {
		if (!memory->is_ram)
			release_mem_region(memory->address, memory->size);
		return "the region cannot be mapped";
	}
	if (!memory->is_ram)
		register_pm_notifier(&pm_notifier);
	return NULL;
}

/* @name may be SIZE@ADDRESS. Nothing is written to the memory. */
const char *__init dbf_reserved_map(struct dbf_reserved *memory,
				    const char *name)
{
	const char *problem;
	u64 address, size, end;

	/* It would count as a boot, and push out the one that crashed. */
	if (is_kdump_kernel())
		return "a kdump kernel leaves the region alone";
	problem = strchr(name, '@') ? find_by_address(name, &address, &size) :
				      find_by_name(name, &address, &size);
	if (problem)
		return problem;
	end = ALIGN_DOWN(address + size, PAGE_SIZE);
	address = ALIGN(address, PAGE_SIZE);
	if (end < address + MIN_SIZE)
		return "the region is too small (it needs 1 MiB, and 32 pages)";
	if (end > address + DBF_RESERVED_MAX)
		return "the region is too large (the limit is 256 MiB)";
	/* No link can point there. */
	if (!address)
		return "the region starts at address 0";
	*memory = (struct dbf_reserved){ .address = address,
					 .size = end - address };
	return claim(memory);
}

void dbf_reserved_unmap(struct dbf_reserved *memory)
{
	if (IS_ENABLED(CONFIG_HAS_IOMEM))
		memunmap(memory->start);
	if (memory->is_ram)
		return;
	unregister_pm_notifier(&pm_notifier);
	release_mem_region(memory->address, memory->size);
}
