#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The forms in which logs reach support: each case gives what its "expected" says.
. "$(dirname "$0")/reader.sh"

PUMP='valve "v2" opened/pressure rising|50554d5000000007|stalled, rc=-110'

# run_case NAME [OPTION]: its command, perhaps with one option more.
run_case() {
	run env DBF="$DBF" sh -c "cd \"\$0\" && $(cat "$CASES/customer-files/$1/cmd") ${2:-}" \
		"$CASES/customer-files/$1"
}

# case_shows NAME ENTRIES: without a word on standard error.
case_shows() {
	run_case "$1" --format=json
	assert_status 0
	assert_eq "$err" ''
	assert_jq '.text // .data | gsub("\n"; "/")' "$2"
}

case_gives_the_dump() {
	run_case "$1" --format=json
	assert_status 0
	assert_eq "$(jq -s 'map(select(.time and .log)) | length' "$OUT")" 22 entries
}

case_gives_the_timeline() {
	run_case "$1"
	assert_status 0
	assert_match "$(grep '^x ' "$OUT")" '^x +[a-z]+ +4 +3 +- +[-+.0-9]+ +[-+]0\.00 '
	assert_match "$(grep '^ref -> ' "$OUT")" '^ref -> x +4 +100\.00 '
	assert_contains "$out" 'no id is missing'
}

test_every_case_has_a_test() {
	for case in "$CASES"/customer-files/*/; do
		assert grep -qE "case[a-z_]* $(basename "$case")( |;|\$)" "$TOP/tests/tools/test_customer_files.sh"
	done
}

test_linked_view_in_an_archive_is_named() {
	run_case archive-linked-view
	assert_status 0
	assert_contains "$err" 'pump_trace/hex_ascii: skipped, a symbolic link'
	assert_contains "$err" 'hex_ascii.tailed (--from takes'
	assert_contains "$out" 'valve opened'
}

test_dump_packed_with_bzip2() { case_gives_the_dump bzip2-dump; }
test_dump_in_an_archive() { case_gives_the_dump dump-in-archive; }
test_lime_image() { case_gives_the_dump known-memory-header; }
test_ram_dump_in_two_files() { case_gives_the_dump split-ramdump; }

test_compressed_view() { case_shows compressed-view '72756e31|72756e32|valve opened'; }
test_two_sources() { case_shows from-twice '72756e31|72756e32|valve opened'; }
test_console_with_each_line_twice() { case_shows console-doubled "$PUMP"; }
test_pstore_directory() { case_shows pstore-directory "$PUMP"; }
test_pstore_parts_joined_with_cat() { case_shows pstore-parts "$PUMP"; }

test_console_through_rsyslog() {
	case_shows console-escaped-cr \
		'duty set to 40 percent for zone 2|tachometer silent/retrying in 5 s|giving up'
}

test_console_as_json_is_refused_with_the_way_out() {
	run_case console-json
	assert_error 1 JSON
	assert_contains "$err" 'jq -r .message'
	assert_eq "$out" ''
	jq -r .message "$CASES/customer-files/console-json/console.json" | assert_shows "$PUMP" -
}

test_console_of_two_hosts_is_damage() {
	run_case console-two-hosts
	assert_status 3
	assert_contains "$err" 'two dumps overlap'
}

test_hex_wrapped_by_mail() {
	case_shows hex-wrapped-by-mail \
		'70756d70206e756d6265722031000000|70756d70206e756d6265722032000000'
}

test_caller_padded_by_old_crash() {
	run_case old-crash-padding
	assert_status 0
	assert_jq .symbol pump_start+0026
}

test_symbolic_callers() {
	case_shows symbolic-caller '72756e31|72756e32'
	assert_jq .symbol 'pump_rec_run+0x9a [pump]|pump_rec_trig+0x10 [pump]'
}

test_table_that_numbers_its_rows() { case_gives_the_timeline csv-row-number-id; }
test_table_with_a_unit_for_a_heading() { case_gives_the_timeline csv-unit-as-header; }
test_dmesg_with_late_tags() { case_gives_the_timeline dmesg-late-tags; }
test_log_that_starts_with_the_year() { case_gives_the_timeline log-leading-number; }
test_log_with_times_of_day() { case_gives_the_timeline log-time-forms; }
test_perf_script() { case_gives_the_timeline perf-script; }

test_table_of_single_characters_is_refused() {
	run_case csv-uart-bytes
	assert_error 1 'one character each (export one row per message'
}

run_tests
