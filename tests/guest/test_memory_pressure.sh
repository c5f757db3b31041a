#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A machine that has too little memory left for what is asked of dbf.
# kernels: stock
. "$(dirname "$0")/helpers.sh"

# Fills RAM with a file, which cannot be reclaimed, until a tenth is left. A log
# of $fifth pages is then within dbf's limit, but beyond what there is.
setup() {
	mkdir ballast
	mount -t ramfs none ballast
	field /proc/meminfo MemTotal:
	total=${value% kB}
	# Neither ramfs nor dbf can have CMA's pages.
	usable=$(awk '$1 == "MemAvailable:" { kib += $2 } $1 == "CmaFree:" { kib -= $2 }
		END { print kib }' /proc/meminfo)
	dd if=/dev/zero of=ballast/file bs=1M count=$(((usable - total / 10) / 1024))
	fifth=$((total / 5 / (PAGE_SIZE / 1024)))
}

teardown() {
	umount ballast
	restore_defaults
}

test_too_little_memory_is_an_error_and_wakes_no_oom_killer() {
	new_log a 1 1 16 sprintf
	say a 1
	mark_kernel_log
	assert_refused "$VIEWS/a/pages" "$fifth" 'Cannot allocate memory'
	expect NULL register b "$fifth" 1 16
	assert_no_match "$(dmesg)" 'oom-killer|allocation failure'
	say a 2
	assert_value "$VIEWS/a/pages" 1
	assert_numbers a 0:1-2

	rm ballast/file
	echo "$fifth" >"$VIEWS/a/pages"
	assert_value "$VIEWS/a/pages" "$fifth"
}

# assert_runs_dry COMMAND: given 1, 2 and so on, it fails in the end, and leaves
# enough for others.
assert_runs_dry() {
	local count=0

	mark_kernel_log
	while "$1" $((count += 1)); do :; done
	assert_ge "$count" 5 "the number of steps"
	dd if=/dev/zero of=ballast/more bs=1M count=2
	assert_no_match "$(dmesg)" 'oom-killer|allocation failure'
}

grow_another_log() {
	drive register "log$1" 0 1 16
	[ "$reply" = ok ] && echo $((fifth / 100)) >"$VIEWS/log$1/pages"
}

register_another_log() {
	drive register "log$1" 1 4 16
	[ "$reply" = ok ]
}

test_logs_that_keep_growing_leave_a_reserve() {
	assert_runs_dry grow_another_log
}

test_ever_more_small_logs_leave_a_reserve() {
	assert_runs_dry register_another_log
}

run_tests
