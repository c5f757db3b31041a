# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Run the KUnit suites of every module but dbf's own, and print them as one TAP stream.

for module in /modules/*.ko; do
	name=$(basename "$module" .ko)
	case $name in dbf | dbf_record) continue ;; esac
	guest-scope "$name"
	insmod "$module" && cat /sys/kernel/debug/kunit/*/results && rmmod "$name" ||
		echo "not ok 1 $name loads, has a suite and unloads"
done | awk -f /ktap.awk
