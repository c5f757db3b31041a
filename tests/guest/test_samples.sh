#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The three examples of the s390dbf manual, in samples/manual/.
. "$(dirname "$0")/helpers.sh"

teardown() {
	unload dbf_hex_ascii dbf_sprintf dbf_myview
	assert_files "$VIEWS"
}

test_hex_ascii_sample_logs_text_an_int_and_bytes() {
	load_module dbf_hex_ascii
	view sample_hex_ascii/hex_ascii
	case $text in
	*'| ...g'*) int='00 00 12 67 | ...g' ;;
	*) int='67 12 00 00 | g...' ;;
	esac
	assert_lines "$text" '00 3 - 69 6e 69 74 | init' "00 1 * $int" \
		'01 3 - 07 ea 4a 90 | ..J.'
}

test_sprintf_sample_fits_each_message_into_one_entry() {
	load_module dbf_sprintf
	view sample_sprintf/sprintf
	assert_match "$text" '^00 2 - loaded at .*dbf_sprintf\.c:[0-9]+$'
	assert_match "$text" '^00 1 \* the log is at ([0-9a-f]+|\(_*ptrval_*\))$'
	assert_fields "$EXTRAS/sample_sprintf/stats" written=2 active_area=1
}

test_custom_view_sample_turns_codes_into_words() {
	load_module dbf_myview
	assert_view sample_myview/myview '00 1 - all is well' '00 1 - link is down' \
		'00 1 - queue is full' '00 1 - request timed out' \
		'00 1 - device was reset' '00 1 - data: 00000005' \
		'00 1 - data: 00000006' '00 1 - data: 00000007' \
		'00 1 - data: 00000008' '00 1 - data: 00000009'
}

run_tests
