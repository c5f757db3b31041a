#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# For an s390x guest: let the kernel's own drivers fill the built-in s390dbf,
# save what debugfs and dmesg show, and panic. $FIRST is run at the start.

set -eu
[ ! -e /modules/native_client.ko ] || insmod /modules/native_client.ko
eval "${FIRST:-}"
cd /sys/kernel/debug/s390dbf

echo 1 >cio_trace/pages
echo 2 >cio_msg/pages
echo 0 >pci_error/pages
for level in */level; do echo 6 >"$level"; done
echo - >pci_error/level
# This has the channel paths verified, often enough to wrap both areas.
for _ in $(seq 60); do
	for path in /sys/devices/css0/chp0.*/status; do echo on >"$path"; done
done
echo 1 >/proc/cio_settle
# An open view has a copy of its log, which must not show.
exec 4<cio_msg/sprintf
echo 0 >/proc/sys/s390dbf/debug_active

for file in */level */pages */hex_ascii */sprintf; do
	mkdir -p "/tmp/saved/views/${file%/*}"
	cat "$file" >"/tmp/saved/views/$file"
done
cd /tmp/saved
uname -r >release
dmesg >./dmesg
cat /proc/kallsyms >kallsyms
guest-save views release dmesg kallsyms
echo c >/proc/sysrq-trigger
