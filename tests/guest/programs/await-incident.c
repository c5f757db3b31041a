// SPDX-License-Identifier: GPL-2.0
/*
 * await-incident poll|uevent: prints "ready", waits until it is told of an incident
 * in that way, and prints what it was told.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/netlink.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static char text[2048];

static void say_ready(void)
{
	puts("ready");
	fflush(stdout);
}

static void await_poll(void)
{
	struct pollfd file = {
		.fd = open("/sys/module/dbf/parameters/incidents", O_RDONLY),
		.events = POLLPRI,
	};
	ssize_t size;

	if (read(file.fd, text, sizeof(text)) < 0)
		err(1, "incidents");
	say_ready();
	poll(&file, 1, -1);
	size = pread(file.fd, text, sizeof(text), 0);
	if (size < 0)
		err(1, "incidents");
	printf("%.*s", (int)size, text);
}

static void await_uevent(void)
{
	struct sockaddr_nl kernel = { .nl_family = AF_NETLINK, .nl_groups = 1 };
	int fd = socket(AF_NETLINK, SOCK_DGRAM, NETLINK_KOBJECT_UEVENT);
	ssize_t size;

	if (fd < 0 || bind(fd, (struct sockaddr *)&kernel, sizeof(kernel)))
		err(1, "uevents");
	say_ready();
	do {
		size = recv(fd, text, sizeof(text) - 1, 0);
	} while (size > 0 && strcmp(text, "change@/module/dbf") != 0);
	for (char *line = text; line < text + size; line += strlen(line) + 1)
		puts(line);
}

int main(int argc, char **argv)
{
	if (argc == 2 && !strcmp(argv[1], "poll"))
		await_poll();
	else if (argc == 2 && !strcmp(argv[1], "uevent"))
		await_uevent();
	else
		errx(2, "usage: await-incident poll|uevent");
	return 0;
}
