#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Incidents, dmesg's lines, positions and parts of a source, through libdbf.
. "$(dirname "$0")/reader.sh"

setup_file() {
	cc -Wall -Werror -I"$TOP/tools/lib" -o query "$TOP/tests/tools/libdbf_query.c" \
		-L"$BUILD" -Wl,-rpath,"$BUILD" -ldbf
}

setup() {
	PATH=$FILE_SCRATCH:$PATH
	synthesise <<-'END'
		status(incidents=3, incidents_saved=1, kmsg_written=2, page_size=4096)
		log("usb", id=1, flags=0x180); say("u1", at=1); say("u2", at=5)
		log("net", id=2, pages=2); say("n1", at=2); say("n2", at=7, exception=True)
		resume(".kmsg"); say("no newline", end="", at=3, level=7); say("failed", at=3.1, level=3)
		incident(3, "exception", "net: n2", at=7.1)
		gap(9, area=1)
		incident(1, "error", "failed", "0 usb", "2 a name", "+12", at=3.2, area=1)
	END
}

# gives EXPECTED ARGUMENT...: the lines that "query" prints, joined by "|".
gives() {
	expected=$1
	shift
	run query "$@"
	assert_status 0
	assert_eq "$(paste -sd '|' "$OUT")" "$expected" "query $*"
}

# resumes EXPECTED ARGUMENT...
resumes() {
	gives "$@" "position=$(cat position)"
}

# change STATEMENTS: a shell command that runs them on the synthetic system.
change() {
	echo "echo '$1' | python3 '$TOP/tests/tools/debugfs.py' debugfs"
}

test_mirror_gives_each_record_with_its_level_and_no_cpu() {
	"$DBF" save file
	for from in debugfs file; do
		gives 'n1|<7,65535>no newline|<3,65535>failed|n2' read from=$from log=net dmesg=1
	done
}

test_messages_of_an_older_mirror_have_a_cpu_and_no_level() {
	gives '<255,1>BUG: kernel NULL pointer dereference' \
		read from="$FIXTURES/saved-v2.dbf" dmesg=1 grep=BUG log=io
}

test_incidents_come_in_their_place_when_asked_for() {
	"$DBF" save file
	for from in debugfs file; do
		gives 'u1|n1|u2|n2' read from=$from
		gives 'u1|n1|#1 failed|u2|n2|#3 net: n2' read from=$from incidents=1
		gives '#1 failed|n2|#3 net: n2' read from=$from incidents=1 exceptions=0
		gives 'u1|#1 failed|#3 net: n2' read from=$from incidents=1 log=usb grep=1
		gives 'n1|#1 failed|u2|#3 net: n2' read from=$from incidents=1 grep=n1 after=1
		gives 'n2|#3 net: n2' read from=$from incidents=1 tail=1
		gives 'u1|n1|#1 failed' read from=$from incidents=1 until=1700000004
	done
}

test_incidents_are_listed_and_counted() {
	first="#1 error 'failed' [usb] [a name]" last="#3 exception 'net: n2'"
	logs='net 32768|usb 16384 payload'
	gives "3 incidents, 2 unsaved|$first released|$last|$logs" describe
	"$DBF" save file
	gives "3 incidents, -2 unsaved|$first|$last|$logs" describe from=file
	run query describe from=file from=file
	assert_eq "$(cut -c 1-2 "$OUT" | head -n 5 | paste -sd ,)" '6 ,#1,#1,#3,#3'
	run query describe from="$SAVED"
	assert_contains "$out" '-2 incidents'
}

test_list_that_makes_no_sense_is_damage() {
	echo 'incident("x", "error", "what", at=9)' | synthesise
	run query read incidents=1 log=usb
	assert_status 3
	assert_eq "$(paste -sd '|' "$OUT")" 'u1|#1 failed|u2|#3 net: n2'
}

test_properties_are_replaced_removed_and_saved() {
	query save +a=1 +b=2 +c= +a='two
lines' -b= >file
	run query describe from=file
	assert_contains "$(paste -sd '|' "$OUT")" '|a=two|lines|c=|net'
}

test_saved_part_holds_only_the_chosen_logs_and_their_incidents() {
	query save log=usb >file
	gives 'u1|#1 failed|u2' read from=file incidents=1
	assert_not grep -Eq 'n1|n2|newline' file
	query save log=net dmesg=1 since=1700000003.05 >file
	gives '<3,65535>failed|n2|#3 net: n2' read from=file incidents=1 dmesg=1
	run query save log=nte
	assert_error 1 "no such log 'nte'"
	run query save level=1
	assert_error 2 'only by log and by time'
}

test_saved_span_cuts_the_text_of_a_drivers_view_too() {
	synthesise <<-'END'
		log("own", ["custom mine"], buf_size=1)
		raw(b"a", 1); view("mine", "earlier"); raw(b"b", 1); view("mine", "later")
	END
	query save log=own since=1700000002 >file
	gives later read from=file
	assert_not grep -q earlier file
}

test_reversed_order_keeps_the_tail_and_the_skips() {
	gives 'n2|u2|n1|u1' read reverse=1
	gives '#3 net: n2|n2|u2' read reverse=1 tail=2 incidents=1
	gives 'n2|u2|--|u1' read reverse=1 'grep=u1|n2' before=1
	run query follow reverse=1
	assert_error 2 'leave out --reverse'
}

test_span_counts_back_from_now_on_the_running_system_alone() {
	gives '' read since=5min
	gives 'u2|n2' read since=996s
	gives 'u2|n2' read since=3s from=debugfs
}

test_today_and_yesterday_go_by_the_calendar() {
	# It is about noon there, so the day cannot change during the test.
	TZ=XXX$(($(date -u +%-H) - 12))
	export TZ
	mkdir -p tree/a
	midnight=$(($(date -d 00:00 +%s) - 1700000000))
	for second in -86401 -86400 -1 0 99999; do
		entry $((midnight + second)) $second
	done >tree/a/sprintf
	gives '0|99999' read from=tree local=1 since=today
	gives '-86400|-1|0' read from=tree local=1 since=yesterday until=now
}

test_plain_name_also_finds_the_logs_of_its_driver() {
	for name in usb-1:0-io usb_storage usbip xhci_hcd xhci-hcd-0:1 cio_msg cio_trace; do
		echo "log('$name'); say('$name', at=9)" | synthesise
	done
	gives 'u1|u2' read log=usb
	gives 'u1|u2|usb-1:0-io' read name=usb
	gives 'cio_msg|cio_trace' read name=cio
	gives 'xhci-hcd-0:1|xhci_hcd' read name=xhci_hcd
	gives 'u1|u2' read name='us[b]'
	run query read name=us
	assert_error 1 "no such log 'us'"
}

test_position_resumes_with_each_record_once() {
	set -- follow incidents=1 dmesg=1
	query "$@" position= >/dev/null
	resumes '' "$@"
	synthesise <<-'END'
		status(incidents=4, incidents_saved=1, kmsg_written=3)
		resume("net"); say("n3", at=8); log("new", id=3); say("first", at=9)
		resume(".kmsg"); say("again", at=10); incident(4, "error", "again", at=11)
	END
	resumes 'n3|first|<3,65535>again|#4 again' "$@"
	resumes '' "$@"
}

test_position_reports_what_was_lost_meanwhile() {
	query follow >/dev/null
	rm -r debugfs/*/usb debugfs/*/net
	synthesise <<-'END'
		log("net", id=2); gap(5); say("n6", at=8)
	END
	resumes 'usb lost -2|net lost 3|n6' follow
	rm -r debugfs/*/net
	synthesise <<-'END'
		log("net", id=2); ends[0] = 10; say("after a flush", at=9)
	END
	resumes 'net lost 4|after a flush' follow
}

test_position_of_another_loading_means_the_start() {
	query follow >/dev/null
	echo 'status(load_time=5)' | synthesise
	resumes 'u1|n1|u2|n2' follow
}

test_position_covers_logs_that_are_read_as_text() {
	rm -r debugfs/dbf
	entry 1 old >debugfs/s390dbf/net/sprintf
	gives old follow
	entry 2 new >>debugfs/s390dbf/net/sprintf
	resumes new follow
}

test_position_that_is_cut_or_misplaced_is_refused() {
	query follow >/dev/null
	for text in junk "$(head -n 2 position)" "$(sed 's/^ring 0/ring x/' position)"; do
		run query follow "position=$text"
		assert_error 2 'no position of a follower'
	done
	run query follow from="$SAVED" position=
	assert_error 2 'only a follower of the running system'
}

test_follower_holds_no_file_of_the_modules_own_logs() {
	echo 'log("dbf_mark", id=3, written=1); say("mark", at=9)' | synthesise
	# shellcheck disable=SC2016  # for the inner shell
	gives '<7,65535>no newline|<3,65535>failed|#1 failed|#3 net: n2|mark|<3,65535>more' \
		follow log=dbf_mark dmesg=1 incidents=1 \
		then="$(change 'status(incidents=3, kmsg_written=3); resume(".kmsg"); say("more")')" \
		then='! ls -l /proc/$PPID/fd | grep debugfs'
}

test_follower_goes_on_in_the_next_loading_of_the_module() {
	gives 'n1|n2|reloaded' follow log=net forget=1 \
		then="$(change 'resume("net"); gap(0); done(closed=True)')" \
		then='rm -r debugfs/*' \
		then="$(change 'status(load_time=5); log("net", id=2); say("reloaded")')"
}

run_tests
