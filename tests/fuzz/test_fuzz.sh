#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The short, fixed run of each fuzzer; tests/fuzz/run also does long ones.
. "$(dirname "$0")/../harness/lib.sh"

survives() {
	need_command clang
	"$TOP/tests/fuzz/run" "$1" >log 2>&1 || fail "$(tail -n 60 log)"
	assert_match "$(cat log)" '^Done [0-9]+ runs'
}

test_text_survives_fuzzing() {
	survives text
}

test_saved_files_survive_fuzzing() {
	survives saved
}

test_dump_pages_survive_fuzzing() {
	survives dump
}

test_flattened_reassembly_survives_fuzzing() {
	survives flattened
}

test_format_strings_survive_fuzzing() {
	survives message
}

test_built_in_s390dbf_survives_fuzzing() {
	survives s390
}

run_tests
