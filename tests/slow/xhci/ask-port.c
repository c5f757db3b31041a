// SPDX-License-Identifier: GPL-2.0
/* ask-port HUB COUNT: asks for the status of port 1, at which xhci logs a message. */
#include <err.h>
#include <fcntl.h>
#include <linux/usb/ch9.h>
#include <linux/usbdevice_fs.h>
#include <stdlib.h>
#include <sys/ioctl.h>

int main(int argc, char **argv)
{
	char status[4];
	struct usbdevfs_ctrltransfer request = {
		.bRequestType = USB_DIR_IN | USB_TYPE_CLASS | USB_RECIP_OTHER,
		.bRequest = USB_REQ_GET_STATUS,
		.wIndex = 1,
		.wLength = sizeof(status),
		.data = status,
	};
	int hub;

	if (argc != 3)
		errx(2, "usage: ask-port HUB COUNT");
	hub = open(argv[1], O_RDWR);
	for (long left = strtol(argv[2], NULL, 10); left > 0; left--)
		if (ioctl(hub, USBDEVFS_CONTROL, &request) < 0)
			err(1, "%s", argv[1]);
	return 0;
}
