#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A machine that has too little memory left for what is asked of dbf.
# guest: --memory 384
# kernels: stock
. "$(dirname "$0")/helpers.sh"

# Fills RAM with a file, which cannot be reclaimed, until a tenth is left. A log
# of $fifth pages is then within dbf's limit, but beyond what there is.
setup() {
	mkdir ballast
	mount -t ramfs none ballast
	field /proc/meminfo MemTotal:
	total=${value% kB}
	field /proc/meminfo MemAvailable:
	dd if=/dev/zero of=ballast/file bs=1M \
		count=$(((${value% kB} - total / 10) / 1024))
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

run_tests
