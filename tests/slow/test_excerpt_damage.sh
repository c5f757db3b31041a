#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Thousands of seeded changes to a real excerpt: none is silent, or invents an entry.
. "$(dirname "$0")/../harness/lib.sh"

# judge MODE COUNT: see excerpt.py. $out counts the runs that did not exit with 0.
judge() {
	run python3 "$TOP/tests/tools/excerpt.py" "$1" "$DBF" \
		"$TOP/tests/tools/fixtures/reader/excerpt-v2.txt" "$2"
	assert_status 0
}

test_order_copies_and_wrapping_do_not_matter() {
	judge harmless 1000
}

test_no_damage_is_silent_or_invents_an_entry() {
	judge harmful 5000
	assert_ge "$out" 3500 'the damages that were noticed'
}

run_tests
