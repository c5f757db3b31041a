#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Instruction counts repeat exactly, so unlike times they can guard the targets.
. "$(dirname "$0")/../harness/lib.sh"

# assert_targets_met KERNEL
assert_targets_met() {
	local bench="$TOP/tests/bench/kernel"

	"$bench/counts" "$1" >counts
	assert awk -v kernel="$1" -f "$bench/compare.awk" counts "$bench/targets"
}

test_calls_cost_a_fraction_of_ftraces_instructions() {
	assert_targets_met 6.12
}

test_calls_and_reads_keep_their_distance_to_s390dbf() {
	[ -n "${SLOW:-}" ] || skip "needs the s390x guest of make test-all"
	assert_targets_met s390x
}

run_tests
