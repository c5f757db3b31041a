#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Prints lines of a name and its instructions.
set -eu

# run PREFIX
run() {
	echo 1 >/sys/module/cost_record/parameters/run
	sed "s/^/$1/" /sys/module/cost_record/parameters/run
}

sites() {
	echo "module cost_record $1" >/proc/dynamic_debug/control
}

mkdir -p /run
echo 7 >/proc/sys/kernel/printk
insmod /modules/cost_record.ko
sites '=p'
run printk.

sites '=_'
insmod /modules/dbf_record.ko
dbf record cost_record >/dev/null
dmesg -c >/dev/null
run recorded.
if dmesg -r | grep '^<7>' >&2; then exit 1; fi
dbf show --tail 1 cost_record | grep -q '\[cost_record\]: '
dbf level cost_record off >/dev/null
run off.

sites '=p'
run probed.
