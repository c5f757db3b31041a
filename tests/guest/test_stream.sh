#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The files under dbf/: records, stats, mark and .status.
. "$(dirname "$0")/helpers.sh"

RECORDS=$EXTRAS/a/records
STATS=$EXTRAS/a/stats

test_records_hold_entries_area_by_area() {
	new_log a 1 2 16
	drive exception a 0 length 20
	shout a 1
	drive event a 3 text abc
	assert_pass 'raw 0 0+2 0 exception abcdefghijklmnopqrst............' \
		'raw 0 2+1 3 abc.............' 'message 1 0+1 1 exception number 1\n' \
		end <"$RECORDS"
}

test_records_name_their_log_and_time() {
	new_log a 1 1 16 sprintf
	say a 1
	print-records -o <"$RECORDS" >origin
	read -r id time cpu _ <origin
	assert_fields "$STATS" "id=$id"
	get "$VIEWS/a/sprintf"
	assert_contains "$value" "$(printf '%011d:%06d 1 - %04d' \
		$((time / 1000000000)) $((time / 1000 % 1000000)) "$cpu")"
}

test_reads_may_cut_records_anywhere() {
	new_log a 1 1 16
	drive burst a sprintf 1 3
	for size in 1 57; do
		assert_eq "$(print-records -s "$size" <"$RECORDS")" "$(print-records <"$RECORDS")"
	done
}

test_each_pass_holds_what_is_new_to_its_reader() {
	new_log a 1 1 16
	exec 3<"$RECORDS" 4<"$RECORDS"
	assert_pass end <&3
	say a 1
	assert_pass 'message 0 0+1 1 number 1\n' end <&3
	say a 2
	assert_pass 'message 0 1+1 1 number 2\n' end <&3
	assert_pass 'message 0 0+1 1 number 1\n' 'message 0 1+1 1 number 2\n' end <&4
}

test_lapped_reader_is_told_what_it_lost() {
	new_log a 1 1 16
	slots_a_page 16
	exec 3<"$RECORDS"
	say a 0
	print-records <&3 >/dev/null
	drive burst a sprintf 1 $((slots + 7))
	assert_lines "$(print-records <&3 | head -n 2)" 'gap 0 1+7' \
		'message 0 8+1 1 number 8\n'
}

test_flush_is_a_gap_only_to_those_who_missed_entries() {
	new_log a 1 1 16
	exec 3<"$RECORDS"
	say a 1 2
	echo 0 >"$VIEWS/a/flush"
	say a 3
	assert_pass 'gap 0 0+2' 'message 0 2+1 1 number 3\n' end <&3
	assert_pass 'message 0 2+1 1 number 3\n' end <"$RECORDS"
}

test_cursor_survives_resizes() {
	new_log a 1 1 16
	exec 3<"$RECORDS"
	say a 1
	print-records <&3 >/dev/null
	say a 2
	echo '2 keep' >"$VIEWS/a/pages"
	assert_pass 'message 0 1+1 1 number 2\n' end <&3
	say a 3
	echo 0 >"$VIEWS/a/pages"
	echo 1 >"$VIEWS/a/pages"
	say a 4
	assert_pass 'gap 0 2+1' 'message 0 3+1 1 number 4\n' end <&3
}

test_open_records_give_the_last_words_of_an_unregistered_log() {
	new_log a 1 1 16
	exec 3<"$RECORDS"
	say a 1
	drive unregister a
	assert_pass 'message 0 0+1 1 number 1\n' 'end closed' <&3
	assert_not_contains "$(print-records <&3)" message
}

test_stats_describe_the_log() {
	new_log a 2 3 20 hex_ascii value sprintf
	drive exception a 1 length 41
	drive level a -1
	assert_fields "$STATS" name=a closed=0 level=-1 pages=2 areas=3 buf_size=20 \
		active_area=1 'view=hex_ascii hex_ascii' 'view=custom value' \
		'view=sprintf sprintf' written=3 flushed=0 overwritten=0 dropped=0 \
		cut=0 unknown_callers=0
	drive unview a value
	assert_not_contains "$(cat "$STATS")" custom
}

test_stats_account_for_every_slot() {
	new_log a 2 1 16
	slots_a_page 16
	drive burst a int 0 $((2 * slots + 5))
	assert_fields "$STATS" written=$((2 * slots + 5)) overwritten=5 flushed=0
	echo '1 keep' >"$VIEWS/a/pages"
	assert_fields "$STATS" written=$((2 * slots + 5)) overwritten=$((slots + 5))
	echo - >"$VIEWS/a/flush"
	assert_fields "$STATS" overwritten=0 flushed=$((2 * slots + 5))
	say a 1
	echo 1 >"$VIEWS/a/pages"
	assert_fields "$STATS" written=$((2 * slots + 6)) flushed=$((2 * slots + 6))
}

test_id_of_a_log_is_not_reused() {
	new_log a 1 1 4
	field "$STATS" id
	first=$value
	drive unregister a
	new_log a 1 1 4
	field "$STATS" id
	assert_ge "$value" $((first + 1)) "the second id"
}

test_status_describes_the_machine() {
	field /proc/self/smaps KernelPageSize:
	case $(uname -m) in i?86) word=4 ;; *) word=8 ;; esac
	assert_fields "$EXTRAS/.status" version=3 "release=$(uname -r)" \
		"arch=$(uname -m)" page_size=$((${value% kB} * 1024)) "word_size=$word"
}

test_boot_offset_turns_a_time_into_that_of_printk() {
	reload_dbf
	new_log a 1 1 16
	echo before the entry >/dev/kmsg
	say a 1
	echo after the entry >/dev/kmsg
	field "$EXTRAS/.status" boot_offset
	ms=$((($(print-records -o <"$RECORDS" | cut -d' ' -f2) - value) / 1000000))
	dmesg | awk -F '[][]' '/ the entry$/ { printf "%d ", $2 * 1000 }' >bounds
	read -r before after <bounds || :
	# The two clocks drift apart a little.
	assert_ge "$ms" $((before - 100)) "the time in ms"
	assert_le "$ms" $((after + 100)) "the time in ms"
}

test_mark_logs_a_message_of_level_0() {
	new_log a 1 1 16 sprintf
	echo 'sync=7 100%s' >"$EXTRAS/a/mark"
	printf bare >"$EXTRAS/a/mark"
	assert_view a/sprintf '00 0 - sync=7 100%s' '00 0 - bare'
}

test_mark_refuses_what_it_cannot_log_whole() {
	new_log a 1 1 16 sprintf
	longest=$(printf '%0254d' 0)
	echo "$longest" >"$EXTRAS/a/mark"
	assert_refused "$EXTRAS/a/mark" "${longest}0" ''
	assert_eq "$(attempt write-unmapped "$EXTRAS/a/mark")" 'Bad address'
	echo - >"$VIEWS/a/level"
	assert_refused "$EXTRAS/a/mark" off 'No data available'
	assert_view a/sprintf "00 0 - $longest"
}

test_global_mark_registers_its_log_on_first_use() {
	assert_not [ -e "$VIEWS/dbf_mark" ]
	echo id=1 >"$EXTRAS/.mark"
	echo id=2 >"$EXTRAS/.mark"
	assert_view dbf_mark/sprintf '00 0 - id=1' '00 0 - id=2'
	assert_files "$VIEWS" dbf_mark
}

run_tests
