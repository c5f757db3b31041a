// SPDX-License-Identifier: GPL-2.0
/* Run a command as systemd does under CapabilityBoundingSet=CAP_SYSLOG. */
#include <linux/capability.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	if (argc < 2)
		return 2;
	for (int cap = 0; prctl(PR_CAPBSET_READ, cap) >= 0; cap++) {
		if (cap != CAP_SYSLOG && prctl(PR_CAPBSET_DROP, cap)) {
			perror("cannot drop a capability");
			return 1;
		}
	}
	execvp(argv[1], argv + 1);
	perror(argv[1]);
	return 1;
}
