#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Filters, formats and the manners of dbf show.
. "$(dirname "$0")/reader.sh"

ESC=$(printf '\033')

test_level_cpu_and_area_filter() {
	assert_shows 'timeout, rc=-110|giving up' "$PASTE" --level 1
	assert_shows 'dead2041' "$PASTE" --cpu 13
	assert_shows 'retry 10|giving up' "$PASTE" --area 1 --grep '[gy] '
}

test_times_are_dates_epoch_seconds_or_before_the_last_entry() {
	for time in 2023-11-14T22:20:00Z '2023-11-14 22:20' 1700000400 101s 2min \
		@1700000400.000001 1700000400:000001 2023-11-15T03:50:00.000001+05:30 \
		'2023-11-14 17:20 -0500' '1.7 minutes ago' -1m41s; do
		assert_shows 'dead2041|giving up' "$PASTE" --since "$time"
	done
	assert_shows 'probe of port 1' "$PASTE" --until 1700000000.0001
	assert_shows 'retry 10' "$PASTE" --since 8min --until 5min
	assert_shows '' "$PASTE" --since 2023-11-15
}

test_dates_agree_with_the_date_command() {
	for second in 0 951782400 1709251199 1735689599 4107542400 9000000000; do
		entry $((second - 1700000000)) x >one
		date=$(date -ud "@$second" +%FT%T)
		json one --since "$date" --until "$date"
		assert_jq .time "$date.000000000Z"
	done
}

test_bad_values_are_usage_errors_that_name_them() {
	for option in --level=7 --level=-1 --cpu=x --area=1024 --tail= --since=25:15 \
		--since=2023-02-29 --until=5parsecs --until=99999999999999999999 \
		'--grep=(' --exceptions=x --context=3 --where=a \
		--where==1 --format=xml --clock=tai; do
		run "$DBF" show --from absent "$option"
		assert_error 2 "${option%%=*}: '${option#*=}'"
	done
	for command in 'show --bogus' 'show -x' 'show --from' 'list --format csv' \
		bogus 'status file' extract 'save a b c' level 'level a 7' 'level a b c' \
		'pages a x' 'pages a --discard' 'flush a x' 'keep-first a x' \
		'show -v' 'show -C1' 'show -A1 -gx --exceptions'; do
		# shellcheck disable=SC2086  # one word an argument
		run "$DBF" $command
		assert_error 2 --help
	done
}

test_every_command_has_help_with_an_example() {
	run "$DBF" --help
	assert_contains "$out" Examples:
	for command in list show status extract save level pages flush stop start \
		keep-first per-cpu; do
		assert_contains "$("$DBF" help "$command")" Example
		assert_contains "$out" "  $command "
	done
	assert_match "$("$DBF" --version)" '^dbf [0-9]+\.[0-9]+\.[0-9]+$'
}

test_globs_choose_logs_and_a_wrong_name_gets_the_nearest() {
	json "$SAVED" 'g*' 'i?'
	assert_jq .log 'io|io|io|gone'
	json "$SAVED" net rnig
	assert_error 1 "no such log 'rnig' (the nearest is 'ring'"
}

test_grep_sees_raw_data_as_it_is_shown() {
	assert_shows 45434b4400000000 "$SAVED" io --grep ECKD
	assert_shows 45434b4400000000 "$SAVED" io --grep '^45 43'
	json "$SAVED" net --grep '^lines'
	assert_jq .level 6
}

test_tail_counts_entries_and_keeps_the_gaps_among_them() {
	assert_shows 'number 5|number 6' "$SAVED" ring --tail 2
	assert_shows 'lost 2|number 3|number 4|number 5|number 6' "$SAVED" ring -n 4
	assert_shows '' "$SAVED" ring --tail 0
}

test_exceptions_come_with_the_entries_of_their_own_log() {
	json "$SAVED" io net --exceptions
	assert_jq '"\(.log) \(.level)"' 'net 1|io 0'
	json "$SAVED" io net --exceptions=1
	assert_jq '"\(.log) \(.level)"' 'net 6|io 1|net 1|io 0'
}

test_gap_is_hidden_only_where_it_cannot_matter() {
	assert_shows 'lost 2' "$SAVED" ring --grep 'number 1'
	assert_shows 'lost 2' "$SAVED" ring --until 2020-01-01
	assert_shows 'number 6' "$SAVED" ring --since 0s
	assert_shows '' "$SAVED" ring --area 1
}

test_gap_has_its_place_in_every_format() {
	run "$DBF" show --from "$SAVED" ring
	assert_match "$out" '^2026.* ring -- 2 slots lost in area 0 \(overwritten\) --$'
	json "$SAVED" ring
	assert_eq "$(head -n 1 "$OUT")" '{"log":"ring","area":0,"lost":2}'
	for format in s390dbf csv; do
		run "$DBF" show --from "$SAVED" ring --format $format
		assert_error 0 'ring: 2 slots lost in area 0'
		assert_not_contains "$out" lost
	done
}

test_views_change_how_entries_are_shown() {
	assert_shows 'ECKD....' "$SAVED" io --level 0 --view ebcdic
	assert_shows 'ECKD....' "$SAVED" io --view ascii --grep ECKD
	assert_shows 'c5 c3 d2 c4 00 00 00 00' "$SAVED" io --level 0 --view hex
	assert_shows 6e756d6265722035 "$SAVED" net --level 1 --view hex_ascii
	assert_shows 'value=-992820283' "$SAVED" --level 0 --view value
	json "$SAVED" --view nothing
	assert_error 1 "no such view 'nothing'"
}

test_s390dbf_format_splits_entries_as_the_views_do() {
	run "$DBF" show --from "$SAVED" io --format s390dbf
	assert_output <"$TREE/io/hex_ascii"
	run "$DBF" show --from "$SAVED" net --format s390dbf --view hex_ascii
	assert_output <"$TREE/net/hex_ascii"
}

test_text_format_names_log_and_caller() {
	run "$DBF" show --from "$SAVED" io gone --level 2 --tail 3
	assert_output <<-'END'
		2026-12-25T10:10:18.983980Z io   1  cpu0 log_text+0xbb [dbf_test]: 73 70 6c 69 74 20 6f 76 65 72 20 74 68 72 65 65 20 73 6c 6f 74 73 00 00 | split over three slots..
		2026-12-25T10:10:18.988190Z io   0* cpu0 log_raw+0x75 [dbf_test]: c5 c3 d2 c4 00 00 00 00 | ........
		2026-12-25T10:10:18.998930Z gone 2  cpu0 log_sprintf+0xad [dbf_test]: number 9
		-- logging stopped by oops --
	END
}

test_boot_clock_counts_as_dmesg_does() {
	run "$DBF" show --from "$SAVED" gone --clock boot
	assert_match "$out" '^\[    7\.045585\] gone '
	run "$DBF" show --from "$SAVED" gone --clock boot --format s390dbf
	assert_match "$out" '^00 00000000007:045585 '
	json "$SAVED" gone --clock boot
	assert_jq .uptime 7.045585091
	json "$PASTE" --clock boot
	assert_error 1 'does not tell when its system booted'
}

test_json_is_valid_for_any_bytes() {
	entry 1 'a%b' | sed 's/%/"\\\x00\x01\x7f\t\xc2\x9b\xc3\xa9\xff\xc0\x80\xed\xa0\x80\xe2\x82/' >bytes
	json bytes
	assert_contains "$out" \
		'"a\"\\\u0000\u0001\u007f\t\u009bé\u00ff\u00c0\u0080\u00ed\u00a0\u0080\u00e2\u0082b"'
	assert_jq '.text | length' 18
}

test_csv_cell_never_starts_a_formula() {
	for text in '=1+1' '+1' '-5' '@a' ' =x' 'a,"b"' 'a;=1' '41 | A'; do
		entry 1 "$text"
	done >'=log'
	run "$DBF" show --from '=log' --format csv
	assert_eq "$(head -n 2 "$OUT")" "log,area,time,level,exception,cpu,caller,symbol,text,data
'=log,0,2023-11-14T22:13:21.000000000Z,3,false,0,0xffffffffc0a01010,,'=1+1,"
	assert_eq "$(tail -n +3 "$OUT" | cut -d , -f 9- | paste -sd '|')" \
		"'+1,|'-5,|'@a,|' =x,|\"a,\"\"b\"\"\",|\"a;'=1\",|,41"
}

test_perfetto_has_a_track_for_each_log() {
	run "$DBF" show --from "$SAVED" --format perfetto --clock boot
	assert_jq '.traceEvents[] | select(.ph == "M") | "\(.tid) \(.args.name)"' \
		'1 net|2 io|3 ring|4 gone'
	assert_jq '[.traceEvents[] | select(.ph == "i")] | length' 13
	assert_jq '.traceEvents[-1] | "\(.tid) \(.ts) \(.name)"' '4 7045585.091 number 9'
	run "$DBF" show --from "$SAVED" --format perfetto --cpu 9 net
	assert_jq '.traceEvents | length' 0
}

test_control_characters_are_escaped_on_a_terminal() {
	for format in text s390dbf csv; do
		on_terminal "NO_COLOR=1 '$DBF' show --from '$SAVED' --format $format"
		assert_contains "$out" '\x1b[1m \xff back'
		assert_not_contains "$out" "$ESC"
	done
}

test_colour_is_for_terminals_alone() {
	on_terminal "'$DBF' show --from '$PASTE'"
	assert_contains "$out" "${ESC}[1;31mgiving up"
	on_terminal "'$DBF' show --from '$PASTE' | cat"
	assert_not_contains "$out" "$ESC"
}

test_terminal_gets_a_pager_if_there_is_one() {
	on_terminal "PAGER='sed s/^/paged:/' '$DBF' show --from '$PASTE'"
	assert_eq "$(grep -c ^paged: "$OUT")" 6 'paged lines'
	on_terminal "PAGER='sed s/^/paged:/' '$DBF' show --from '$PASTE' --no-pager"
	assert_not_contains "$out" paged:
	on_terminal "PAGER=no-such-pager '$DBF' show --from '$PASTE'"
	assert_contains "$out" 'giving up'
}

test_less_gets_options_unless_the_user_has_some() {
	on_terminal "env -u LESS PAGER='cat >/dev/null; printenv LESS' '$DBF' show --from '$PASTE'"
	assert_match "$out" '^FRX'
	on_terminal "LESS=mine PAGER='cat >/dev/null; printenv LESS' '$DBF' show --from '$PASTE'"
	assert_match "$out" '^mine'
}

test_closed_pipe_ends_quietly() {
	many 9000 >long
	copy_tree tree
	for source in long 'tree --follow net'; do
		run sh -c '{ timeout 60 "$1" show --from $2; echo $? >&2; } | head -n 1' \
			sh "$DBF" "$source"
		assert_eq "$err" 0 'the messages and status of dbf'
	done
}

test_full_disk_is_an_error() {
	for command in show list status 'save -'; do
		run sh -c '"$1" $2 --from "$3" >/dev/full' sh "$DBF" "$command" "$PASTE"
		assert_error 1 'space left on device'
	done
}

test_follower_of_a_file_ends_with_it() {
	assert_shows 'giving up' "$PASTE" --follow --tail 1
}

run_tests
