#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What a person gets from `dbf show` and `dbf list`, and incidents in each format.
. "$(dirname "$0")/operator.sh"

ESC=$(printf '\033')

setup() {
	make_machine
	synthesise <<-'END'
		status(page_size=4096)
		log("net"); gap(5); say("link up", at=1); say("stuck", exception=True)
		log("net-0000:19:00.1-completions", pages=32, flags=0x100); gap(7); say("done")
		log("network"); say("next day", at=7200)
	END
}

test_gaps_become_one_line_under_a_filter() {
	for format in text short csv s390dbf; do
		run "$DBF" show --grep stuck -B 1 --format $format
		assert_error 0 '2 logs lost 12 slots, which could not be searched'
		assert_not_contains "$out" lost
	done
	run "$DBF" show 'net-*' --level 1
	assert_eq "$out$err" 'dbf: net-0000:19:00.1-completions lost 7 slots, which could not be searched'
	run "$DBF" show --grep nothing --format json
	assert_jq .lost '5|7'
	assert_eq "$("$DBF" show --tail 9 | grep -c 'slots lost')" 2 'gaps without a filter'
}

test_short_format_has_the_date_on_a_line_of_its_own() {
	run "$DBF" show --format short 'ne[t]' network
	assert_output <<-'END'
		-- 2023-11-14 UTC --
		22:13:21.000000 net     -- 5 slots lost in area 0 (overwritten) --
		22:13:21.000000 net       link up
		22:13:22.000000 net     * stuck
		-- 2023-11-15 UTC --
		00:13:20.000000 network   next day
	END
	assert_eq "$(TZ=UTC+2 "$DBF" show --format short network --clock local | paste -sd '|')" \
		'-- 2023-11-14 -02:00 --|22:13:20.000000 network   next day'
}

test_reverse_starts_with_the_end() {
	echo 'status(active=0, stop_reason=1)' | synthesise
	"$DBF" show | tac >expected
	"$DBF" show --reverse | assert_same - expected
	assert_shows 'next day|done' debugfs -r -n 2
	run "$DBF" show --reverse --follow
	assert_error 2 'does not go with --follow'
}

test_color_overrides_the_terminal() {
	echo 'resume("net"); say(chr(27) + "[5m", at=9)' | synthesise
	run env NO_COLOR=1 "$DBF" show --color
	assert_contains "$out" "${ESC}[1;31mstuck"
	assert_contains "$out" '\x1b[5m'
	on_terminal "'$DBF' show --color=never"
	assert_not_contains "$out" "$ESC"
	run "$DBF" show --color=yes
	assert_error 2 'not always, never or auto'
}

test_name_of_a_driver_finds_its_logs() {
	for command in show list; do
		run "$DBF" $command net --format json
		assert_eq "$(jq -r .log "$OUT" | uniq | sort -u | paste -sd ' ')" 'net net-0000:19:00.1-completions'
	done
}

test_list_fits_the_terminal_and_shows_memory() {
	for width in 60 80 100 200; do
		on_terminal "env -u COLUMNS sh -c 'stty cols $width; \"$DBF\" list'"
		assert_le "$(tr -d '\r' <"$OUT" | wc -L)" $width 'the longest line'
		assert_match "$out" '^LOG .* ENTRIES +LOST MEMORY'
		assert_match "$out" '^net-0000:19:00.1-completions .* 1 +7 +512K'
		assert_contains "$out" '(+payload: may hold secrets)'
	done
	assert_contains "$out" VIEWS
	assert_match "$(COLUMNS=60 "$DBF" list)" \
		'^net +3 +4 +1 +16 +2 +5 +16K +1000ms 2023-11-14T22:13:21Z 2023-11-14T22:13:22Z sprintf$'
	run "$DBF" list --format json
	assert_jq '"\(.bytes) \(.payload)"' '16384 false|524288 true|16384 false'
}

test_incident_has_its_place_in_every_format() {
	failure 1 '=no, "answer"' device net network
	"$DBF" save file
	for source in debugfs file; do
		show="$DBF show --from $source --since 2023-11-14T22:13:23"
		assert_eq "$($show | sed -n 3p)" '2023-11-14T22:15:00.000000Z -- incident (device): =no, "answer" --'
		assert_contains "$($show --format short)" '22:15:00.000000 -- incident (device): =no'
		assert_eq "$($show --format json | sed -n 3p)" \
			'{"incident":1,"time":"2023-11-14T22:15:00.000000000Z","kind":"device","cause":"=no, \"answer\"","logs":["net","network"]}'
		assert_eq "$($show --format csv | sed -n 3p)" \
			',,2023-11-14T22:15:00.000000000Z,,,,,,"incident (device): =no, ""answer""",'
		assert_contains "$($show --format s390dbf 2>&1 | sed -n 3p)" 'Z: incident (device): =no'
		assert_eq "$($show --format perfetto | jq '[.traceEvents[] | select(.ph == "i")][2].args.incident')" 1
	done
}

test_incident_is_not_marked_in_other_logs_or_among_matches() {
	failure 1 timeout error network
	assert_contains "$("$DBF" show network)" incident
	assert_not_contains "$("$DBF" show net; "$DBF" show --grep link)" incident
}

test_lnav_knows_every_line() {
	need_command lnav
	failure 1 timeout
	"$DBF" show --verbose >shown
	mkdir -p formats/dbf
	cp "$TOP/tools/dbf/lnav/dbf.json" formats/dbf
	run env HOME="$PWD" lnav -I . -n -c ';select log_level, log from dbf_log' \
		-c ':write-jsonlines-to -' shown
	assert_jq '.log_level + " " + .log[:4]' \
		'warning net|info net|error net|warning net-|info net-|error |info netw'
}

run_tests
