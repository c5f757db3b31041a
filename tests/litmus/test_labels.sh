#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# The litmus tests have the barriers that the source has. tests/slow/test_litmus.sh
# runs them.

# shellcheck source=../harness/lib.sh
. "$(dirname "$0")/../harness/lib.sh"

setup() {
	cp -R "$TOP/kernel" .
}

barriers() {
	awk -f "$TOP/tests/litmus/barriers.awk" "$@" | sort -u
}

# Where kernel/ and the tests differ. A test may join more than the source pairs.
differences() {
	# shellcheck disable=SC2046  # one word a file
	barriers $(grep -rlE '\b[a-z]+:[A-Z]\b[,.]' kernel --include='*.[ch]') >source
	barriers "$TOP"/tests/litmus/*.litmus >tests
	comm -23 source tests | sed 's/^/no litmus test has the /'
	comm -13 source tests | sed -n 's/^barrier/the source lacks the &/p'
}

test_every_barrier_and_pair_has_a_litmus_test() {
	assert_eq "$(differences)" ""
}

test_new_label_is_noticed() {
	printf '/* new:A, pairs with ring:B. */\nsmp_rmb();\n' >kernel/new.c
	assert_contains "$(differences)" "no litmus test has the barrier new:A smp_rmb"
	assert_contains "$(differences)" "no litmus test has the pair new:A ring:B"
}

test_barrier_without_a_label_is_noticed() {
	echo 'smp_wmb();' >>kernel/base/ring.h
	assert_contains "$(differences)" "has the barrier kernel/base/ring.h:"
}

test_weakened_barrier_is_noticed() {
	sed -i 's/try_cmpxchg(/try_cmpxchg_relaxed(/' kernel/base/ring.h
	sed -i '/smp_rmb/d' kernel/base/ring.c
	assert_contains "$(differences)" "has the barrier ring:A cmpxchg_relaxed"
	assert_contains "$(differences)" "the source lacks the barrier ring:D smp_rmb"
}

run_tests
