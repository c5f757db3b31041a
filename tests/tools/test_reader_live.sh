#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The live source, on copies of debugfs; tests/guest has the real one.
. "$(dirname "$0")/reader.sh"

setup() {
	[ "$(printf '\1\0' | od -An -td2 | tr -d ' ')" = 1 ] ||
		skip 'the records in the fixture are little-endian'
	cp -R "$FIXTURES/debugfs" debugfs
	DBF_DEBUGFS=$PWD/debugfs
	version=$(sed -n 's/^#define DBF_FORMAT_VERSION //p' "$TOP/include/uapi/dbf_format.h")
	sed -i "s/^version .*/version $version/" debugfs/dbf/.status
}

# Plain files show what is written to them, but never act on it.
pretend_native() {
	rm -r debugfs/dbf
}

test_records_give_nanoseconds_callers_and_gaps() {
	run "$DBF" show --format json
	assert_status 0
	assert_output <"$FIXTURES/entries.jsonl"
	for path in debugfs debugfs/dbf debugfs/s390dbf; do
		json $path
		assert_output <"$FIXTURES/entries.jsonl"
	done
}

test_module_of_another_version_is_read_by_its_views() {
	copy_tree tree
	for other in $((version - 1)) $((version + 1)); do
		sed -i "s/^version .*/version $other/" debugfs/dbf/.status
		"$DBF" show --format json --from tree net ring >expected
		run "$DBF" show --format json net ring gone
		assert_error 0 "dbf.ko has format version $other, and this dbf $version: reading the views"
		assert_output <expected
	done
}

test_stats_give_geometry_and_counters() {
	run "$DBF" list --format json
	"$DBF" list --format json --from "$SAVED" | assert_output
	assert_match "$("$DBF" list)" '^gone \(closed\) +3 +1 +1 +16 +1 +0 '
	run "$DBF" status --format json
	assert_jq '[.kind, .arch, .active, .stop_reason, .logs] | @csv' '"live","x86_64",true,,4'
}

test_custom_view_is_read_as_text() {
	assert_shows 'value=-992820283' debugfs --view value --level 0
	rm debugfs/s390dbf/io/value
	json debugfs --view value
	assert_error 1 'only its driver can print'
}

test_order_of_an_area_beats_time_and_a_step_is_reported() {
	# Byte 5 of the time of "number 4", the record after a gap and an entry.
	first=$(od -An -tu4 -j 56 -N 4 debugfs/dbf/ring/records)
	poke debugfs/dbf/ring/records $((56 + first + 24 + 5)) 0
	assert_shows 'lost 2|number 3|number 4|number 5|number 6' debugfs ring
	assert_error 0 'ring: the clock stepped back by'
}

test_small_inversion_is_no_clock_step() {
	first=$(od -An -tu4 -j 56 -N 4 debugfs/dbf/ring/records)
	poke debugfs/dbf/ring/records $((56 + first + 24 + 2)) 0
	assert_shows 'lost 2|number 3|number 4|number 5|number 6' debugfs ring
	assert_eq "$(jq -s '.[2].time < .[1].time' "$OUT")" true inverted
	assert_eq "$err" ''
}

test_damaged_copy_of_the_records_is_read_as_far_as_it_goes() {
	truncate -s 220 debugfs/dbf/ring/records
	poke debugfs/dbf/io/records 0 1
	json debugfs ring io
	assert_status 3
	assert_jq '.text // .lost' '2|number 3'
	assert_contains "$err" 'ring/records: the records are truncated'
	assert_contains "$err" 'io/records: the records are garbled'
}

test_native_logs_are_shown_beside_those_of_the_module() {
	mv debugfs/s390dbf debugfs/mine
	sed -i 's/^root .*/root mine/' debugfs/dbf/.status
	mkdir -p debugfs/s390dbf/cio
	entry 1 native >debugfs/s390dbf/cio/sprintf
	assert_shows 'native|number 9' debugfs cio gone
}

test_missing_module_names_the_way_out() {
	rm -r debugfs/*
	run "$DBF" list
	assert_error 1 'modprobe dbf'
}

test_level_is_written_and_read_back() {
	run "$DBF" level '[in]*' 5
	assert_eq "$(paste -sd , "$OUT")" 'io 5,net 5'
	"$DBF" level net off
	assert_eq "$(cat debugfs/s390dbf/*/level | paste -sd ,)" 5,-,3
	run "$DBF" level gone 1
	assert_error 1 'closed by its driver'
}

test_setting_that_did_not_take_is_a_failure() {
	run "$DBF" pages net 8
	assert_error 1 'the kernel did not take 8, and has 8 keep'
	run "$DBF" flush net 1
	assert_error 1 'did not take the flush: area 1'
	run "$DBF" flush net 2
	assert_error 1 'no area 2 (it has areas 0 to 1)'
}

test_native_resize_has_no_keep_and_discards_by_a_flush() {
	pretend_native
	"$DBF" pages net 8
	assert_eq "$(cat debugfs/s390dbf/net/pages debugfs/s390dbf/net/flush)" 8
	"$DBF" pages net 4 --discard
	assert_eq "$(cat debugfs/s390dbf/net/flush)" -
}

test_native_flush_of_two_digits_is_refused() {
	pretend_native
	run "$DBF" flush net 10
	assert_error 1 'reads one digit'
	assert_eq "$(cat debugfs/s390dbf/net/flush)" ''
	"$DBF" flush net 9
	assert_eq "$(cat debugfs/s390dbf/net/flush)" 9
}

test_copy_of_a_tree_is_never_changed() {
	copy_tree tree
	run "$DBF" level --from tree net 1
	assert_error 2 'only a running system'
	assert_same tree "$TREE"
}

test_follower_waits_for_a_log_and_reads_a_closed_one_once() {
	mv debugfs/dbf/ring .
	follow gone ring
	await 'number 9'
	mv ring debugfs/dbf
	await 'number 6'
	stop_following
	assert_jq '.text // .lost' 'number 9|2|number 3|number 4|number 5|number 6'
}

run_tests
