#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Prints lines of "who.what instructions"; with $GROWTH, how cost grows too.
set -eu
debugfs=/sys/kernel/debug

# run WHO MODULE
run() {
	echo 1 >"/sys/module/$2/parameters/run"
	sed "s/^/$1./" "/sys/module/$2/parameters/run"
}

# measure WHO MODULE DIRECTORY
measure() {
	insmod "/modules/$2.ko"
	run "$1" "$2"
	echo "$1.read_hex_ascii $(read_cost "$3/cost_raw/hex_ascii")"
	echo "$1.read_sprintf $(read_cost "$3/cost_messages/sprintf")"
}

insmod /modules/cost_printk.ko
rmmod dbf
run plain cost_printk
# shellcheck disable=SC2086  # one word a parameter
insmod /modules/dbf.ko ${DBF_PARAMS:-}
run mirrored cost_printk

views=$debugfs/$(sed -n 's/^root //p' $debugfs/dbf/.status)
measure dbf cost_dbf "$views"

# Readers that have begun, and then do nothing.
exec 3<"$views/cost_messages/sprintf" 4<$debugfs/dbf/cost_messages/records
dd bs=100 count=1 <&3 >/dev/null 2>&1
dd bs=100 count=1 <&4 >/dev/null 2>&1
run paused cost_dbf
exec 3<&- 4<&-

echo 0 >/sys/module/dbf/parameters/fast_clock
sleep 0.1
run slow_clock cost_dbf
echo 1 >/sys/module/dbf/parameters/fast_clock

if [ -e /modules/cost_native.ko ]; then
	measure native cost_native $debugfs/s390dbf
fi

insmod /modules/cost_ftrace.ko
echo 1 >/sys/kernel/tracing/events/cost/enable
run ftrace cost_ftrace

if [ -n "${GROWTH:-}" ]; then
	insmod /modules/cost_growth.ko
	run growth cost_growth
fi
