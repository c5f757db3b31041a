#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# An I/O error on a USB stick, 100,000 healthy messages, an rmmod and a crash.
set -eu

insmod /modules/xhci-hcd.ko
insmod /modules/xhci-pci.ko
until [ -e /dev/sda ]; do sleep 0.1; done
# Whatever the probe has complained of is an incident of its own.
sleep 11

if dd if=/dev/sda of=/dev/null iflag=direct bs=512 skip=4240 count=1; then exit 1; fi
dbf show --format json xhci_hcd >/at-once
ask-port /dev/bus/usb/001/001 100000
rmmod xhci_pci xhci_hcd
dbf show --format json xhci_hcd >/at-last
dbf list --format json xhci_hcd >/list
guest-save /at-once /at-last /list
echo c >/proc/sysrq-trigger
