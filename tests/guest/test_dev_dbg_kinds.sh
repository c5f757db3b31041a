#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# DBF_DEV_DBG with the calls of RDMA and DRM, and with none.
#
# kernels: 6.12
# slow kernels: 5.10 6.1 latest
# guest: --modules tests/guest/dev_dbg_kinds --stock drm
. "$(dirname "$0")/helpers.sh"

setup_file() { :; }

setup() {
	mark_kernel_log
}

teardown() {
	unload dbf_test_rdma dbf_test_drm dbf_test_silent
	echo 0 >/sys/module/drm/parameters/debug
}

messages() {
	dbf show "$1" | sed 's/^[^]]*\]: //'
}

test_ibdev_dbg_names_the_device() {
	load_module dbf_test_rdma
	assert_lines "$(messages dbf_test_rdma)" 'rdma0: queue pair 2' 'rdma0: no arguments' \
		'(NULL ib_device): nobody'
}

test_drm_dbg_is_recorded_whatever_its_category() {
	load_module dbf_test_drm
	assert_lines "$(messages dbf_test_drm)" 'card0: ring 1' 'card0: mode 640x480' \
		'[drm]: no device'
	assert_not_contains "$(dmesg)" card0
}

test_what_drm_debug_asks_for_is_still_printed() {
	echo 4 >/sys/module/drm/parameters/debug
	load_module dbf_test_drm
	assert_match "$(dmesg)" 'card0: \[drm:.*\] mode 640x480'
	assert_contains "$(messages dbf_test_drm)" 'ring 1'
}

test_list_gives_the_number_of_sites_live_and_saved() {
	load_module dbf_test_rdma
	assert_not_contains "$(dmesg)" 'no debug calls'
	assert_contains "$(dbf list dbf_test_rdma)" '(3 sites'
	dbf save saved.dbf
	assert_contains "$(dbf list --from saved.dbf --format json dbf_test_rdma)" '"sites":3'
}

test_module_without_sites_says_so_when_it_loads() {
	load_module dbf_test_silent
	kernel_log
	assert_eq "$messages" 'dbf_test_silent: built with DBF_DEV_DBG, but has no debug calls to record'
	assert_contains "$(dbf list dbf_test_silent)" '(0 sites'
}

run_tests
