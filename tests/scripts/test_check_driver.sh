#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Each rule has a good and a bad driver in fixtures/. A comment marks each line
# that the rule must report.

# shellcheck source=../harness/lib.sh
. "$(dirname "$0")/../harness/lib.sh"

CHECK=$TOP/scripts/check-driver

setup() {
	need_command spatch
	cd "$TOP/tests/scripts/fixtures"
}

passes() {
	run "$CHECK" "$1"
	assert_status 0
	assert_eq "$out$err" ''
}

# fails DIRECTORY MESSAGE
fails() {
	run "$CHECK" "$1"
	assert_status 1
	assert_eq "$(cut -d: -f1,2 "$OUT")" \
		"$(grep -Hn '/\* finding' "$1"/*.c | cut -d: -f1,2)"
	assert_contains "$out" "$2"
}

test_log_never_unregistered_is_found() {
	fails unregister/bad 'log card->dbf is never unregistered'
}

test_log_unregistered_elsewhere_or_handed_on_passes() {
	passes unregister/good
}

test_level_out_of_range_is_found() {
	fails level/bad 'level 7 in debug_sprintf_event() is outside 0-6'
}

test_levels_in_range_or_unknown_pass() {
	passes level/good
}

test_arguments_that_spill_are_found() {
	fails spill/bad "need 32 bytes, but the log's buf_size is 24"
}

test_arguments_that_fit_pass() {
	passes spill/good
}

test_sizeof_a_pointer_is_found() {
	fails sizeof/bad 'sizeof(request) is the size of a pointer'
}

test_sizeof_the_data_passes() {
	passes sizeof/good
}

test_directory_without_source_is_an_error_not_a_pass() {
	run "$CHECK" "$SCRATCH"
	assert_status 2
	assert_contains "$err" 'no C source'
}

run_tests
