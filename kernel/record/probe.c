// SPDX-License-Identifier: GPL-2.0
/*
 * A kprobe sits on each function through which a debug message is printed. For
 * a target's message, its handler only sends the CPU to a function here that
 * takes the same arguments. That runs after the trap, in the driver's context,
 * and returns to the driver.
 */

#include <linux/kprobes.h>
#include <linux/netdevice.h>

#include "dev_dbg.h"
#include "record/probe.h"
#include "record/target.h"

/* The flags "=plt", which the command gives the sites that it switches on. */
#define MARK                                                 \
	(_DPRINTK_FLAGS_PRINT | _DPRINTK_FLAGS_INCL_LINENO | \
	 _DPRINTK_FLAGS_INCL_TID)

/* On s390, the kernel's way to an argument does not link in a module. */
#ifdef CONFIG_S390
#define argument(regs, n) ((const void *)(regs)->gprs[2 + (n)])
#define go_to(regs, address) ((regs)->psw.addr = (address))
#else
#define argument(regs, n) ((const void *)regs_get_kernel_argument(regs, n))
#define go_to instruction_pointer_set
#endif

struct diversion {
	struct kprobe probe;
	void *to;
};

/* A site of our own, which shows whether the probes work. */
static struct _ddebug trial = { .modname = "", .function = "", .flags = MARK };
static bool trial_arrived, is_armed;

static __always_inline bool is_wanted(const struct dbf_target *target)
{
	return target && debug_level_enabled(target->log, DBF_DBG_LEVEL);
}

#define DEFINE_RECORDER(function, name, ...)                                  \
	static void function(struct _ddebug *site, ##__VA_ARGS__,             \
			     const char *fmt, ...)                            \
	{                                                                     \
		struct dbf_target *target;                                    \
		va_list args;                                                 \
		preempt_disable();                                            \
		target = dbf_target_of(site);                                 \
		if (likely(is_wanted(target))) {                              \
			va_start(args, fmt);                                  \
			dbf_debug_vmessage(target->log, site,                 \
					   READ_ONCE(target->mod), name, fmt, \
					   &args);                            \
			va_end(args);                                         \
		} else if (site == &trial) {                                  \
			trial_arrived = true;                                 \
		}                                                             \
		preempt_enable();                                             \
	}

DEFINE_RECORDER(record_pr_debug, NULL)
DEFINE_RECORDER(record_dev_dbg, dbf_dev_name(dev), const struct device *dev)
DEFINE_RECORDER(record_netdev_dbg, dbf_netdev_name(dev),
		const struct net_device *dev)
DEFINE_RECORDER(record_ibdev_dbg, dbf_dev_name(dbf_rdma_device(dev)),
		const struct ib_device *dev)

static void record_hex_dump(const char *level, const char *prefix,
			    int prefix_type, int row_size, int group_size,
			    const void *buf, size_t length, bool ascii)
{
	struct dbf_target *target;

	preempt_disable();
	target = dbf_target_at(level);
	if (is_wanted(target))
		dbf_debug_hex_dump(target->log, READ_ONCE(target->mod),
				   _RET_IP_, prefix, prefix_type, row_size,
				   group_size, buf, length, ascii);
	preempt_enable();
}

/* An exception, as under DBF_DEV_DBG; then it is printed as it would have been. */
static void complain(int level, const char *printk_level, unsigned long ip,
		     const struct device *dev, struct va_format *message)
{
	struct dbf_target *target;
	unsigned long tag;

	preempt_disable();
	target = dbf_target_at(message->fmt);
	tag = DBF_TAG(target ? READ_ONCE(target->mod) : NULL, level,
		      DBF_TAG_DEBUG);
	preempt_enable();
	dbf_debug_complain(target ? target->log : NULL, tag, ip, printk_level,
			   dev, message);
}

#define DEFINE_COMPLAINT(function, level, printk_level)                      \
	static void function(const struct device *dev, const char *fmt, ...) \
	{                                                                    \
		va_list args;                                                \
		struct va_format message = { fmt, &args };                   \
		va_start(args, fmt);                                         \
		complain(level, printk_level, _RET_IP_, dev, &message);      \
		va_end(args);                                                \
	}

DEFINE_COMPLAINT(record_dev_warn, DBF_WARN_LEVEL, KERN_WARNING)
DEFINE_COMPLAINT(record_dev_err, DBF_ERR_LEVEL, KERN_ERR)
DEFINE_COMPLAINT(record_dev_crit, DBF_ERR_LEVEL, KERN_CRIT)
DEFINE_COMPLAINT(record_dev_alert, DBF_ERR_LEVEL, KERN_ALERT)
DEFINE_COMPLAINT(record_dev_emerg, DBF_ERR_LEVEL, KERN_EMERG)

static int divert_if(bool is_ours, struct kprobe *probe, struct pt_regs *regs)
{
	void *to = container_of(probe, struct diversion, probe)->to;

	if (is_ours)
		go_to(regs, (unsigned long)to);
	return is_ours;
}

static int by_site(struct kprobe *probe, struct pt_regs *regs)
{
	const struct _ddebug *site = argument(regs, 0);

	/* A site that is being switched on already calls, but has no flags yet. */
	return divert_if((site->flags == MARK || !site->flags) &&
				 (dbf_target_of(site) || site == &trial),
			 probe, regs);
}

/*
 * Hex dumps and complaints pass no site, and after a tail call the return address
 * may be another module's. But the string that they pass lies in their own.
 */
static int by_level(struct kprobe *probe, struct pt_regs *regs)
{
	const char *level = argument(regs, 0);

	return divert_if(dbf_target_at(level) && !strcmp(level, KERN_DEBUG),
			 probe, regs);
}

static int by_format(struct kprobe *probe, struct pt_regs *regs)
{
	return divert_if(dbf_target_at(argument(regs, 1)), probe, regs);
}

/* Without one, x86 turns the probe into a jump, which cannot be diverted. */
static void after_step(struct kprobe *probe, struct pt_regs *regs,
		       unsigned long flags)
{
}

static const struct {
	const char *symbol;
	kprobe_pre_handler_t handler;
	void *to;
	bool exists;
} routes[] = {
	{ "__dynamic_pr_debug", by_site, record_pr_debug, true },
	{ "__dynamic_dev_dbg", by_site, record_dev_dbg, true },
	{ "__dynamic_netdev_dbg", by_site, record_netdev_dbg,
	  IS_ENABLED(CONFIG_NET) },
	{ "__dynamic_ibdev_dbg", by_site, record_ibdev_dbg,
	  IS_ENABLED(CONFIG_INFINIBAND) },
	{ "print_hex_dump", by_level, record_hex_dump, true },
	{ "_dev_warn", by_format, record_dev_warn, true },
	{ "_dev_err", by_format, record_dev_err, true },
	{ "_dev_crit", by_format, record_dev_crit, true },
	{ "_dev_alert", by_format, record_dev_alert, true },
	{ "_dev_emerg", by_format, record_dev_emerg, true },
};

static struct diversion diversions[ARRAY_SIZE(routes)];
static struct kprobe *probes[ARRAY_SIZE(routes)];
static int nr_probes;

/*
 * A task may have been preempted between the trap and its return from here.
 * Waiting for it takes as long as any kernel thread runs without sleeping, which
 * must hold up neither the command nor rmmod.
 */
static void release(struct work_struct *work)
{
	synchronize_rcu_tasks();
	module_put(THIS_MODULE);
}

static DECLARE_WORK(release_work, release);

void dbf_probe_disarm(void)
{
	if (!is_armed)
		return;
	unregister_kprobes(probes, nr_probes);
	is_armed = false;
	/* One that has not started yet holds a reference of its own. */
	if (!queue_work(system_long_wq, &release_work))
		module_put(THIS_MODULE);
}

static int register_probes(void)
{
	int i, err;

	for (i = nr_probes = 0; i < ARRAY_SIZE(routes); i++) {
		if (!routes[i].exists)
			continue;
		/* A probe that has been registered is of no use again as it is. */
		diversions[i] = (struct diversion){
			.probe.symbol_name = routes[i].symbol,
			.probe.pre_handler = routes[i].handler,
			.probe.post_handler = after_step,
			.to = routes[i].to,
		};
		err = register_kprobe(&diversions[i].probe);
		if (err) {
			pr_err("cannot put a kprobe on %s(): error %d\n",
			       routes[i].symbol, err);
			return -EOPNOTSUPP;
		}
		probes[nr_probes++] = &diversions[i].probe;
	}
	return 0;
}

/* While armed, the module is pinned: without it, marked sites would print. */
int dbf_probe_arm(void)
{
	int err;

	if (!is_armed) {
		if (!try_module_get(THIS_MODULE))
			return -EBUSY;
		is_armed = true;
		err = register_probes();
		if (err)
			return err;
	}
	trial_arrived = false;
	__dynamic_pr_debug(&trial, pr_fmt("kprobes are disarmed\n"));
	return READ_ONCE(trial_arrived) ? 0 : -ENODEV;
}

void __exit dbf_probe_exit(void)
{
	flush_work(&release_work);
}
