// SPDX-License-Identifier: GPL-2.0
/*
 * Watches memory from outside dbf, so that it stays while dbf.ko comes and goes.
 *
 * /proc/dbf_test_memory gives three counts from a walk over all of RAM: genuine
 * pages of dbf, anchors on their boundary, and single pages that the kernel holds
 * for any purpose but slab and user memory. kmemleak sees none of these.
 */
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>
#include <linux/timekeeping.h>
#include <linux/tracepoint.h>
#include <linux/uaccess.h>
#include <uapi/dbf_format.h>

static uint fail_nth;
module_param(fail_nth, uint, 0644);
MODULE_PARM_DESC(fail_nth, "Which allocation to fail in a module's init");

static bool failed;
module_param(failed, bool, 0444);
MODULE_PARM_DESC(failed, "Shows whether the last init got that far");

static unsigned long long init_ns;
module_param(init_ns, ullong, 0444);
MODULE_PARM_DESC(init_ns, "Shows how long the last init took");

struct census {
	unsigned long dbf, anchors, held;
};

static void count_page(struct census *census, unsigned long pfn)
{
	struct page *page = pfn_to_page(pfn);
	struct dbf_page_header header;

	if (PageReserved(page) || PageHighMem(page))
		return;
	if (!PageCompound(page) && page_ref_count(page) && !PageSlab(page) &&
	    !page->mapping)
		census->held++;

	/* Free pages too: one that was not wiped would mislead a dump reader. */
	if (copy_from_kernel_nofault(&header, page_address(page),
				     sizeof(header)) ||
	    header.magic != DBF_PAGE_MAGIC || header.self != PFN_PHYS(pfn))
		return;
	census->dbf++;
	if (header.kind == DBF_PAGE_ANCHOR &&
	    IS_ALIGNED(header.self, DBF_ANCHOR_ALIGN))
		census->anchors++;
}

static int show_census(struct seq_file *out, void *unused)
{
	struct census census = {};
	unsigned long pfn;
	int node;

	for_each_online_node(node)
	{
		for (pfn = node_start_pfn(node); pfn < node_end_pfn(node);
		     pfn++)
			if (pfn_valid(pfn))
				count_page(&census, pfn);
	}
	seq_printf(out, "%lu %lu %lu\n", census.dbf, census.anchors,
		   census.held);
	return 0;
}

/* Returns what was left of the last countdown. */
static unsigned int set_countdown(unsigned int count)
{
#ifdef CONFIG_FAULT_INJECTION
	return xchg(&current->fail_nth, count);
#else
	return count + 1;
#endif
}

/* These tracepoints enclose the init function, and leave out the loader. */
static u64 init_began;

static void before_init(void *unused, initcall_t function)
{
	set_countdown(fail_nth);
	init_began = ktime_get_ns();
}

static void after_init(void *unused, initcall_t function, int result)
{
	init_ns = ktime_get_ns() - init_began;
	failed = !set_countdown(0) && fail_nth;
	fail_nth = 0;
}

static void set_probe(struct tracepoint *tracepoint, void *attach)
{
	void *probe;

	if (!strcmp(tracepoint->name, "initcall_start"))
		probe = before_init;
	else if (!strcmp(tracepoint->name, "initcall_finish"))
		probe = after_init;
	else
		return;
	if (attach)
		WARN_ON(tracepoint_probe_register(tracepoint, probe, NULL));
	else
		tracepoint_probe_unregister(tracepoint, probe, NULL);
}

static int __init memory_init(void)
{
	if (!proc_create_single(KBUILD_MODNAME, 0, NULL, show_census))
		return -ENOMEM;
	for_each_kernel_tracepoint(set_probe, THIS_MODULE);
	return 0;
}
module_init(memory_init);

static void __exit memory_exit(void)
{
	for_each_kernel_tracepoint(set_probe, NULL);
	tracepoint_synchronize_unregister();
	remove_proc_entry(KBUILD_MODNAME, NULL);
}
module_exit(memory_exit);

MODULE_DESCRIPTION("Counts pages, and fails allocations while a module loads");
MODULE_LICENSE("GPL");
