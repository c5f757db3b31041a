#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A guest hangs with interrupts off and is reset, and its next boot reads the logs.
# slow: it boots from the start, twice

# shellcheck disable=SC2154  # run() sets them, two files away
# shellcheck source=../harness/persist/helpers.sh
. "$(dirname "$0")/../harness/persist/helpers.sh"

PAGE=4096
HEAD=120 # of the file .previous

# Only one half starts on a multiple of 2 MiB, where a reader looks first.
setup_file() {
	run_boots hang dbf -k 6.12 --append 'reserve_mem=2M:32M:dbf nokaslr' --dump elf:vmcore
}

setup() {
	FIRST=$FILE_SCRATCH/1
}

# change OFFSET BYTE...: in the file "half", which starts as the first boot's.
change() {
	local offset="$1" byte

	shift
	[ -e half ] || cp "$FIRST/half" half
	for byte; do printf '%b' "\\0$(printf %o "$byte")"; done |
		dd of=half bs=1 seek="$offset" conv=notrunc status=none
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
	assert_match "$out" '^boot1 .* 5001 .*survives a reset'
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

test_one_changed_bit_in_an_unused_page_is_reported() {
	change $(($(wc -c <"$FIRST/half") - 1000)) 4
	run "$DBF" show --from half --format json boot1 raw
	assert_status 3
	assert_match "$err" 'has decayed .*\(1 of [0-9]+ unused pages'
	assert_output <"$FIRST/before"
}

test_entry_whose_time_has_changed_is_counted_and_not_shown() {
	# The first page of entries with a buf_size of 16 and an index of 3.
	page=$(od -An -v -j $HEAD -w$PAGE -tu1 "$FIRST/half" |
		awk '$6 == 4 && $25 == 3 && $29 == 16 { print NR - 1; exit }')
	change $((HEAD + page * PAGE + 32 + 13)) 1
	run "$DBF" show --from half boot1
	assert_status 3
	assert_contains "$err" '1 slot missing or damaged'
	assert_eq "$(grep -c 'number ' "$OUT")" 5000
	assert_no_match "$out" "number $((3 * 127 + 1))\$"
}

test_bytes_changed_at_random_are_reported() {
	for seed in $(seq 10); do
		for count in 30 1000 30000; do
			"$TOP/tests/harness/persist/decay" "$seed" "$count" <"$FIRST/half" >half
			run "$DBF" show --from half --format json
			assert_status 3
			assert_contains "$err" 'has decayed'
			[ "$count" != 1000 ] ||
				assert_ge "$(grep -cFxf "$FIRST/before" "$OUT")" 1 'what is intact'
		done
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
