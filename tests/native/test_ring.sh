#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# timeout: 3600
#
# kernel/base/ring.c under threads on this machine. stress.c itself fails on an entry
# that is torn, repeated or misordered, and unless written = read + lost.

# shellcheck source=../harness/lib.sh
. "$(dirname "$0")/../harness/lib.sh"
# shellcheck source=build.sh
. "$TOP/tests/native/build.sh"

# For each of the five tests that wrap: 100 million in all in the long form.
if [ -n "${SLOW:-}" ]; then ENTRIES=20000000; else ENTRIES=1000000; fi

setup_file() {
	build_native "$FILE_SCRATCH/stress" tests/native/stress.c
}

# stress ENTRIES PAGES SLOTS-A-PAGE SLOTS-AN-ENTRY [resize]
stress() {
	run "$FILE_SCRATCH/stress" "$@"
	assert_eq "$err" ""
	assert_status 0
	assert_ge "$(count entries)" "$1"
	assert_ge "$(count followed)" 1
	[ -z "${SLOW:-}" ] || note "$out"
}

count() {
	echo "$out" | tr ' ' '\n' | sed -n "s/^$1=//p"
}

test_writers_share_a_single_slot() {
	stress $ENTRIES 1 1 1
	assert_ge "$(count dropped)" 1
}

test_writers_lap_each_other() {
	stress $ENTRIES 2 3 1
	assert_ge "$(count dropped)" 1
}

test_split_entries_lap_each_other() {
	stress $ENTRIES 3 3 4
	assert_ge "$(count dropped)" 1
}

test_readers_are_overtaken_in_a_ring_of_the_usual_size() {
	stress $ENTRIES 4 101 4
	assert_ge "$(count lost)" 1
}

test_resizes_keep_order_and_count_among_writers() {
	stress $ENTRIES 8 5 4 resize
	assert_ge "$(count resizes)" 1
}

test_nothing_is_lost_while_there_is_room() {
	stress 100000 8000 101 4 resize
	assert_eq "$(count lost)" 0
	assert_eq "$(count dropped)" 0
}

run_tests
