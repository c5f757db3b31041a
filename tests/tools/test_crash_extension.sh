#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The extension for crash(8), in a stand-in. tests/slow/test_kdump.sh has the real one.

# shellcheck source=../harness/dump/helpers.sh
. "$(dirname "$0")/../harness/dump/helpers.sh"

setup_file() {
	[ -e "$BUILD/crash/dbf.so" ] || skip "crash's header is not installed"
	target=$(uname -m | sed 's/aarch64/arm64/; s/ppc64le/ppc64/' | tr '[:lower:]' '[:upper:]')
	"${CC:-cc}" -D"$target" -rdynamic -o crash "$TOP/tests/harness/dump/pretend-crash.c" -ldl
}

setup() {
	use_fixture v2-x86_64
	edit 'move 0x200000' 'ram 0+4' 'format raw'
}

# s390dbf FORM [ARGUMENT...]
s390dbf() {
	run "$FILE_SCRATCH/crash" "$BUILD/crash/dbf.so" dump "$@"
}

test_logs_are_read_whether_dbf_is_a_module_or_built_in() {
	for form in module built-in; do
		s390dbf $form wrapped sprintf
		assert_status 0
		assert_output <"$SAVED/wrapped/sprintf"
	done
}

test_incidents_and_the_stop_are_listed() {
	use_fixture v3-x86_64
	edit 'move 0x200000' 'ram 0+8' 'format raw'
	s390dbf module -v
	assert_status 0
	assert_match "$out" '^incident [0-9]+ at \[[1-9][0-9]*\.[0-9]{6}\]: [a-z]+: '
	assert_match "$out" '^logging stopped: oops on CPU'
	assert_match "$out" '^ended by: panic on CPU'
}

test_pages_in_a_kernel_without_dbf_are_not_shown() {
	s390dbf absent
	assert_status 1
	assert_contains "$err" 'not loaded'
	assert_eq "$out" ''
}

run_tests
