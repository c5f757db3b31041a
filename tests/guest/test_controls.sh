#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The files level, pages and flush.
. "$(dirname "$0")/helpers.sh"

TAB=$(printf '\t')
CR=$(printf '\r')

# The log a: 1 and 2 in area 0, 3 and 4 in area 1, and 5 in the active area 2.
setup() {
	new_log a 2 3 16 sprintf
	LOG=$VIEWS/a
	say a 1
	shout a 2
	say a 3
	shout a 4
	say a 5
}

assert_untouched() {
	expect 'a 3 2 3 16' info a
	say a 6
	assert_numbers a 0:1-2 1:3-4 2:5-6
}

# assert_refuses_junk CONTROL [VALUE...]
assert_refuses_junk() {
	local control="$LOG/$1" junk

	shift
	for junk in '' ' ' x 1x '1 1' 1.0 -1 -- '- 1' "1${NL}2" 4294967297 \
		18446744073709551617 "1$(printf '%0200d' 0)" "$@"; do
		assert_refused "$control" "$junk"
	done
	assert_eq "$(attempt write "$control" '')" 'Invalid argument'
	assert_eq "$(attempt write-unmapped "$control")" 'Bad address'
	if printf '1\0x' >"$control"; then fail "$control took a NUL"; fi
	assert_untouched
}

test_level_takes_0_to_6() {
	for level in 0 1 2 3 4 5 6; do
		echo "$level" >"$LOG/level"
		assert_value "$LOG/level" "$level"
		expect "a $level 2 3 16" info a
	done
	expect 1 event a 6 sprintf 6
}

test_dash_turns_a_log_off_and_keeps_its_entries() {
	echo - >"$LOG/level"
	assert_value "$LOG/level" -
	expect 0 event a 0 sprintf 9
	echo 3 >"$LOG/level"
	assert_untouched
}

test_level_shows_what_the_driver_set() {
	drive level a 5
	assert_value "$LOG/level" 5
	drive level a -1
	assert_value "$LOG/level" -
}

test_level_refuses_junk() {
	assert_refuses_junk level 7 10 '1 keep'
}

test_pages_refuses_junk() {
	assert_refuses_junk pages - keep '1 kee' '1 keeps' '1 keep 1' '-1 keep'
}

test_flush_refuses_junk() {
	assert_refuses_junk flush 3 10 '1 keep'
}

test_blanks_and_line_ends_around_a_value_are_fine() {
	echo " ${TAB}5 $CR" >"$LOG/level"
	echo "  4 keep$TAB$CR" >"$LOG/pages"
	echo " 1 $CR" >"$LOG/flush"
	expect 'a 5 4 3 16' info a
	assert_numbers a 0:1-2 2:5
	printf 6 >"$LOG/level"
	assert_value "$LOG/level" 6
}

# So a value that arrives in two writes cannot pass for two values.
test_open_control_takes_one_value_as_in_s390dbf() {
	exec 3>"$LOG/level"
	echo 1 >&3
	assert_not echo 2 >&3
	assert_value "$LOG/level" 1
}

test_reading_every_file_changes_nothing() {
	run cat "$LOG/flush" "$LOG/level" "$LOG/pages"
	assert_lines "$out" 3 2
	assert_untouched
}

test_flush_empties_one_area() {
	echo 1 >"$LOG/flush"
	say a 6
	assert_numbers a 0:1-2 2:5-6
}

test_flushed_area_stays_active_and_fills_whole() {
	slots_a_page 16
	echo 2 >"$LOG/flush"
	drive burst a sprintf 1 $((2 * slots))
	assert_numbers a 0:1-2 1:3-4 "2:1-$((2 * slots))"
}

test_flush_of_all_areas_makes_the_first_active() {
	echo - >"$LOG/flush"
	assert_numbers a
	say a 6
	assert_numbers a 0:6
}

test_flush_reads_every_digit_as_decimal() {
	new_log b 1 12 16 sprintf
	for area in 0 1 2 3 4 5 6 7 8 9 10 11; do shout b "$area"; done
	echo 10 >"$VIEWS/b/flush"
	assert_numbers b 0:0 1:1 2:2 3:3 4:4 5:5 6:6 7:7 8:8 9:9 11:11
	echo 011 >"$VIEWS/b/flush"
	assert_numbers b 0:0 1:1 2:2 3:3 4:4 5:5 6:6 7:7 8:8 9:9
}

test_resize_empties_the_log() {
	slots_a_page 16
	echo 3 >"$LOG/pages"
	assert_value "$LOG/pages" 3
	expect 'a 3 3 3 16' info a
	assert_numbers a
	drive burst a sprintf 1 $((4 * slots))
	assert_numbers a "0:$((slots + 1))-$((4 * slots))"
}

test_resize_to_the_same_size_empties_too() {
	echo 2 >"$LOG/pages"
	assert_numbers a
}

test_resize_to_no_pages_stops_the_log() {
	echo '0 keep' >"$LOG/pages"
	expect 0 event a 0 sprintf 6
	assert_numbers a
	echo '1 keep' >"$LOG/pages"
	assert_numbers a
	expect 1 event a 0 sprintf 7
}

test_keep_preserves_every_area_to_the_byte() {
	drive event a 2 string a message that is split over several slots
	drive event a 3 length 40
	before=$(cat "$LOG/sprintf")
	for pages in 5 5 1; do
		echo "$pages keep" >"$LOG/pages"
		assert_value "$LOG/pages" "$pages"
		assert_eq "$(cat "$LOG/sprintf")" "$before"
	done
}

test_keep_goes_on_in_the_active_area() {
	echo '4 keep' >"$LOG/pages"
	say a 6
	assert_numbers a 0:1-2 1:3-4 2:5-6
}

test_shrinking_keeps_the_newest_of_every_area() {
	slots_a_page 16
	drive burst a sprintf 6 4994
	shout a 5000
	drive burst a sprintf 3 2998
	echo '1 keep' >"$LOG/pages"
	assert_numbers a "0:$((3001 - slots))-3000" 1:3-4 "2:$((5001 - slots))-5000"
}

test_growing_a_wrapped_area_adds_room() {
	slots_a_page 16
	drive burst a sprintf 6 4995
	echo '3 keep' >"$LOG/pages"
	drive burst a sprintf 5001 $((slots + 1))
	assert_numbers a 0:1-2 1:3-4 "2:$((5002 - 2 * slots))-$((5001 + slots))"
}

test_keep_does_not_revive_flushed_entries() {
	echo 1 >"$LOG/flush"
	echo '3 keep' >"$LOG/pages"
	assert_numbers a 0:1-2 2:5
}

test_keep_loses_nothing_beside_a_writer() {
	new_log b 64 1 16 sprintf
	drive writer b sprintf 1 3000 10
	for pages in 65 66 64 67 65 64; do echo "$pages keep" >"$VIEWS/b/pages"; done
	drive writer_stop
	assert_numbers b "0:1-$reply"
}

test_resize_past_a_quarter_of_ram_changes_nothing() {
	field /proc/meminfo MemTotal:
	third=$((${value% kB} / (PAGE_SIZE / 1024) / 4 / 3 + 1))
	for size in $third "$third keep" 2147483647; do
		assert_refused "$LOG/pages" "$size" 'Cannot allocate memory'
	done
	assert_untouched
}

cpu_is_coming_online() {
	get /sys/module/dbf_test_hotplug/parameters/called
	[ "$value" = Y ]
}

test_resize_does_not_deadlock_against_a_hotplug_callback() {
	online=/sys/devices/system/cpu/cpu1/online
	[ -e "$online" ] || skip "this kernel cannot take a CPU offline"
	load_module dbf_test_hotplug share=a
	echo 0 >"$online"
	echo '3 keep' >"$LOG/pages"
	echo 1 >"$online" &
	wait_until 60 cpu_is_coming_online
	echo '2 keep' >"$LOG/pages"
	wait $!
	assert_files "$VIEWS" a hotplug hotplug~2
	assert_untouched
}

test_racing_resizes_leave_a_working_log() {
	use_all_cpus
	drive writer a sprintf 1 -1 20
	for size in 0 4 '4 keep'; do
		for _ in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15; do
			echo "$size" >"$LOG/pages" || fail "the resize to $size failed"
		done &
	done
	wait
	drive writer_stop
	get "$LOG/pages"
	expect "a 3 $value 3 16" info a
	expect $((value > 0)) event a 1 sprintf 1
}

run_tests
