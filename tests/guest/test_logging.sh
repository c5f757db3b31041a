#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The logging calls: what they write, where, and when they write nothing.
. "$(dirname "$0")/helpers.sh"

KINDS='raw text int long sprintf'

test_constants_have_the_values_of_s390dbf() {
	expect '6 3 -1 -1 10 64 64' constants
}

test_short_data_is_padded_with_zeros() {
	new_log a 1 1 5 hex_ascii
	slots_a_page 5
	# The slots have been used before.
	drive event a 1 length $((slots * 5))
	echo - >"$VIEWS/a/flush"
	expect 1 event a 2 raw 41ff
	expect 1 event a 3 text Hi
	assert_view a/hex_ascii '00 2 - 41 ff 00 00 00 | A....' \
		'00 3 - 48 69 00 00 00 | Hi...'
}

test_no_data_writes_one_entry() {
	new_log a 1 1 2 hex_ascii
	expect 1 event a 1 raw
	expect 1 exception a 1 text
	assert_view a/hex_ascii '00 1 - 00 00 | ..' '00 1 * 00 00 | ..'
}

test_text_that_fills_an_entry_takes_no_second_for_its_nul() {
	new_log a 1 1 4 hex_ascii
	expect 1 event a 1 text ECKD
	assert_view a/hex_ascii '00 1 - 45 43 4b 44 | ECKD'
}

test_only_printable_ascii_is_shown_as_such() {
	new_log a 1 1 7 hex_ascii
	drive event a 1 raw 0a1f207e7f80e9
	assert_view a/hex_ascii '00 1 - 0a 1f 20 7e 7f 80 e9 | .. ~...'
}

test_ints_and_longs_are_in_native_byte_order() {
	new_log a 1 1 8 hex_ascii
	drive event a 1 int 0x41424344
	drive event a 1 long 0x4142434445464748
	view a/hex_ascii
	case "$(printf '\1\0' | od -An -tx2)/$WORD_SIZE" in
	*0001/8) set -- DCBA.... HGFEDCBA ;;
	*0001/4) set -- DCBA.... HGFE.... ;;
	*) set -- ABCD.... ABCDEFGH ;;
	esac
	assert_lines "$(echo "$text" | sed 's/.*| //')" "$@"
}

test_long_data_is_split_over_adjacent_entries() {
	new_log a 1 1 3 hex_ascii
	expect 1 event a 1 length 7
	expect 1 event a 2 length 6
	assert_view a/hex_ascii '00 1 - 61 62 63 | abc' '00 1 - 64 65 66 | def' \
		'00 1 - 67 00 00 | g..' '00 2 - 61 62 63 | abc' '00 2 - 64 65 66 | def'
}

test_split_exception_flags_only_its_last_entry() {
	new_log a 1 2 2 hex_ascii
	expect 1 exception a 1 text abcde
	expect 1 event a 1 text z
	assert_view a/hex_ascii '00 1 - 61 62 | ab' '00 1 - 63 64 | cd' \
		'00 1 * 65 00 | e.' '01 1 - 7a 00 | z.'
}

test_split_entry_crosses_pages_and_the_end_of_its_area() {
	new_log a 2 1 4
	slots_a_page 4
	for before in $((slots - 1)) $((slots - 2)); do
		drive burst a int 0 "$before"
		echo - >"$VIEWS/a/flush"
		drive event a 1 length 8
		assert_contains "$(print-records <"$EXTRAS/a/records")" '+2 1 abcdefgh'
	done
}

test_half_overwritten_split_entry_is_not_shown() {
	new_log a 1 1 16 sprintf
	slots_a_page 16
	drive event a 1 length 48
	drive burst a sprintf 1 $((slots - 2))
	assert_numbers a "0:1-$((slots - 2))"
}

test_data_longer_than_the_area_is_cut_and_marked() {
	new_log a 1 2 26
	slots_a_page 26
	expect 1 exception a 1 length 1000000
	alphabets=$(yes abcdefghijklmnopqrstuvwxyz | head -n "$slots" | tr -d '\n')
	assert_pass "raw 0 0+$slots 1 exception cut $alphabets" end <"$EXTRAS/a/records"
	assert_fields "$EXTRAS/a/stats" cut=1 active_area=1
}

test_constant_lengths_write_the_same_as_variable_ones() {
	for size in 3 8 32 33 100; do
		new_log fixed 2 1 "$size" hex_ascii
		new_log length 2 1 "$size" hex_ascii
		for length in 4 8 16 24 32 64; do
			expect 1 event fixed 1 fixed "$length"
			expect 1 event length 1 length "$length"
		done
		view length/hex_ascii
		assert_view fixed/hex_ascii "$text"
		drive reset
	done
}

test_negative_length_writes_nothing() {
	new_log a 1 2 4 hex_ascii
	expect 0 event a 1 length -1
	expect 0 exception a 1 length -2147483648
	assert_fields "$EXTRAS/a/stats" written=0 active_area=0
}

test_every_kind_of_exception_moves_to_the_next_area() {
	new_log a 1 6 16 header
	for kind in $KINDS; do
		expect 1 event a 2 "$kind" 41
		expect 1 exception a 1 "$kind" 41
	done
	assert_view a/header \
		'<0 2 0><0 1 1><1 2 0><1 1 1><2 2 0><2 1 1><3 2 0><3 1 1><4 2 0><4 1 1>'
}

test_exception_in_last_area_wraps_to_first() {
	new_log a 1 2 16 sprintf
	shout a 1
	shout a 2
	say a 3
	assert_view a/sprintf '00 1 * number 1' '00 1 - number 3' '01 1 * number 2'
}

test_exception_saves_its_history_from_a_flood() {
	new_log a 1 2 16 sprintf
	slots_a_page 16
	say a 1 2
	shout a 3
	drive burst a sprintf 1 5000
	assert_numbers a 0:1-3 "1:$((5001 - slots))-5000"
}

test_wrapped_area_prints_oldest_first() {
	new_log a 3 1 16 sprintf
	slots_a_page 16
	drive burst a sprintf 1 $((3 * slots))
	assert_numbers a "0:1-$((3 * slots))"
	drive burst a sprintf $((3 * slots + 1)) 10
	assert_numbers a "0:11-$((3 * slots + 10))"
}

test_a_page_holds_no_fewer_entries_than_in_s390dbf() {
	for size in 4 8 16 32 64 128 256; do
		new_log a 1 1 "$size"
		drive burst a int 0 5000
		field "$EXTRAS/a/stats" overwritten
		assert_ge $((5000 - value)) $((PAGE_SIZE / (18 + size))) \
			"entries of $size bytes"
		drive unregister a
	done
}

test_entry_is_written_up_to_the_level_of_its_log() {
	new_log a 1 1 16
	for limit in -1 0 3 6; do
		drive level a "$limit"
		for level in 0 1 3 4 6; do
			expect $((level <= limit)) enabled a "$level"
			expect $((level <= limit)) event a "$level" int 1
		done
	done
	assert_fields "$EXTRAS/a/stats" written=9
}

test_filtered_calls_of_every_kind_change_nothing() {
	new_log a 1 2 16
	for kind in $KINDS; do
		expect 0 event a 4 "$kind" 41
		expect 0 exception a 4 "$kind" 41
	done
	assert_fields "$EXTRAS/a/stats" written=0 active_area=0
}

test_level_of_a_call_is_clamped() {
	new_log a 1 1 16 sprintf
	expect 1 event a -5 sprintf 1
	expect 0 event a 8 sprintf 2
	drive level a 6
	expect 1 exception a 2147483647 sprintf 3
	expect 1 event a 8 raw
	drive level a -1
	expect 0 event a -5 sprintf 4
	drive view a header
	assert_view a/header '<0 0 0><0 6 1><0 6 0>'
}

test_driver_cannot_set_a_level_out_of_range() {
	new_log a 1 1 4
	drive level a 7
	drive level a -2
	assert_value "$VIEWS/a/level" 3
}

test_arguments_are_evaluated_once_and_only_if_logged() {
	new_log a 1 1 16
	expect 1 event a 3 evaluated
	expect 1 exception a 3 evaluated
	expect 0 event a 4 evaluated
	expect 0 exception a 4 evaluated
	expect 0 event NULL 0 evaluated
}

test_every_call_takes_a_null_log() {
	for kind in $KINDS; do
		expect 0 event NULL 0 "$kind" 41
		expect 0 exception NULL 0 "$kind" 41
	done
	drive level NULL 6
	expect 0 enabled NULL 0
	drive view NULL hex_ascii
	drive unview NULL hex_ascii
	drive dump NULL hex_ascii 100 forward
	assert_le "$reply" 0 "debug_dump()'s result"
	drive unregister NULL
}

test_set_critical_changes_nothing() {
	new_log a 1 1 16 sprintf
	drive set_critical
	say a 1
	assert_numbers a 0:1
}

test_entry_holds_the_time_of_the_call() {
	new_log a 1 1 16 sprintf
	before=$(date +%s)
	say a 1
	after=$(date +%s)
	get "$VIEWS/a/sprintf"
	seconds=${value#* 0}
	assert_ge "${seconds%%:*}" "$before" "the time"
	# The clock of date(1) may lag by a tick.
	assert_le "${seconds%%:*}" $((after + 1)) "the time"
}

test_entry_holds_the_cpu_of_the_call() {
	new_log a 1 1 16 sprintf
	for cpu in 1 0 1; do
		taskset -c "$cpu" sh -c 'echo event a 1 sprintf 1 >/proc/dbf_test'
	done
	assert_lines "$(cut -d' ' -f5 "$VIEWS/a/sprintf")" 0001 0000 0001
}

test_entry_names_the_function_that_logged() {
	new_log a 1 1 16 hex_ascii
	set --
	for kind in $KINDS fixed; do
		drive event a 1 "$kind" 16
		drive exception a 1 "$kind" 16
		set -- "$@" "log_$kind [dbf_test]" "log_$kind [dbf_test]"
	done
	print-records -o <"$EXTRAS/a/records" >origins
	assert_lines "$(cut -d' ' -f5- origins | sed 's/+0x[0-9a-f]* / /')" "$@"
	assert_eq "$(cut -d' ' -f6 "$VIEWS/a/hex_ascii")" "$(cut -d' ' -f4 origins)" \
		"the callers in the view"
}

run_tests
