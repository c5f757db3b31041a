#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A guest hangs with interrupts off and is reset, and its next boot reads the logs.
# slow: it boots from the start, twice

# shellcheck disable=SC2154  # run() sets them, two files away
# shellcheck source=../harness/persist/helpers.sh
. "$(dirname "$0")/../harness/persist/helpers.sh"

HEAD=120 # of the file .previous

# Only one half starts on a multiple of 2 MiB, where a reader looks first.
setup_file() {
	run_boots hang dbf -k 6.12 --append 'reserve_mem=2M:32M:dbf nokaslr' --dump elf:vmcore
}

setup() {
	FIRST=$FILE_SCRATCH/1
}

test_every_entry_survives_a_hang_and_a_reset() {
	assert_hung "$FIRST"
}

test_first_boot_says_why_there_is_nothing() {
	assert_contains "$(cat "$FILE_SCRATCH/0/error")" 'the region was new to dbf.ko'
}

test_log_that_did_not_fit_is_named_and_is_no_damage() {
	run "$DBF" list --from "$FIRST/half"
	assert_status 0
	assert_contains "$err" 'log large: it did not fit the reserved region'
	assert_match "$out" '^boot1 .* 4001 .*survives a reset'
}

test_dump_gives_the_current_boot_though_the_clock_went_back() {
	assert_dump_has_both "$FILE_SCRATCH/vmcore" 2
}

test_hung_boot_is_saved() {
	"$DBF" show --from "$FIRST"/crashes/000001-2023-11-*.dbf --format json boot1 raw |
		assert_same - "$FIRST/before"
}

test_boot_is_known_again_in_a_copy_of_its_memory() {
	cp -R "$FIRST/crashes" store
	"$DBF" collect --from "$FIRST/half" --store store
	run "$DBF" incidents store --format json
	assert_eq "$(jq -r .cause "$OUT")" 'a hang, or a reset'
}

test_every_way_to_change_a_log_leaves_it_checked() {
	"$GUEST" -k 6.12 --modules "$TOP/tests/guest/modules" --boots 2 --out . \
		--modules "$TOP/tests/harness/persist/module" --dbf-params persist=dbf \
		--append 'reserve_mem=4M:32M:dbf nokaslr' "$TOP/tests/harness/persist/controls.sh"
	assert_ge "$(wc -l <before.entries)" 250 'the number of entries'
	for what in entries logs; do
		grep -v '"log":"hang"' after.$what | assert_same - before.$what
	done
}

test_half_that_was_cleared_says_so() {
	head -c $HEAD "$FIRST/half" >half
	truncate -r "$FIRST/half" half
	run "$DBF" show --from half
	assert_ne "$status" 0
	assert_contains "$err" 'nothing is left'
}

run_tests
