#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# For a guest: boot N saves what the last has left, logs, and ends in the way that
# word N of $ENDS names. A boot beyond the last word runs $FINALLY instead.
set -eu
last=$((GUEST_BOOT - 1))

drive() {
	echo "$*" >/proc/dbf_test
}

# Each boot is earlier by the clock than the one before.
date -s "@$((1700000000 - GUEST_BOOT * 86400))" >/dev/null
insmod /modules/dbf_test.ko
drive register "log=boot$GUEST_BOOT" 40 2 16 sprintf
drive burst log sprintf 1 4000
drive exception log 1 sprintf 4001
drive register raw 1 1 8 hex_ascii
drive burst raw text 1 1000
drive register large 1000 1 16 sprintf
drive burst large sprintf 1 10

mkdir "$GUEST_BOOT"
dbf show --format json "boot$GUEST_BOOT" raw >"$GUEST_BOOT/before"
dmesg | grep 'dbf: ' >"$GUEST_BOOT/dmesg"
guest-save "$GUEST_BOOT"

mkdir -p "$last" /crashes
if [ "$last" = 0 ]; then
	dbf show --previous 2>0/error || :
else
	dbf show --previous --format json "boot$last" raw >"$last/after"
	dbf status --previous >"$last/status"
	dbf collect --store /crashes >/dev/null
	mv /crashes "$last"
	cat /sys/kernel/debug/dbf/.previous >"$last/half"
fi
guest-save "$last"

case $(echo "$ENDS " | cut -d ' ' -f "$GUEST_BOOT") in
hang) insmod /modules/dbf_hang.ko reset=1 ;;
watchdog)
	# Closed without the magic character, it keeps running.
	echo >/dev/watchdog
	insmod /modules/dbf_hang.ko
	;;
shutdown)
	insmod /modules/dbf_hang.ko reset=1 at_shutdown=1
	reboot -f
	;;
panic) drive panic ;;
oops)
	drive oops null
	reboot -f
	;;
reboot) reboot -f ;;
'') eval "${FINALLY:-}" ;;
esac
