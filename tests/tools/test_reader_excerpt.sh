#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Reading back the numbered and checked lines that dump_on_oops prints.
. "$(dirname "$0")/reader.sh"

CONSOLE=$FIXTURES/excerpt-v2.txt
LOG='level=3 pages=1 areas=1 buf_size=8 flags=0 omitted=0'

excerpt() {
	python3 "$TOP/tests/tools/excerpt.py" "$@"
}

# sealed ID TEXT...: an excerpt of the log "a", with a message each second from $first.
sealed() {
	id=$1 second=${first:-1}
	shift
	{
		printf '%s\n' 'begin version=2 boot_offset=1700000000000000000' "log a $LOG"
		for text; do
			printf 'text a 0 %s.000000 3 cpu0 ?: %s\n' $((1700000000 + second)) "$text"
			second=$((second + 1))
		done
		echo 'end other_logs=0 omitted=0'
	} | excerpt seal "$id"
}

# assert_reads_after SED: as the file itself does, and without a word.
assert_reads_after() {
	sed "s/^[^]]*\] //; $1" "$CONSOLE" >log
	json log
	assert_status 0
	assert_eq "$err" ''
	"$DBF" show --format json --from "$CONSOLE" | assert_output
}

test_entries_equal_those_of_the_running_system() {
	json "$CONSOLE"
	assert_status 0
	fields='select(.log and .time) | .time |= .[:26] | del(.caller)'
	jq -c "$fields" "$OUT" >actual
	grep -v -e 'link up' -e '"number [12]"' "$FIXTURES/excerpt-v2.jsonl" |
		jq -c "$fields" | assert_same actual -
	assert_shows 'lost 2|number 3|number 4|number 5|number 6' "$CONSOLE" ring
	run "$DBF" list --format json --from "$CONSOLE" net
	assert_jq '[.level, .pages, .areas, .buf_size] | @csv' 3,1,2,32
}

test_example_of_the_specification_is_read() {
	grep 'dbf: ~' "$TOP/include/uapi/dbf_stream.h" >log
	json log
	assert_status 0
	assert_jq '.text // .data // .cause // .lost' 'eth0: no link|17|a long message|45434b44'
	assert_jq '.logs // empty | @csv' '"net"'
}

test_pids_can_be_chosen() {
	pid=$(jq -s 'map(.pid // empty)[0]' "$FIXTURES/excerpt-v2.jsonl")
	json "$CONSOLE" io --pid "$pid"
	assert_jq .pid "$pid|$pid"
}

test_what_loggers_add_does_not_matter() {
	assert_reads_after ''
	assert_reads_after 's/^/Dec 25 10:10:24 dbf kernel: /; s/$/#015/'
	assert_reads_after 's/^/[2026-12-25 10:10:24] \x00[ 1.5] /; s/$/\r\r/'
	assert_reads_after 's/\\/\\x5c/g; s/^/0,411,12662291,-;/'
	assert_reads_after 's/^dbf: /\x1b[33mdbf\x1b[0m: \x1b[1m/; s/$/\x1b[0m/'
	assert_reads_after 's/ /\xc2\xa0/g; s/^/> /'
	assert_reads_after 's/ /  /g'
	assert_reads_after 's/^dbf: //'
}

# tests/slow/test_excerpt_damage.sh runs these two for longer.
test_order_copies_and_wrapping_do_not_matter() {
	run excerpt harmless "$DBF" "$CONSOLE" 100
	assert_status 0
}

test_no_damage_is_silent_or_invents_an_entry() {
	run excerpt harmful "$DBF" "$CONSOLE" 300
	assert_status 0
	assert_ge "$out" 200 'the damages that were noticed'
}

test_each_bad_line_is_named_and_the_rest_is_shown() {
	sealed 3f2a one '2400 rpm' three four five six seven |
		sed 's/2400/240/; /four/d; /five/d; s/seven.*/sev/' >log
	json log
	assert_status 3
	assert_jq '.text // "gap"' 'one|gap|three|gap|six|gap'
	assert_same "$ERR" - <<-'END'
		dbf: log: line 4: skipped, as it is cut, changed or mixed with other output
		dbf: log: line 6: the excerpt lacks 2 of its lines before it, from number 6
		dbf: log: line 7: skipped, as it is cut, changed or mixed with other output
	END
}

test_versions_and_prose_are_no_lines_of_an_excerpt() {
	{ echo 'firmware 1.2~2023.11 loaded' && echo '~1500.5 rpm' && sealed 3f2a one; } >log
	assert_shows one log
}

test_missing_start_and_end_are_named() {
	sealed 3f2a one two | sed '1d; $d' >log
	json log
	assert_status 3
	assert_contains "$err" 'line 1: the excerpt lacks 1 of its lines before it, from number 1'
	assert_contains "$err" 'line 3: the end of the excerpt is missing after it'
}

test_entry_that_lacks_its_second_line_is_marked() {
	grep -v ' more ' "$CONSOLE" >log
	json log
	assert_status 3
	assert_jq 'select(.cut) | .log' 'net|io'
	assert_match "$out" '"text":"1\\u00b5 2[^"]*\[cut\]"'
}

test_whole_copy_makes_up_for_a_damaged_one() {
	{ sealed 3f2a one two | sed 's/one/onf/; /two/d' && sealed 3f2a one two; } >log
	assert_shows 'one|two' log
}

test_excerpt_without_a_whole_line_does_not_blame_dump_on_oops() {
	sed 's/.......$/>/' "$CONSOLE" >log
	json log
	assert_status 3
	assert_contains "$err" 'no entry in this text is whole'
}

test_second_excerpt_adds_only_what_is_new_even_with_the_same_id() {
	{ sealed 3f2a one two && first=2 sealed 77b0 two three; } >log
	assert_shows 'one|two|three' log
	tac log >reversed
	assert_shows 'one|two|three' reversed
	assert_eq "$err" ''
	{ sealed 3f2a one && sealed 3f2a one two | sed 1,2d; } >log
	json log
	assert_status 3
}

test_excerpts_of_two_machines_are_damage() {
	sealed 3f2a one two >here
	first=5 sealed 77b0 three four | paste -d '\n' here - >log
	json log
	assert_error 3 'two excerpts overlap'
	assert_jq .text 'one|two|three|four'
}

test_old_and_new_excerpts_can_share_a_file() {
	{ cat "$FIXTURES/console.txt" && sealed 3f2a new; } >log
	assert_shows new log a
	assert_shows 'number 9' log gone
}

test_later_version_is_refused_and_a_later_word_is_not() {
	printf '%s\n' 'begin version=3' 'end' | excerpt seal 3f2a >log
	json log
	assert_error 1 'of a newer dbf'
	printf '%s\n' 'begin version=2' "log a $LOG new=1" 'novel 1 2' \
		'text,new a 0 1.000000 3 cpu0 ?: one' 'end' | excerpt seal 3f2a >log
	assert_shows one log
}

test_dmesg_merges_the_kernel_lines_of_the_file() {
	{ echo '<3>[    1.500000] disk failed' && echo '[    2.500000] Kernel panic' &&
		sealed 3f2a one two | sed 's/^/[    3.000000] /'; } >log
	assert_shows 'one|disk failed|two|Kernel panic' log --dmesg
	assert_eq "$err" ''
	assert_jq 'select(.kernel) | .level' '3|null'
	sed -E 's/^(<3>)?\[ *([0-9])\.([0-9]*)\] /11,1,\2\3,-;/' log >kmsg
	assert_shows 'one|disk failed|two|Kernel panic' kmsg --dmesg
	assert_jq 'select(.kernel) | .level' '3|3'
	tac log >reversed
	json reversed --dmesg
	assert_contains "$err" 'the newest line comes first'
}

test_board_without_a_clock_needs_no_estimate() {
	for offset in 0 -700000000; do
		{ echo '[    2.500000] disk failed' && printf '%s\n' \
			"begin version=2 boot_offset=$offset" "log a $LOG" \
			'text a 0 1.000000 3 cpu0 ?: one' 'text a 0 3.000000 3 cpu0 ?: two' end |
			excerpt seal 3f2a | sed 's/^/[    9.000000] /'; } >log
		assert_shows 'one|disk failed|two' log --dmesg
		assert_eq "$err" ''
	done
}

run_tests
