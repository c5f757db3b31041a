// SPDX-License-Identifier: GPL-2.0
/* without root|syslog|rawio COMMAND...: runs it as nobody, or without that capability. */
#include <err.h>
#include <grp.h>
#include <linux/capability.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#define NOBODY 65534

int main(int argc, char **argv)
{
	if (argc > 2 && !strcmp(argv[1], "root")) {
		if (setgroups(0, NULL) || setgid(NOBODY) || setuid(NOBODY))
			err(125, "cannot become nobody");
	} else if (argc > 2 && !strcmp(argv[1], "syslog")) {
		if (prctl(PR_CAPBSET_DROP, CAP_SYSLOG, 0, 0, 0))
			err(125, "cannot drop CAP_SYSLOG");
	} else if (argc > 2 && !strcmp(argv[1], "rawio")) {
		if (prctl(PR_CAPBSET_DROP, CAP_SYS_RAWIO, 0, 0, 0))
			err(125, "cannot drop CAP_SYS_RAWIO");
	} else {
		errx(2, "usage: without root|syslog|rawio COMMAND...");
	}
	execvp(argv[2], argv + 2);
	err(127, "%s", argv[2]);
}
