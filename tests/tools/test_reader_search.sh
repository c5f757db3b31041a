#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Searching as in grep and journalctl.
. "$(dirname "$0")/reader.sh"

test_case_and_inverse() {
	assert_shows '' "$PASTE" --grep GIVING
	assert_shows 'giving up' "$PASTE" -g GIVING -i
	assert_shows 'giving up' "$PASTE" -ig GIVING
	assert_shows 'retry 10|giving up' "$PASTE" --area 1 -v --grep '^de ad'
}

test_entries_around_matches_are_those_that_grep_gives() {
	for number in $(seq 40); do entry "$number" "n$number"; done >log
	seq -f n%g 40 >lines
	for options in -A2 -B3 -C1 -C0 '-A1 -B9' '-v -C1' '-C 50'; do
		for pattern in 'n(1|5|6|20|23|40)$' 'n[12]' none; do
			# shellcheck disable=SC2086  # one word an argument
			{
				grep -E $options "$pattern" lines >expected || true
				"$DBF" show --from log --grep "$pattern" $options |
					sed 's/.*: //' | assert_same - expected
			}
		done
	done
}

test_gaps_stay_among_the_entries_around_matches() {
	assert_shows 'lost 2|number 5|number 6' "$SAVED" ring --grep 6 -B1
	assert_shows 'number 6' "$SAVED" ring --grep 5 -C1 --tail 1
}

test_option_that_would_be_dropped_is_refused() {
	for option in view cpu area pid grep instance; do
		json "$SAVED" --$option 1 --$option 2
		assert_error 2 "--$option can be given only once"
	done
}

test_filter_that_a_view_cannot_answer_is_an_error_also_if_it_is_named() {
	mkdir a
	entry 1 one >a/sprintf
	for filter in --context=nmi --caller=probe; do
		json a --view sprintf $filter
		assert_error 1 "leave out ${filter%=*}"
	done
}

test_exact_name_in_any_source_keeps_out_its_relatives_in_all() {
	entry 1 exact >cio
	entry 2 relative >cio_msg
	assert_shows exact cio --from cio_msg cio
}

test_time_of_day_is_on_the_day_of_the_last_entry() {
	assert_shows 'dead2041|giving up' "$PASTE" --since 22:20
	assert_shows 'probe of port 1' "$PASTE" --since 9:00 --until 22:13:20.0001
}

test_local_time_is_shown_and_taken() {
	export TZ='XST-5:30'
	run "$DBF" show --from "$PASTE" --clock local --tail 1
	assert_match "$out" '^2023-11-15T03:51:[0-9]{2}\.[0-9]{6}\+05:30 '
	for time in 03:50 '2023-11-15 03:50' 2023-11-14T22:20Z 1700000400; do
		assert_shows 'dead2041|giving up' "$PASTE" --since "$time" --clock local
	done
	assert_shows 'dead2041|giving up' "$PASTE" --since 22:20
}

test_local_time_follows_daylight_saving() {
	export TZ='EST5EDT,M3.2.0,M11.1.0'
	{ entry -10000000 summer && entry 0 winter; } >log
	json log --clock local
	assert_jq '.time | .[11:16] + .[29:]' '00:26-04:00|17:13-05:00'
	assert_shows summer log --clock local --since '2023-07-22 00:26' --until '2023-07-22 00:27'
}

test_no_cell_is_a_formula_however_the_csv_is_split() {
	printf 'a;=1+1;b\na\t@x\na; "-1\n' | while read -r text; do entry 1 "$text"; done >log
	echo '+2;c' >>log
	"$DBF" show --from log --format csv >table
	assert_contains "$(cat table)" "a;'=1+1;b"
	assert_contains "$(cat table)" "'+2;c"
	assert_no_match "$(tr ',;\t' '[\n*]' <table)" '^[ "]*[-+=@]'
}

run_tests
