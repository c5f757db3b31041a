#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Reading back excerpts of version 1, which have neither numbers nor checks.
. "$(dirname "$0")/reader.sh"

CONSOLE=$FIXTURES/console.txt
HEADER='00 01700000000:000001 3 - 0000 <?> '
LOG='log level=3 pages=1 areas=1 buf_size=8 omitted=0'

# As in reader.sh, but without the note that every such excerpt draws.
json() {
	run "$DBF" show --format json --from "$@"
	sed -i '/ is of an older dbf.ko: /d' "$ERR"
	err=$(cat "$ERR")
}

# assert_reads_with_prefix SED: in place of printk's time stamp.
assert_reads_with_prefix() {
	sed "s/^\[[^]]*\] //; $1" "$CONSOLE" >log
	json log
	assert_status 0
	"$DBF" show --format json --from "$CONSOLE" | assert_output
}

test_entries_equal_those_of_the_running_system() {
	json "$CONSOLE"
	assert_status 0
	fields='select(.time) | .time |= .[:26] | del(.caller)'
	jq -c "$fields" "$OUT" >actual
	grep -v -e 'link up' -e 'number 3' "$FIXTURES/entries.jsonl" |
		jq -c "$fields" | assert_same actual -
}

test_one_note_says_that_cut_lines_cannot_be_told() {
	cat "$CONSOLE" "$CONSOLE" >log
	run "$DBF" show --from log
	assert_error 0 'its lines have no check'
}

test_pids_are_shown_and_can_be_chosen() {
	printf 'dbf: a: %s\n' "$LOG" "text,pid=41 $HEADER one" \
		"text,nmi,pid=42 01${HEADER#00} two" >log
	json log
	assert_jq .pid '41|42'
	assert_shows two log --pid 42
}

test_omitted_entries_are_a_gap_and_geometry_is_known() {
	assert_shows 'lost 3|number 4|number 5|number 6' "$CONSOLE" ring
	run "$DBF" list --format json --from "$CONSOLE" net
	assert_jq '[.level, .pages, .areas, .buf_size, .lost] | @csv' 6,1,2,32,1
}

test_prefixes_of_loggers_do_not_matter() {
	assert_reads_with_prefix ''
	assert_reads_with_prefix 's/^/Dec 25 10:10:24 dbf kernel: /'
	assert_reads_with_prefix 's/^/<0>[   12.662291][  T123] /'
	assert_reads_with_prefix 's/^/[2026-12-25 10:10:24] \x00[ 1.5] /; s/$/\r\r/'
	assert_reads_with_prefix 's/\\/\\x5c/g; s/^/0,411,12662291,-;/'
	assert_reads_with_prefix 's/^dbf: /\x1b[33mdbf\x1b[0m: \x1b[1m/; s/$/\x1b[0m/'
	assert_reads_with_prefix 's/ /\xc2\xa0/g; s/^/> /'
	assert_reads_with_prefix 's/^/usb 1-1: new device\n/'
}

test_kernel_lines_around_an_excerpt_draw_no_note() {
	{ echo '[    1.000000] booting' && sed '5a[   12.674000] usb 1-1: new device' "$CONSOLE" &&
		echo '[   13.000000] Rebooting in 5 seconds..'; } >log
	json log
	assert_status 0
	assert_eq "$err" ''
}

test_kernel_log_without_an_excerpt_names_dump_on_oops() {
	echo '[    1.000000] Kernel panic - not syncing' >log
	json log
	assert_error 1 dump_on_oops
}

test_escaped_cr_is_no_part_of_a_line() {
	for cr in '#015' '^M' '\\r' '#015#015'; do
		assert_reads_with_prefix "1s/^/other line\\n/; s/\$/$cr/"
	done
}

test_copies_of_each_line_count_once_but_equal_pieces_stay() {
	assert_reads_with_prefix p
	assert_reads_with_prefix 'p; p'
	printf 'dbf: %s\n' 'begin of dump' "a: $LOG" \
		"a: data $HEADER 01" 'a: more 00' 'a: more 00' \
		'end of dump' >log
	assert_shows 010000 log
	sed p log >twice
	assert_shows 010000 twice
}

test_two_machines_that_cannot_be_told_apart_are_damage() {
	sed 's/^[^]]*] //; p; s/01798193418/01798193419/' "$CONSOLE" >log
	json log
	assert_status 3
}

# boot OFFSET: a console log with an oops and an excerpt, which may give its offset.
boot() {
	cat <<-END
		[    1.000000] driver loaded
		login:
		<1>[    5.000000][    C2] BUG: kernel NULL pointer dereference
		[    5.100000] dbf: begin of dump$1
		[    5.100000] dbf: a: $LOG
		[    5.100001] dbf: a: text 00 01700000000:500000 3 - 0000 <?>  early
		[    5.100002] dbf: a: text 00 01700000004:000000 3 - 0000 <?>  late
		[    5.100003] dbf: end of dump
		[    5.200000] Kernel panic
	END
}

test_dmesg_merges_the_kernel_lines_of_the_file() {
	boot ' boot_offset=1700000000000000000' >log
	assert_shows 'early|late' log
	assert_shows 'early|driver loaded|late|BUG: kernel NULL pointer dereference|Kernel panic' log --dmesg
	assert_eq "$err" ''
	assert_jq 'select(.text | startswith("BUG")) | "\(.time) \(.cpu)"' \
		'2023-11-14T22:13:25.000000000Z 2'
	sed p log >twice
	assert_shows 'early|driver loaded|late|BUG: kernel NULL pointer dereference|Kernel panic' twice --dmesg
}

test_dmesg_without_an_offset_puts_the_excerpt_behind_the_newest_entry() {
	{ echo '[   99.000000] an earlier boot' && boot ''; } >log
	assert_shows 'early|late' log
	assert_eq "$err" ''
	assert_shows 'driver loaded|early|BUG: kernel NULL pointer dereference|late|Kernel panic' log --dmesg
	assert_contains "$err" 'is an estimate'
	assert_contains "$err" 'boots without an excerpt'
	boot '' | sed 's/^.*\] /Mar  9 16:00:00 n7 kernel: /' >messages
	assert_shows 'early|late|driver loaded|BUG: kernel NULL pointer dereference|Kernel panic' messages --dmesg
}

test_pieces_are_joined() {
	cat >log <<-END
		dbf: a: b: $LOG
		dbf: a: b: text $HEADER one\\x20
		dbf: a: b: more two
		dbf: a: b: line
		dbf: a: b: line four
		dbf: c: $LOG
		dbf: c: data $HEADER 01
		dbf: c: more 02
	END
	assert_shows 'one two//four|0102' log
	assert_jq '"\(.log) \(.symbol)"' 'a: b null|c null'
}

test_second_excerpt_adds_only_what_is_new() {
	{ sed '/number 6/d' "$CONSOLE" && cat "$CONSOLE"; } |
		sed 's/987861\(.*number 6\)/987862\1/' >log
	assert_shows 'lost 3|number 4|number 5|number 6' log ring
}

test_excerpt_that_is_cut_off_is_damage() {
	head -n 5 "$CONSOLE" >log
	json log
	assert_error 3 'the end of an excerpt is missing'
	assert_contains "$out" 'number 5'
	tail -n +4 "$CONSOLE" >log
	json log
	assert_status 3
	assert_contains "$err" 'the beginning of an excerpt'
}

test_data_that_the_kernel_cut_is_marked() {
	printf 'dbf: a: %s\n' "$LOG" "data $HEADER 01" 'more 02[cut]' >log
	assert_shows 0102 log
	assert_jq .cut true
}

test_piece_without_its_entry_is_damage_but_a_note_of_dbf_is_not() {
	sed 3d "$CONSOLE" >log
	json log
	assert_error 3 'line 3: the start of this entry is missing'
	{ echo 'dbf: mail: line 5: skipped, not an entry' && entry 1 one; } >log
	assert_shows one log
}

test_text_goes_on_behind_a_line_that_may_be_cut() {
	sed '3a login:' "$CONSOLE" >log
	json log net
	assert_error 3 'line 4: skipped: the line before it was wrapped, or mixed'
	assert_contains "$out" '"two[cut]\nlines, '
}

test_garbled_lines_are_damage() {
	cat >log <<-END
		dbf: a: data $HEADER 01usb 1-1: new device
		dbf: a: more 02
		dbf: a: text 00 0170usb 1-1: new device
	END
	json log
	assert_status 3
	assert_jq 'select(.time) | "\(.data) \(.cut)"' '01 true'
	assert_contains "$err" 'line 1: the end'
	assert_contains "$err" 'line 3: a damaged entry'
	sed '4s/line l/liusb 1-1/' "$CONSOLE" >log
	json log
	assert_error 3 'line 4: a garbled line'
}

run_tests
