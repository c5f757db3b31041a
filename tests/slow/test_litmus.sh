#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# tests/litmus under herd7 and the Linux kernel memory model. The "exists" clause of
# each test is its fault, and so is a data race.

# shellcheck source=../harness/lib.sh
. "$(dirname "$0")/../harness/lib.sh"

setup() {
	herd7=$("$TOP/scripts/fetch-kernel" herd7)/herd7
	model=$("$TOP/scripts/fetch-kernel" source)/tools/memory-model
}

# judge FILE: set $verdict to "safe" or "faulty".
judge() {
	run env -C "$model" "$herd7" -conf linux-kernel.cfg "$1"
	assert_status 0
	assert_eq "$err" ""
	case $(sed -n 's/^Flag //p; s/^Observation [^ ]* \([^ ]*\) .*/\1/p' "$OUT" | xargs) in
	Never) verdict=safe ;;
	Sometimes | 'data-race Sometimes' | 'data-race Never') verdict=faulty ;;
	*) fail "$1 has no clear result:" "$out" ;;
	esac
}

# weaken FILE LINE: the same accesses, with no ordering in that line.
weaken() {
	sed -E "$2 {
		s/smp_[rw]?mb\(\);//
		s/smp_load_acquire\(/READ_ONCE(*/
		s/smp_store_release\(/WRITE_ONCE(*/
		s/(cmpxchg|_return)\(/\1_relaxed(/
	}" "$1"
}

test_memory_model_rules_out_every_fault() {
	for file in "$TOP"/tests/litmus/*.litmus; do
		judge "$file"
		assert_eq "$verdict" safe "${file##*/}"
	done
}

test_each_fault_appears_without_any_one_of_its_barriers() {
	for file in "$TOP"/tests/litmus/*.litmus; do
		lines=$(sed -En '\|// [a-z]+:[A-Z]$|=' "$file")
		assert_ne "$lines" "" "the list of barriers in ${file##*/}"
		for line in $lines; do
			weaken "$file" "$line" >weak.litmus
			judge "$PWD/weak.litmus"
			assert_eq "$verdict" faulty "${file##*/} with line $line weakened"
		done
	done
}

run_tests
