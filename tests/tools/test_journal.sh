#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The feed into the journal, its position, and waiting for the module.
. "$(dirname "$0")/operator.sh"

setup() {
	make_machine
	need_journal
}

feed() {
	run "$DBF" show --format journal "$@"
	assert_status 0
	assert_eq "$out" '' 'standard output'
}

start_feed() {
	"$DBF" show --follow --wait --format journal --position position "$@" \
		>followed 2>follow.err &
	follower=$!
}

delivered() {
	wait_until 60 grep -aq -e "$1" journal
}

test_entries_arrive_as_native_fields() {
	synthesise <"$TOP/tests/tools/incident.py"
	feed
	assert_journal 'select(.DBF_EXCEPTION == "true") | to_entries[] | "\(.key)=\(.value)"' \
		"$(paste -sd '|' <<-'END'
			DBF_LOG=io
			DBF_TIME=2023-11-14T21:13:23.000000000Z
			DBF_AREA=0
			DBF_EXCEPTION=true
			DBF_LEVEL=3
			DBF_CPU=0
			DBF_CONTEXT=softirq
			DBF_PID=0
			DBF_CALLER=expire+0x8 [drv]
			DBF_DATA=02030100000000000000000000000000
			DBF_FIELDS={"kind":"timeout","queue":3,"opcode":256}
			DBF_FIELD_KIND=timeout
			DBF_FIELD_QUEUE=3
			DBF_FIELD_OPCODE=0x100
			MESSAGE=io: kind=timeout queue=3 opcode=0x100
			PRIORITY=4
			SYSLOG_IDENTIFIER=dbf
		END
		)"
}

test_warnings_are_exceptions_gaps_incidents_and_the_stop() {
	synthesise <<-'END'
		log("net"); gap(5); say("failed", exception=True, level=6)
		for level in range(7): say(f"level {level}", level=level)
	END
	failure 1 timeout
	echo 'status(active=0, stop_reason=1, incidents=1, incidents_saved=0)' | synthesise
	feed
	assert_journal '.PRIORITY' '4|4|4|4|5|6|7|7|7|4|4'
	assert_journal '.DBF_LOST // .DBF_CAUSE // empty' '5|timeout'
	assert_journal 'select(.DBF_LOG | not).MESSAGE' 'incident (error): timeout|logging stopped by sysctl'
}

test_journal_gets_no_addresses() {
	synthesise <<-'END'
		log("net"); say("named"); say("unnamed", by="0xffffffffc0001012")
	END
	feed
	assert_journal .DBF_CALLER 'probe+0x10 [drv]|null'
	assert_not grep -aqi ffffffff journal
	run "$DBF" show --format journal --from "$SAVED"
	assert_error 2 'may hold addresses'
}

test_text_stays_text_in_every_field() {
	synthesise <<-'END'
		log("%n"); say("a\nPRIORITY=0\n\nMESSAGE=%s\x1b[2J\0b")
		log("rec", ["fields fields"]); field("text", "é-" + "x" * 60, size=16)
		raw(b"\nPRIORITY=0")
	END
	feed
	assert_journal .PRIORITY '6|6'
	assert_journal 'select(.DBF_TEXT) | [.MESSAGE, .DBF_TEXT] | tojson' \
		'["%n: a\\x0aPRIORITY=0\\x0a\\x0aMESSAGE=%s\\x1b[2J\\x00b","a\nPRIORITY=0\n\nMESSAGE=%s\u001b[2J\u0000b"]'
}

test_feed_ships_what_came_before_it_and_nothing_twice() {
	echo 'log("net"); say("early")' | synthesise
	start_feed
	delivered early
	stop_following
	echo 'resume("net"); say("meanwhile", at=2)' | synthesise
	start_feed --tail 0
	delivered meanwhile
	stop_following
	feed --position position
	assert_journal .DBF_TEXT 'early|meanwhile'
}

test_feed_waits_for_the_module_and_outlasts_it() {
	start_feed
	wait_until 60 grep -q waiting follow.err
	echo 'log("net"); say("first"); done(closed=True)' | synthesise
	delivered first
	mkdir old new
	mv debugfs/dbf debugfs/s390dbf old
	(cd new && echo 'status(load_time=7); log("net"); say("second")' | synthesise)
	mv new/debugfs/dbf new/debugfs/s390dbf debugfs
	delivered second
	stop_following
	assert_journal .MESSAGE 'net: first|net: second'
}

test_broken_pipe_of_the_journal_is_a_failure() {
	echo 'log("net"); say("first")' | synthesise
	rm journal
	mkdir journal
	run env JOURNAL_GONE=1 "$DBF" show --format journal
	assert_error 1 'cannot write to the journal: broken pipe'
}

test_position_stays_behind_what_was_not_delivered() {
	echo 'log("net"); say("first")' | synthesise
	rm journal
	run "$DBF" show --format journal --position position
	assert_error 1 'no journal'
	mkdir journal
	run "$DBF" show --format journal --position position
	assert_error 1 'cannot write to the journal'
	run sh -c '"$1" show --position position >/dev/full' sh "$DBF"
	assert_status 1
	run "$DBF" show --format json --position position
	assert_jq .text first
}

test_file_that_holds_no_position_is_left_alone() {
	echo 'log("net"); say("first")' | synthesise
	for start in '' '\0'; do
		printf '%bprecious' "$start" | tee before >file
		run "$DBF" show --position file
		assert_error 1 'holds no position'
		cmp before file
	done
}

run_tests
