#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Views of all kinds, and debug_dump().
. "$(dirname "$0")/helpers.sh"

ints() {
	local number

	for number; do expect 1 event a 1 int "$number"; done
}

# dump VIEW SIZE ORDER: of the log a. The text is left in $text.
dump() {
	drive dump a "$@"
	tail -n +2 /proc/dbf_test >dumped
	text=$(cat dumped)
	assert_eq "$reply" "$(wc -c <dumped)" "debug_dump()'s result"
}

test_header_has_fixed_columns() {
	new_log a 1 2 4 hex_ascii
	drive exception a 0 text ECKD
	get "$VIEWS/a/hex_ascii"
	assert_match "$value" "^00 0[0-9]{10}:[0-9]{6} 0 \\* 000[0-9] \
[0-9a-f]{$((WORD_SIZE * 2))}  45 43 4b 44 \\| ECKD\$"
}

test_callbacks_run_as_prolog_then_header_and_format() {
	new_log a 1 2 4 all
	ints 7
	drive exception a 2 int 8
	ints 9
	assert_view a/all 'all of a: private' '<0 1 0>value=7' '<0 2 1>value=8' \
		'<1 1 0>value=9'
}

test_any_callback_may_be_missing() {
	new_log a 1 1 4 prolog header format input none
	assert_view a/prolog 'prolog of a: alone'
	ints 1 2
	assert_view a/prolog 'prolog of a: alone'
	assert_view a/header '<0 1 0><0 1 0>'
	assert_view a/format value=1 value=2
	assert_view a/input
	assert_view a/none
}

test_view_sees_the_fields_that_the_default_header_prints() {
	new_log a 1 2 4 value fields
	drive exception a 2 int 1
	ints 2
	assert_view a/value '00 2 * value=1' '01 1 - value=2'
	assert_eq "$(cat "$VIEWS/a/fields")" "$(cat "$VIEWS/a/value")"
}

test_custom_view_gets_each_part_of_a_split_entry() {
	new_log a 1 1 4 all
	drive exception a 1 raw 0100000102000002
	assert_view a/all 'all of a: private' '<0 1 0>value=16777217' \
		'<0 1 1>value=33554434'
}

test_custom_view_gets_the_text_of_a_message() {
	new_log a 1 1 4 in_buf text sprintf
	say a 1 2
	assert_view a/in_buf 'in_buf=number 1' 'in_buf=number 2'
	drive event a 1 text raw
	assert_eq "$(cat "$VIEWS/a/text")" "$(cat "$VIEWS/a/sprintf")"
}

test_input_callback_gets_the_write_and_gives_its_result() {
	new_log a 1 1 4 input hex_ascii
	echo note >"$VIEWS/a/input"
	assert_refused "$VIEWS/a/input" '!' 'out of range'
	assert_view a/hex_ascii '00 1 - 6e 6f 74 65 | note'
}

test_write_to_a_view_without_input_gives_eperm() {
	new_log a 1 1 4 hex_ascii value
	assert_refused "$VIEWS/a/hex_ascii" 1 'Operation not permitted'
	assert_refused "$VIEWS/a/value" 1 'Operation not permitted'
}

test_log_has_at_most_ten_views_with_its_controls() {
	new_log a 1 1 4 hex_ascii sprintf value text all prolog header
	expect -1 view a format
	assert_files "$VIEWS/a" all flush header hex_ascii level pages prolog \
		sprintf text value
	expect 0 unview a text
	expect 0 view a format
	expect -1 view a text
}

test_view_cannot_take_a_name_twice() {
	new_log a 1 1 4 value
	expect -1 view a value
	expect -1 view a level
	assert_value "$VIEWS/a/level" 3
	expect 0 unview a value
	assert_files "$VIEWS/a" flush level pages
}

test_only_a_registered_view_can_be_unregistered() {
	new_log a 1 1 4 value
	new_log b 1 1 4 value
	expect -1 unview a hex_ascii
	expect -1 unview a level
	expect 0 unview a value
	expect -1 unview a value
	drive view a NULL
	drive unview a NULL
	assert_files "$VIEWS/a" flush level pages
	assert_files "$VIEWS/b" flush level pages value
}

test_open_view_gives_eio_after_it_is_unregistered() {
	new_log a 1 1 4 format
	ints 1
	exec 3<"$VIEWS/a/format"
	expect 0 unview a format
	expect 0 view a format
	assert_unreadable 'Input/output error' <&3
	assert_view a/format value=1
}

test_reader_sees_the_log_as_it_was_at_open() {
	new_log a 1 1 4 format
	ints 1 2
	exec 3<"$VIEWS/a/format"
	drive burst a int 3 5000
	echo - >"$VIEWS/a/flush"
	echo 2 >"$VIEWS/a/pages"
	assert_lines "$(cat <&3)" value=1 value=2
}

test_reads_of_any_size_give_the_same_text() {
	new_log a 1 1 16 sprintf
	drive burst a sprintf 1 20
	whole=$(cat "$VIEWS/a/sprintf")
	for size in 1 61 1000000; do
		assert_eq "$(dd if="$VIEWS/a/sprintf" "bs=$size" 2>/dev/null)" "$whole"
	done
}

test_callback_may_log_to_its_own_log() {
	new_log a 1 1 4 logging format
	ints 1 2
	assert_view a/logging value=1 value=2
	assert_view a/format value=1 value=2 value=101 value=102
}

test_callback_that_returns_an_error_leaks_no_bytes() {
	new_log a 1 1 4 failing
	ints 1
	run cat "$VIEWS/a/failing"
	assert_eq "$(wc -c <"$OUT")" 0 "the length of the text"
}

test_entry_of_600_bytes_prints_whole() {
	new_log a 1 1 600 hex_ascii
	drive event a 1 length 600
	view a/hex_ascii
	assert_eq ${#text} $((7 + 600 * 3 + 2 + 600)) "the length of the line"
	assert_match "$text" '^00 1 - [0-9a-f ]+ 7a 61 62 \| [a-z]+zab$'
}

test_unsized_callback_gets_a_guarded_64_kib() {
	new_log a 1 1 4 filling
	cat "$VIEWS/a/filling" >filled
	assert_eq "$(wc -c <filled)" 65536 "the length"
	assert_eq "$(tail -n 1 filled)" guarded
}

test_sized_and_unsized_views_work_on_one_log() {
	new_log a 1 1 4 value sprintf
	load_module dbf_test_sized share=a
	ints 5
	assert_view a/sized 'sized of a' '<0 1>value=5'
	assert_view a/value '00 1 - value=5'
	say a 6
	assert_eq "$(cat "$VIEWS/a/sized_text")" "$(cat "$VIEWS/a/sprintf")"
}

test_sized_view_past_64_kib_is_cut_and_marked() {
	new_log a 1 1 4
	load_module dbf_test_sized share=a
	ints 60000 70000 2
	cat "$VIEWS/a/sized_wide" >wide
	assert_lines "$(tr -d ' ' <wide)" 7 '[cut]' 7
	assert_eq "$(head -n 1 wide | wc -c)" 60000 "the length of the whole line"
	length=$(($(wc -c <wide) - 60000 - 2))
	assert_ge "$length" 65500 "the length of the cut line"
	assert_le "$length" 65536 "the length of the cut line"
}

test_client_can_be_unloaded_while_its_view_is_open() {
	load_module dbf_test_client own=own
	exec 3<"$VIEWS/own/client"
	rmmod dbf_test_client
	assert_unreadable 'Input/output error' <&3
}

test_views_that_a_client_leaves_behind_go_with_it() {
	new_log a 1 1 16 sprintf
	load_module dbf_test_client share=a careless=1
	assert_view a/copy 'seen by client'
	exec 3<"$VIEWS/a/client" 4<"$VIEWS/a/copy"
	mark_kernel_log
	rmmod dbf_test_client
	kernel_log
	assert_contains "$messages" dbf_test_client
	assert_files "$VIEWS/a" flush level pages sprintf
	assert_unreadable 'Input/output error' <&3
	assert_unreadable 'Input/output error' <&4
}

in_callback() {
	get /sys/module/dbf_test_client/parameters/in_callback
	[ "$value" = Y ]
}

# The client warns if its callback is still running when the view has gone.
test_unloading_a_client_waits_for_its_callback() {
	new_log a 1 1 16
	for log in share=a own=own; do
		load_module dbf_test_client "$log" delay_ms=1500
		while cat "$VIEWS/${log#*=}/client"; do :; done >seen 2>error &
		wait_until 60 in_callback
		rmmod dbf_test_client
		wait
		assert_match "$(cat error)" 'Input/output error|No such file'
		assert_lines "$(sort -u seen)" 'seen by client'
	done
}

test_dump_gives_what_the_file_would() {
	new_log a 1 2 16 sprintf all
	shout a 1
	say a 2
	for name in sprintf all; do
		dump "$name" 4096 forward
		assert_eq "$text" "$(cat "$VIEWS/a/$name")"
	done
}

test_dump_in_reverse_gives_the_newest_first() {
	new_log a 1 2 4
	ints 1
	drive exception a 1 int 2
	drive exception a 1 int 3
	ints 4
	dump format 100 forward
	assert_lines "$text" value=1 value=2 value=4 value=3
	dump format 100 reverse
	assert_lines "$text" value=4 value=3 value=2 value=1
}

test_dump_holds_only_whole_entries() {
	new_log a 1 1 4
	ints 1 2 3
	dump format 17 forward
	assert_lines "$text" value=1 value=2
	dump format 16 reverse
	assert_lines "$text" value=3
	dump format 8 forward
	assert_lines "$text"
	drive dump a format 0 forward
	assert_le "$reply" 0 "the result for no buffer"
}

run_tests
