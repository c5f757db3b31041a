#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The forms in which logs reach support: each case gives what its "expected" says.
. "$(dirname "$0")/reader.sh"

PUMP='valve "v2" opened/pressure rising|50554d5000000007|stalled, rc=-110'
DOOR='door opened while heating; fan set to 2400 rpm and the timer paused at 312 s'
OVEN="heater 2 on, target 180 C|4f56454e000000b4|$DOOR|sensor lost, rc=-5"

# run_case NAME [OPTION]: its command, perhaps with one option more.
run_case() {
	run env DBF="$DBF" sh -c "cd \"\$0\" && $(cat "$CASES/customer-files/$1/cmd") ${2:-}" \
		"$CASES/customer-files/$1"
	sed -i '/ is of an older dbf.ko: /d' "$ERR"
	err=$(cat "$ERR")
}

# case_shows NAME ENTRIES: without a word on standard error.
case_shows() {
	run_case "$1" --format=json
	drop_end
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

# case_is_refused NAME CAUSE
case_is_refused() {
	run_case "$1"
	assert_error 1 "$2"
	assert_eq "$out" ''
}

# case_is_damage NAME WARNING ENTRIES
case_is_damage() {
	run_case "$1" --format=json
	assert_status 3
	assert_contains "$err" "$2"
	assert_jq '.text // .data // empty' "$3"
}

case_gives_three_events() {
	run_case "$1"
	assert_status 0
	assert_match "$out" '^x +log +3 +3 '
	assert_match "$out" '^ref -> x +3 +40\.00 '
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
	assert_contains "$err" 'two excerpts overlap'
}

test_avml_image() { case_is_refused avml-compressed avml-convert; }
test_lime_image_in_zlib() { case_shows lime-zlib "$OVEN"; }
test_xen_dump_core() { case_shows xen-dump-core "$OVEN"; }
test_pstore_record_in_deflate() { case_shows pstore-enc-z "$OVEN"; }

test_sos_report_with_a_crash_in_pstore() {
	run_case sos-with-pstore
	assert_error 0 sys/fs/pstore/dmesg-ramoops-0
	assert_eq "$(wc -l <"$OUT")" 1 entries
}

test_apport_report() { case_is_refused apport-crash apport-unpack; }
test_mail_in_quoted_printable() { case_is_refused mail-quoted-printable quoted-printable; }
test_console_on_one_line() { case_is_refused console-one-line 'lines ran together'; }
test_journal_with_the_newest_first() { case_is_refused journal-reversed 'through tac'; }

test_console_that_dropped_a_line() {
	case_is_damage console-dropped-lines 'the kernel dropped 1 of its messages' \
		'heater 2 on, target 180 C|4f56454e000000b4|sensor lost, rc=-5'
}

test_console_that_was_wrapped() {
	case_is_damage console-wrapped 'terminal.txt: line 12: skipped: the line before it was wrapped' \
		"heater 2 on, target 180 C|4f56454e000000b4|${DOOR%0 rpm*}[cut]|sensor lost, rc=-5"
	assert_match "$err" 'mail.txt: line 14: .* wrapped'
}

test_journal_that_a_pager_cut() {
	case_is_damage journal-pager-cut 'a pager cut it at column 132' \
		'heater 2 on, target 18[cut]|4f56454e000000b4|door opened while heat[cut]|sensor lost, rc=-5'
}

test_console_with_flipped_bits() {
	case_is_damage ramoops-bit-rot 'line 10: a garbled line' \
		"4f56454e000000b4|$DOOR|sensor lost, rc=-5"
	assert_contains "$err" 'does not describe the log oven_mcg'
}

test_json_lines_of_dbf() {
	run_case own-json-lines
	assert_status 0
	assert_output <"$CASES/customer-files/own-json-lines/journal.txt"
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
test_dmesg_with_priorities() { case_gives_three_events dmesg-raw-levels; }
test_strace_with_pids() { case_gives_three_events strace-with-pids; }
test_perf_script() { case_gives_the_timeline perf-script; }

test_table_of_single_characters_is_refused() {
	run_case csv-uart-bytes
	assert_error 1 'one character each (export one row per message'
}

run_tests
