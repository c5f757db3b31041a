#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The mirror holds dmesg's lines, with their levels.
# guest: --modules tests/guest/failing
. "$(dirname "$0")/failing.sh"

teardown() {
	echo Y >/sys/module/printk/parameters/time
}

# Both in the form "LEVEL TEXT", a line of text a line.
assert_mirror_is_dmesg() {
	mirrored | awk '{ gsub(/\\n/, "\n" $1 " "); print }' >mirror
	dmesg -r | sed -E 's/^<([0-9]+)>(\[ *[0-9]+\.[0-9]{6}\] )?/\1 /' |
		awk '{ level = $1 % 8; sub(/^[0-9]+/, level); gsub(/[^ -~]/, "."); print }' >expected
	assert_same mirror expected
}

say_all_kinds() {
	for text in '7hidden from the console\n' '3no newline' '3and none again' \
		'4in' 'c three' 'c parts\n' '5two\nlines\n' '6\n' '6[ok] [ 1.5] brackets\n' \
		'2a\n\nb\n\n'; do
		printf '%s\n' "$text" >"$NOISY/say"
	done
	printf '<13>from a program' >/dev/kmsg
	kernel_says 6 'the end'
}

test_mirror_is_dmesg_from_the_start_of_boot() {
	reload_dbf kmsg_kb=256
	say_all_kinds
	assert_mirror_is_dmesg
	assert_match "$(mirrored)" '^5 Linux version'
	# powerpc describes its MMU before that line.
	[ "$(uname -m)" = ppc64le ] ||
		assert_match "$(mirrored | head -n 3)" 'Linux version|Booting Linux'
	assert_match "$(mirrored)" '^4 in three parts$'
}

test_mirror_needs_no_timestamps() {
	echo N >/sys/module/printk/parameters/time
	reload_dbf kmsg_kb=256
	say_all_kinds
	assert_mirror_is_dmesg
}

test_messages_keep_their_place_among_entries() {
	reload_dbf
	new_log a 1 1 16
	for number in 1 2 3 4 5; do
		say a "$number"
		printf '%s\n' "7message $number\\n" >"$NOISY/say"
	done
	assert_eq "$(dbf show --dmesg --tail 10 2>/dev/null | sed -En 's/.*(number|message) ([0-9])$/\1\2/p' | xargs)" \
		'number1 message1 number2 message2 number3 message3 number4 message4 number5 message5'
}

run_tests
