#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A follower over time, on a synthetic running system.
. "$(dirname "$0")/reader.sh"

setup_file() {
	cc -shared -fPIC -I"$TOP/include" -o shim.so "$TOP/tests/tools/follower_shim.c"
}

setup() {
	synthesise <<-'END'
		log("net"); say("first")
	END
}

# more STATEMENTS: a further pass of the log.
more() {
	echo "resume('net'); $1" | synthesise
}

test_follower_goes_on_after_a_failed_read() {
	LD_PRELOAD=$FILE_SCRATCH/shim.so follow
	await first
	touch fail
	more 'say("second", at=2); say("third")'
	wait_until 60 grep -q 'allocate memory' follow.err
	rm fail
	more 'say("fourth", at=4)'
	await fourth
	stop_following
	assert_jq .text 'first|second|third|fourth'
	assert_eq "$(grep -c 'trying again' follow.err)" 1 notes
}

test_follower_goes_on_after_a_failed_open() {
	mv debugfs/dbf/net/records .
	ln -s records debugfs/dbf/net/records
	follow
	wait_until 60 grep -q 'symbolic links' follow.err
	mv records debugfs/dbf/net
	await first
	stop_following
}

test_follower_does_not_grow_as_logs_come_and_go() {
	run env CHURN=4200 LD_PRELOAD="$FILE_SCRATCH/shim.so" "$DBF" show --follow --format json
	assert_status 0
	assert_eq "$(jq -r .log "$OUT" | sort -u | wc -l) $(wc -l <"$OUT")" '4201 4201' 'logs and entries'
	early=$(head -n 21 "$ERR" | sort -n | tail -n 1)
	assert_le "$(tail -n 21 "$ERR" | sort -n | tail -n 1)" $((early + early / 10)) 'bytes of heap'
}

test_follower_says_when_logging_stops_and_starts() {
	follow
	await first
	echo 'status(active=0, stop_reason=3, shortages=1)' | synthesise
	wait_until 60 grep -q stopped follow.err
	echo 'status(shortages=1)' | synthesise
	wait_until 60 grep -q started follow.err
	stop_following
	assert_same follow.err - <<-'END'
		dbf: dbf.ko ran out of room for callers, so some entries have none
		dbf: logging stopped by oops
		dbf: logging started again
	END
}

test_entries_around_a_match_span_passes() {
	more 'say("one", at=2); say("two")
for n in range(1100): say("unseen", by=f"f{n}", at=0.5, level=6)
gap(1)'
	follow --level 3 --grep hit -C 1
	await lost
	more 'say("hit", at=4)'
	await hit
	more 'say("three", at=5); say("four")'
	await three
	stop_following
	assert_jq '.text // "lost"' 'lost|two|hit|three'
	assert_jq '.symbol // empty | .[:5]' 'probe|probe|probe'
}

test_follower_gives_the_text_of_a_drivers_view() {
	synthesise <<-'END'
		log("own", ["custom mine"], buf_size=1); raw(b"a", 1); view("mine", "idle")
	END
	follow own
	await idle
	echo 'resume("own"); raw(b"b", 1, at=2); view("mine", "busy")' | synthesise
	await busy
	stop_following
	assert_jq '.data + .text' '61idle|62busy'
}

test_unit_does_not_let_the_journal_drop_a_burst() {
	# systemd takes 0 for "not set", and journald's own limit then applies.
	assert_match "$(cat "$TOP/scripts/dist/dbf-follow.service")" '^LogRateLimitIntervalSec=1us$'
}

run_tests
