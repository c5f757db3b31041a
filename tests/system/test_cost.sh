#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Instruction counts repeat exactly, so unlike times they can be held to a limit.
# The limits are dbf's own counts and a tenth, which no peer's update can break.
. "$(dirname "$0")/../harness/lib.sh"

# assert_at_most KERNEL NAME=INSTRUCTIONS...
assert_at_most() {
	"$TOP/tests/bench/kernel/counts" "$1" >counts
	shift
	for limit; do
		assert_le "$(sed -n "s/^${limit%=*} //p" counts)" "${limit#*=}" "${limit%=*}"
	done
}

test_calls_cost_no_more_than_they_did() {
	assert_at_most 6.12 dbf.sprintf_ints=117 dbf.sprintf_long_format=117 \
		dbf.sprintf_many_sites=120 paused.sprintf_ints=117 dbf.sprintf_string=304 \
		dbf.sprintf_string_wide=275 dbf.event=105 dbf.filtered=6
}

test_calls_and_reads_on_s390x_cost_no_more_than_they_did() {
	[ -n "${SLOW:-}" ] || skip "needs the s390x guest of make test-all"
	assert_at_most s390x dbf.sprintf_ints=121 dbf.sprintf_constant=144 dbf.event=108 \
		dbf.event_any_length=123 dbf.sprintf_string=352 dbf.read_sprintf=2250 \
		dbf.read_hex_ascii=2070
}

run_tests
