// SPDX-License-Identifier: GPL-2.0
/* A driver with a device for each CPU, which its hotplug callbacks add and remove. */
#include <linux/cpu.h>
#include <linux/dbf.h>
#include <linux/module.h>
#include <linux/platform_device.h>

static bool early;
module_param(early, bool, 0);
MODULE_PARM_DESC(early, "Do so from another CPU, while that one is offline");

static DEFINE_PER_CPU(struct platform_device *, devices);
static int state;

static int probe(struct platform_device *pdev)
{
	return devm_dbf_create(&pdev->dev, "log", NULL) ? 0 : -ENOMEM;
}

static struct platform_driver driver = {
	.probe = probe,
	.driver.name = "core",
};

static int add_device(unsigned int cpu)
{
	per_cpu(devices, cpu) =
		platform_device_register_simple("core", cpu, NULL, 0);
	return PTR_ERR_OR_ZERO(per_cpu(devices, cpu));
}

static int remove_device(unsigned int cpu)
{
	platform_device_unregister(per_cpu(devices, cpu));
	return 0;
}

static int __init per_cpu_init(void)
{
	int cpu, err = platform_driver_register(&driver);

	if (err)
		return err;
	/* Linux 5.10 would make no calls for the early state. */
	state = cpuhp_setup_state_nocalls(
		early ? CPUHP_BP_PREPARE_DYN : CPUHP_AP_ONLINE_DYN,
		KBUILD_MODNAME, add_device, remove_device);
	if (state < 0) {
		platform_driver_unregister(&driver);
		return state;
	}
	for_each_online_cpu(cpu)
		add_device(cpu);
	return 0;
}
module_init(per_cpu_init);

static void __exit per_cpu_exit(void)
{
	cpuhp_remove_state(state);
	platform_driver_unregister(&driver);
}
module_exit(per_cpu_exit);

MODULE_DESCRIPTION("Ends logs in CPU hotplug callbacks");
MODULE_LICENSE("GPL");
