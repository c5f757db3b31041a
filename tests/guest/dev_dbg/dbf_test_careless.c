// SPDX-License-Identifier: GPL-2.0
/*
 * A synthetic driver whose debug messages hold secrets, pointers and names that
 * change. A write to its parameter "say" runs the calls of that name.
 */
#include <linux/delay.h>
#include <linux/device.h>
#include <linux/module.h>

#define NR_PLUGS 5000

static struct device *device;
static DECLARE_COMPLETION(has_exited);

/* A wrapper, as many drivers have. */
static noinline __printf(2, 3) void wrap(bool of_key, const char *fmt, ...)
{
	struct va_format message = { .fmt = fmt };
	va_list args;

	va_start(args, fmt);
	message.va = &args;
	if (of_key)
		dev_dbg(device, "key store: %pV", &message);
	else
		dev_dbg(device, "%pV", &message);
	va_end(args);
}

/* "ZWTQNKHE" is made here and wiped, so that only dbf can keep it. */
static void speak_of_secrets(void)
{
	char format[] = "changing secret %s %*phN\n", label[] = "port0";
	struct {
		char name[2];
		char secret[9];
	} peer = { "a" };
	char *secret = peer.secret;
	int i, first = 'Z';

	OPTIMIZER_HIDE_VAR(first);
	for (i = 0; i < 8; i++)
		secret[i] = first - 3 * i;
	dev_dbg(device, "bytes %*phN, %2phC, %*pE, %ph\n", 8, secret, secret, 8,
		secret, secret);
	dev_dbg(device, "%s: Key %d is %s, or %.7s\n", __func__, 1, secret,
		secret);
	pr_debug("passphrase %s %s\n", secret, "constant");
	pr_debug("%d%d%d%d%d%d token %s\n", 1, 2, 3, 4, 5, 6, secret);
	wrap(false, "psk=%s %*phN\n", secret, 8, secret);
	wrap(true, "%s\n", secret);
	wrap(false, format, secret, 8, secret);
	print_hex_dump_debug("dump ", DUMP_PREFIX_NONE, 16, 1, secret, 8, true);
	dev_dbg(device, "local_key=%llu\n", 42ULL);
	pr_debug("sndr=%llu, rcvr=%llu\n", 42ULL, 43ULL);
	pr_debug("PassKey: %u\n", 123456);
	pr_debug("key is set to %x-%x-%x-%x\n", 1, 2, 3, 4);
	dev_dbg(device, "%s has key %#x and %pM\n", "slot", 7, label);
	dev_dbg(device, "peer %s on %s\n", peer.name, label);
	memzero_explicit(&peer, sizeof(peer));
}

static void speak_of_a_pointer(void)
{
	char format[] = "pointer %p\n";
	u8 address[] = { 192, 0, 2, 1 };

	pr_info("printk has %p\n", device);
	pr_debug("raw %px\n", device);
	pr_debug("pointer %p\n", device);
	pr_debug("pointer %pK\n", device);
	pr_debug("pointer %p at %pI4\n", device, address);
	wrap(false, "pointer %p\n", device);
	wrap(false, format, device);
	print_hex_dump_debug("pointer ", DUMP_PREFIX_ADDRESS, 16, 1, device, 1,
			     false);
}

static noinline void speak_as(const char *name)
{
	static struct device mock;

	mock.init_name = name;
	dev_dbg(&mock, "key %d, %d, %d\n", 1, 2, 3);
}

/* Names at one address, which share their first words or are each other's start. */
static void speak_under_changing_names(void)
{
	static const char *const names[] = {
		"0000:00:03.0",
		"0000:00:03.1",
		"0000:00:03.10",
		"0000:00:",
		"0000:00",
		"",
		"a-name-that-is-too-long-to-be-stored-once",
		"0000:00:03.0",
	};
	static char name[64];
	int i;

	for (i = 0; i < ARRAY_SIZE(names); i++) {
		strscpy(name, names[i], sizeof(name));
		speak_as(name);
	}
}

static void plug_devices(void)
{
	static unsigned int plugs;
	char name[32];

	do {
		snprintf(name, sizeof(name), "plug%u", ++plugs);
		speak_as(name);
		cond_resched();
	} while (plugs % NR_PLUGS);
}

/* Runs between a call's test of the level and the call itself. */
static int outlast_exit(void)
{
	pr_info("waiting for rmmod\n");
	wait_for_completion(&has_exited);
	msleep(1000);
	return 1;
}

static int say(const char *what, const struct kernel_param *param)
{
	int calls = 0;

	if (sysfs_streq(what, "secrets"))
		speak_of_secrets();
	else if (sysfs_streq(what, "pointer"))
		speak_of_a_pointer();
	else if (sysfs_streq(what, "names"))
		speak_under_changing_names();
	else if (sysfs_streq(what, "plugs"))
		plug_devices();
	else if (sysfs_streq(what, "late"))
		pr_debug("late %d\n", outlast_exit());
	else if (sysfs_streq(what, "warning"))
		dev_warn(device, "warning %d\n", ++calls);
	else if (sysfs_streq(what, "error"))
		dev_err_ratelimited(device, "error %*ph\n", 2, "AB");
	else if (sysfs_streq(what, "notice"))
		dev_notice(device, "notice\n");
	else
		return -EINVAL;
	return 0;
}

static const struct kernel_param_ops say_ops = { .set = say };
module_param_cb(say, &say_ops, NULL, 0200);

static int __init careless_init(void)
{
	device = root_device_register("vault0");
	return PTR_ERR_OR_ZERO(device);
}

static void __exit careless_exit(void)
{
	root_device_unregister(device);
	complete(&has_exited);
}

module_init(careless_init);
module_exit(careless_exit);

MODULE_DESCRIPTION("Synthetic driver that gives too much away");
MODULE_LICENSE("GPL");
