// SPDX-License-Identifier: GPL-2.0
/* For a guest: kexec -s -p /image --initrd=/initramfs --append=ARGUMENT */
#define _DEFAULT_SOURCE /* NOLINT: for syscall() */

#include <fcntl.h>
#include <linux/kexec.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	if (argc != 2)
		return 2;
	if (syscall(SYS_kexec_file_load, open("/image", O_RDONLY),
		    open("/initramfs", O_RDONLY), strlen(argv[1]) + 1, argv[1],
		    (unsigned long)KEXEC_FILE_ON_CRASH)) {
		perror("kexec_file_load");
		return 1;
	}
	return 0;
}
