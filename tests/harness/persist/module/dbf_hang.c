// SPDX-License-Identifier: GPL-2.0
/* Hangs every CPU with interrupts off, after one last entry. */
#include <linux/dbf.h>
#include <linux/io.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/smp.h>

static bool reset;
module_param(reset, bool, 0);
MODULE_PARM_DESC(reset, "Have scripts/guest press the reset button");

static bool at_shutdown;
module_param(at_shutdown, bool, 0);
MODULE_PARM_DESC(at_shutdown,
		 "Hang when the drivers are shut down, not at once");

struct command {
	u16 queue;
	u8 opcode;
};

static const struct dbf_field fields[] = { DBF_FIELD(struct command, queue),
					   DBF_FIELD_HEX(struct command,
							 opcode),
					   {} };

static void spin(void *unused)
{
	for (;;)
		cpu_relax();
}

static void ask_for_reset(void)
{
	const char *line = "\nguest-runner: reset\n";

#ifdef CONFIG_X86
	/* Newer kernels leave this serial port to a thread, which cannot run. */
	while (*line)
		outb(*line++, 0x3f8);
#else
	pr_emerg("%s", line);
#endif
}

static int hang(void)
{
	const struct command last = { .queue = 7, .opcode = 0x2a };
	const struct dbf_config config = { .buf_size = sizeof(last),
					   .fields = fields };
	debug_info_t *log = dbf_create("hang", &config);

	if (!log)
		return -ENOMEM;
	preempt_disable();
	smp_call_function(spin, NULL, false);
	local_irq_disable();
	debug_event(log, 0, &last, sizeof(last));
	pr_info("dbf_hang: last words\n");
	if (reset)
		ask_for_reset();
	spin(NULL);
	return 0;
}

static void hang_at_shutdown(struct platform_device *device)
{
	hang();
}

static struct platform_driver driver = {
	.driver.name = KBUILD_MODNAME,
	.shutdown = hang_at_shutdown,
};

static int __init hang_init(void)
{
	if (!at_shutdown)
		return hang();
	return platform_driver_register(&driver) ?:
		       PTR_ERR_OR_ZERO(platform_device_register_simple(
			       KBUILD_MODNAME, -1, NULL, 0));
}
module_init(hang_init);

MODULE_DESCRIPTION("A hang that runs no notifier");
MODULE_LICENSE("GPL");
