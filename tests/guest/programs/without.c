// SPDX-License-Identifier: GPL-2.0
/* without root|syslog COMMAND...: runs COMMAND as nobody, or without CAP_SYSLOG. */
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
	} else {
		errx(2, "usage: without root|syslog COMMAND...");
	}
	execvp(argv[2], argv + 2);
	err(127, "%s", argv[2]);
}
