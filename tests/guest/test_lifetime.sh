#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Loading, unloading and great numbers of logs leave nothing behind.
# guest: --memory 1024
# timeout: 3600
# slow: each test takes a census of all RAM
WATCH_LEAKS=1
. "$(dirname "$0")/helpers.sh"
. "$(dirname "$0")/memory.sh"
. "$(dirname "$0")/sizes.sh"

# What the rest of the kernel may take or give back meanwhile.
NOISE_PAGES=150

setup_file() {
	load_module dbf_test_memory
}

setup() {
	reload_dbf
}

teardown() {
	:
}

# assert_no_page_lost COMMAND...: the first run fills the kernel's own caches.
assert_no_page_lost() {
	"$@" 2
	census
	local held="$held_pages" own="$dbf_pages"

	"$@" "$CYCLES"
	assert_dbf_pages "$own"
	assert_le $((held_pages - held)) "$NOISE_PAGES" "the growth in pages"
}

# cycle LOADER MODULE COUNT
cycle() {
	local left="$3"

	while [ $((left -= 1)) -ge 0 ]; do
		"$1"
		rmmod "$2"
	done
}

load_client() {
	load_module dbf_test_client
}

test_pages_are_wiped_when_they_are_freed() {
	census
	assert_eq "$anchors" 1 "the number of aligned anchors"
	empty=$dbf_pages
	new_log a 10 4 16
	census
	assert_ge "$dbf_pages" $((empty + 40)) "the number of dbf's pages in RAM"
	full=$dbf_pages
	echo '5 keep' >"$VIEWS/a/pages"
	assert_dbf_pages $((full - 20))
	drive unregister a
	assert_dbf_pages "$empty"
}

test_unloading_frees_lingering_logs_and_the_mark_log() {
	reload_dbf linger=2 'logs=*:6'
	new_log a 1 1 16 sprintf
	say a 1
	echo mark >"$EXTRAS/.mark"
	unload dbf_test dbf
	assert_dbf_pages 0
	for directory in "$VIEWS" "$SYSCTL" "$EXTRAS"; do
		assert_not [ -e "$directory" ]
	done
}

test_unloading_frees_a_log_that_its_driver_forgot() {
	new_log a 1 1 16 sprintf
	drive abandon a
	mark_kernel_log
	unload dbf_test dbf
	kernel_log
	assert_contains "$messages" 'never unregistered'
	assert_dbf_pages 0
}

test_module_stays_while_one_of_its_files_is_open() {
	for file in "$VIEWS/a/sprintf" "$VIEWS/a/level" "$EXTRAS/a/records" \
		"$EXTRAS/a/stats" "$EXTRAS/.status"; do
		new_log a 1 1 16 sprintf
		exec 3<"$file"
		rmmod dbf_test
		assert_not rmmod dbf
		exec 3<&-
		load_module dbf_test
	done
	unload dbf_test dbf
	assert_dbf_pages 0
}

test_open_sysctl_is_harmless_after_unloading() {
	exec 3<"$SYSCTL/debug_active"
	unload dbf_test dbf
	assert_unreadable 'No such file' <&3
}

test_reloading_dbf_leaks_no_page() {
	unload dbf_test dbf
	assert_no_page_lost cycle load_dbf dbf
}

test_reloading_a_client_leaks_no_page_and_stores_its_text_once() {
	cycle load_client dbf_test_client 1
	field "$EXTRAS/.status" dictionary_bytes
	before=$value
	census
	held=$held_pages
	cycle load_client dbf_test_client "$CYCLES"
	census
	assert_le $((held_pages - held)) "$NOISE_PAGES" "the growth in pages"
	# At a new address, each of its two calls that log is a new caller.
	field "$EXTRAS/.status" dictionary_bytes
	assert_le $((value - before)) $((CYCLES * 2 * 16)) "the dictionary's growth"
}

test_many_logs_work_and_leak_no_page() {
	drive crowd 1
	drive disperse
	census
	before=$dbf_pages
	drive crowd "$LOGS"
	assert_eq "$(find "$VIEWS" -maxdepth 1 -name 'crowd*' | wc -l)" "$LOGS"
	assert_view crowd00000/sprintf '00 1 - member 0'
	assert_view "$(printf crowd%05d $((LOGS - 1)))/sprintf" \
		"00 1 - member $((LOGS - 1))"
	drive disperse
	assert_files "$VIEWS"
	assert_dbf_pages "$before"
}

test_all_of_the_above_leaked_no_object() {
	unload dbf_test dbf
	assert_kmemleak_finds_nothing
}

run_tests
