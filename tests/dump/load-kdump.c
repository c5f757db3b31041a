// SPDX-License-Identifier: GPL-2.0
/* For a guest: what "kexec -s -p /image --initrd=/initramfs" does. */
#define _DEFAULT_SOURCE /* NOLINT: for syscall() */

#include <fcntl.h>
#include <linux/kexec.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(void)
{
	static const char arguments[] =
		"console=ttyS0 nr_cpus=1 irqpoll reset_devices panic=-1 cryptomgr.notests";

	if (syscall(SYS_kexec_file_load, open("/image", O_RDONLY),
		    open("/initramfs", O_RDONLY), sizeof(arguments), arguments,
		    (unsigned long)KEXEC_FILE_ON_CRASH)) {
		perror("kexec_file_load");
		return 1;
	}
	return 0;
}
