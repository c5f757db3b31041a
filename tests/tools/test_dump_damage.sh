#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# The pages of a real guest, damaged or mixed with others. In the log "wrapped",
# page 0 holds the numbers 55-60 and 7-18, page 1 19-36, and page 2 37-54.

# shellcheck source=../harness/dump/helpers.sh
. "$(dirname "$0")/../harness/dump/helpers.sh"

setup() {
	use_fixture v1-x86_64
}

# gaps LOG: the sizes of its gaps in "dump".
gaps() {
	"$DBF" show --from dump --format json "$1" 2>/dev/null |
		jq -rs 'map(select(has("lost")) | .lost | tostring) | join(" ")'
}

assert_wrapped() {
	assert_whole_but dump wrapped
	assert_eq "$(numbers tree/wrapped/sprintf)" "$1" 'what is left of wrapped'
	assert_survivors
}

# --- Cut off ---

test_cut_off_elf_gives_every_whole_slot() {
	edit 'last wrapped/entries/1'
	# Five slots and a half are left of that page.
	truncate -s -$((4096 - 32 - 5 * 216 - 100)) dump
	assert_wrapped '7-23 37-60'
	assert_contains "$err" truncated
	assert_contains "$err" 'log wrapped: 13 slots missing'
	assert_eq "$(gaps wrapped)" '6 13'

	run sh -c 'cat dump | "$0" show --from - --format s390dbf wrapped' "$DBF"
	assert_status 3
	assert_contains "$err" truncated
	assert_same "$OUT" tree/wrapped/sprintf
}

test_page_that_is_cut_off_does_not_shrink_its_log() {
	edit 'last wrapped/log'
	whole=$("$DBF" list --from dump --format json wrapped | jq .bytes)
	truncate -s -1000 dump
	run "$DBF" list --from dump --format json wrapped
	assert_status 3
	assert_eq "$(jq .bytes "$OUT")" "$whole" 'the bytes of wrapped'
}

test_cut_off_kdump_is_called_truncated() {
	edit 'last wrapped/entries/1' 'format kdump'
	truncate -s -10 dump
	assert_wrapped '7-18 37-60'
	assert_contains "$err" truncated
	assert_contains "$err" '1 of its 3 pages'
}

test_cut_off_flattened_dump_is_called_truncated() {
	edit 'last wrapped/entries/1' 'format kdump' flatten
	truncate -s -16 dump
	assert_whole dump 3
	assert_contains "$err" truncated
}

test_raw_memory_cut_between_pages_is_called_truncated() {
	edit 'last wrapped/entries/1' 'format raw' 'ram 0+3'
	pages=$(($(gunzip <"$FIXTURE" | wc -c) / (4096 + 56)))
	truncate -s $((0x200000 + (pages - 1) * 4096)) dump
	assert_wrapped '7-18 37-60'
	assert_contains "$err" truncated
}

test_cut_behind_the_logs_is_still_reported() {
	edit 'move 0x200000' 'ram 0+4'
	truncate -s -100 dump
	assert_whole dump 3
	assert_contains "$err" truncated
}

test_cut_off_compressed_file_gives_what_it_holds() {
	edit 'move 0x200000' 'ram 2+8'
	gzip <dump >packed
	truncate -s -2000 packed
	assert_whole packed 3
	assert_contains "$err" truncated
}

test_dump_cut_before_any_log_says_that_it_is_truncated() {
	for format in elf kdump; do
		edit "format $format"
		for size in 60 500; do
			head -c $size dump >short
			run "$DBF" list --from short
			assert_status 3
			assert_contains "$err" truncated
		done
	done
}

# --- Overwritten ---

test_without_the_anchor_all_logs_are_rebuilt() {
	for format in elf kdump raw; do
		edit 'move 0x200000' 'zero anchor' 'ram 0+3' "format $format"
		assert_whole dump 3
		assert_contains "$err" 'anchor page is missing'
	done
}

test_scan_shows_progress_on_a_terminal_only() {
	need_command script
	edit 'move 0x200000' 'zero anchor' 'ram 0+8'
	# The pause makes the scan long enough to be worth a word.
	slowly="{ head -c 4M; sleep 1; cat; } <dump | '$DBF' list --from - >/dev/null"
	run script -qec "$slowly" /dev/null
	assert_contains "$out" 'scanning for logs'
	run sh -c "$slowly"
	assert_status 3
	assert_not_contains "$err" scanning
}

test_lost_entry_page_is_a_gap_of_its_size() {
	for damage in drop zero garble; do
		edit "$damage wrapped/entries/1"
		assert_wrapped '7-18 37-60'
		assert_eq "$(gaps wrapped)" '6 18'
	done
}

test_overwritten_slots_are_a_gap_and_their_neighbours_survive() {
	for damage in zero garble; do
		edit "$damage wrapped/entries/2 $((32 + 2 * 216)) $((32 + 9 * 216))"
		assert_wrapped '7-38 46-60'
		assert_eq "$(gaps wrapped)" '6 7'
	done
}

test_slots_behind_an_overwritten_page_header_survive() {
	edit 'garble wrapped/entries/1 0 40'
	assert_wrapped '7-18 20-60'
}

test_split_entry_with_a_damaged_part_is_not_shown() {
	# Slot 0 is the middle of the entry that goes round the end of the ring.
	edit 'zero split/entries 32 36'
	extract dump 3
	assert_survivors
	assert_eq "$(wc -l <tree/split/hex_ascii)" 2 'the number of lines'
}

test_log_without_its_own_page_keeps_its_entries() {
	edit 'garble wrapped/log'
	assert_whole_but dump wrapped
	assert_contains "$err" 'name, level and views are missing'
	"$DBF" show --from dump --format s390dbf 'unnamed-*' >found 2>/dev/null || :
	assert_same found "$SAVED/wrapped/sprintf"
}

test_without_tables_the_slots_give_their_own_order() {
	for machine in x86_64 s390x; do
		use_fixture "v1-$machine"
		edit 'drop */table'
		extract dump 3
		assert_contains "$err" 'flushed entries may show'
		assert_eq "$(numbers tree/flushed/sprintf)" 1-5
		diff -r -x flushed -x pages "$SAVED" tree
	done
}

test_entry_pages_alone_are_enough() {
	edit 'drop anchor' 'drop */table' 'drop */log'
	run "$DBF" show --from dump --format s390dbf
	assert_status 3
	assert_eq "$(grep -cFxf "$SAVED/wrapped/sprintf" "$OUT")" 54
}

test_message_whose_format_is_lost_shows_its_raw_arguments() {
	for damage in 'drop texts/texts' 'zero texts/texts 32' 'garble texts/texts 32'; do
		edit "$damage"
		run "$DBF" show --from dump wrapped
		assert_status 3
		assert_match "$out" '\[lost format 0x[0-9a-f]+\] 0x3c '
		assert_contains "$err" 'of 54 messages is missing'
	done
}

test_entries_outlive_the_names_of_their_callers() {
	edit 'garble callers/callers 32'
	run "$DBF" show --from dump --format s390dbf wrapped
	assert_status 3
	assert_eq "$(numbers "$OUT")" 7-60
	assert_contains "$err" 'caller of 54 entries is missing'
}

test_links_that_loop_or_lead_astray_lose_nothing() {
	for step in 'dying/log next @wrapped/log' 'wrapped/log next @wrapped/log' \
		'texts/table next @texts/table' 'wrapped/log table @areas/table' \
		'anchor first_log @anchor' 'anchor first_log 0xffffffffffffffff' \
		'anchor texts 0' 'wrapped/log next 0x123'; do
		edit "set $step"
		assert_whole dump 3
	done
}

test_absurd_counts_are_not_believed() {
	for step in 'head 0xffffffffffffffff' 'head 0' 'head 0x100000000' \
		'floor 0xffffffffff' 'origin 0x8000000000000000' \
		'pages_per_area 0xffffffff' 'table_areas 0xffffffff'; do
		edit "set wrapped/table $step"
		extract dump 3
		assert_same tree/wrapped/sprintf "$SAVED/wrapped/sprintf"
	done
	for step in 'buf_size 0' 'buf_size 0xffffffff' 'nr_areas 0xffffffff'; do
		edit "set wrapped/log $step"
		assert_whole_but dump wrapped
	done
}

test_elf_survives_the_loss_of_its_headers() {
	for range in '0 500' '64 1000'; do
		edit 'move 0x200000' 'ram 0+3'
		# shellcheck disable=SC2086  # an offset and a count
		overwrite dump $range
		assert_whole dump 3
		assert_contains "$err" guessed
	done
}

test_kdump_survives_damage_to_its_bitmap() {
	edit 'move 0x200000' 'format kdump'
	overwrite dump $((3 * 4096 + 0x200 / 8 + 1)) 1
	assert_whole dump 3
	assert_contains "$err" 'bitmap is damaged'
}

test_kdump_page_that_does_not_inflate_is_a_gap() {
	edit 'last wrapped/entries/1' 'format kdump'
	overwrite dump $(($(wc -c <dump) - 40)) 30 125
	assert_wrapped '7-18 37-60'
}

test_flattened_dump_goes_on_behind_an_overwritten_record() {
	for byte in 0 377; do
		edit 'move 0x200000' flatten
		# The first record, which a later one replaces.
		overwrite dump 4096 16 $byte
		assert_whole dump 3
		assert_contains "$err" 'in no record'
	done
}

test_holes_of_a_flattened_dump_are_not_searched() {
	edit 'move 0x200000' 'ram 2+1' flatten
	truncate -s -16 dump
	# Two more records: zeros over the ELF magic, and a byte at 255 TiB.
	printf '\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\4\0\0\0\0' >>dump
	printf '\0\0\377\0\0\0\0\0\0\0\0\0\0\0\0\1x' >>dump
	assert_whole dump 3
}

# --- Never the wrong logs ---

test_earlier_boot_is_named_and_ignored() {
	for format in elf kdump raw; do
		for start in 0x200000 0x600000; do
			edit 'move 0x400000' "earlier_boot $start" 'ram 0+8' "format $format"
			assert_whole dump
			assert_match "$err" 'another instance of dbf.ko, which ran at 20.*--instance 00ea51e5'
		done
	done
	assert_whole_from_pipe dump
}

test_current_instance_without_an_anchor_beats_an_earlier_one_with() {
	edit 'move 0x200000' 'earlier_boot 0x400000' 'zero anchor' 'ram 0+6'
	truncate -s -1 dump
	assert_whole dump 3
	assert_contains "$err" 'another instance'
}

test_logs_of_another_kernel_than_the_one_that_crashed_are_refused() {
	for format in elf kdump; do
		edit "release $(saved_status "$SAVED/.." release)" "format $format"
		assert_whole dump
		edit 'release 9.9.9' "format $format"
		run "$DBF" show --from dump
		assert_status 1
		assert_contains "$err" 'only of an earlier boot'
		assert_eq "$out" ''
	done
}

test_copy_of_a_dump_in_the_page_cache_is_ignored() {
	for format in elf kdump raw; do
		edit 'move 0x200000' page_cache 'ram 0+6' "format $format"
		assert_whole dump
		assert_whole_from_pipe dump

		edit 'move 0x200000' page_cache 'zero *' 'ram 0+6' "format $format"
		run "$DBF" show --from dump
		assert_status 1
		assert_match "$err" 'no (dbf logs|page of dbf)'
	done
}

test_log_that_was_being_unregistered_is_not_shown() {
	edit 'set wrapped/log next @split/log'
	gzip dump
	extract dump.gz 0
	assert_not test -e tree/areas
	assert test -e tree/split
}

test_crash_in_a_resize_shows_each_entry_once() {
	for case in allocated:1-2 'begun:1-2 1' switched:1; do
		edit "resize dying ${case%:*}"
		gzip -fk dump
		for file in dump dump.gz; do
			extract $file 0
			assert_eq "$(numbers tree/dying/sprintf)" "${case#*:}" "$file, ${case%:*}"
		done
	done
}

test_half_written_entry_is_reported_and_not_shown() {
	edit
	run "$DBF" show --from dump --format s390dbf dying
	assert_status 0
	assert_same "$OUT" "$SAVED/dying/sprintf"
	assert_contains "$err" 'log dying: 1 slot half written at the crash'
	assert_eq "$(gaps dying)" 1
}

run_tests
