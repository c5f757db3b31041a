#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A kernel whose debugfs is switched off.
# guest: --append debugfs=off
. "$(dirname "$0")/helpers.sh"

teardown() {
	:
}

test_logs_work_without_files() {
	assert_not grep -q debugfs /proc/filesystems
	new_log a 1 2 4 format
	new_log b=a 1 1 4
	expect 'a~2 3 1 1 4' info b
	expect 1 exception a 1 int 7
	drive dump a format 100 forward
	assert_lines "$(cat /proc/dbf_test)" 8 value=7
	expect 0 unview a format
	drive reset
}

test_module_reloads_and_has_its_sysctls() {
	unload dbf_test dbf
	load_dbf root=elsewhere linger=1
	load_module dbf_test
	new_log a 1 1 4
	echo 0 >/proc/sys/elsewhere/debug_active
	expect 0 event a 1 int 7
	unload dbf_test dbf
}

run_tests
