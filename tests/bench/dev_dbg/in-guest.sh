#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Prints lines of a name and its instructions. dbf is loaded without its mirror.
set -eu

# run PREFIX
run() {
	echo 1 >/sys/module/cost_dev_dbg/parameters/run
	sed "s/^/$1/" /sys/module/cost_dev_dbg/parameters/run
}

echo 7 >/proc/sys/kernel/printk
insmod /modules/cost_dev_dbg.ko dyndbg=+p
run ''
echo - >/sys/kernel/debug/s390dbf/cost_dev_dbg/level
run off.

rmmod cost_dev_dbg dbf
insmod /modules/dbf.ko
insmod /modules/cost_dev_dbg.ko dyndbg=+p
run mirrored.
