#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What dump_on_oops prints, and dbf reads back.
#
# guest: --modules tests/guest/dev_dbg
. "$(dirname "$0")/helpers.sh"

PID=16

# Leaves the excerpt in the file "console".
oops() {
	allow_splat oops
	mark_kernel_log
	drive oops null
	dmesg | grep 'dbf: ~' >console
}

test_oops_prints_the_last_entries_on_request() {
	reload_dbf dump_on_oops=2
	new_log a 1 2 16
	say a 1 2
	shout a 3
	drive event a 2 text AB
	oops
	assert_lines "$(sed -E 's/.* dbf: ~[0-9a-f]{4}\.(.*) ~[0-9a-f]{6}$/\1/
		s/ [0-9]+\.[0-9]{6} (.\*?) cpu[0-9] (\w+)[^:]*:/ \1 \2/
		s/ (boot_offset|flags)=[0-9]+//' console)" \
		'1 begin version=2' '2 log a level=3 pages=1 areas=2 buf_size=16 omitted=2' \
		'3 text a 0 1* log_sprintf number 3' \
		'4 data a 1 2 log_text 41420000000000000000000000000000' \
		'5 end other_logs=0 omitted=0'
}

test_budget_goes_to_the_newest_and_the_rest_is_counted() {
	reload_dbf dump_on_oops=100
	for name in old spread; do new_log "$name" 4 1 16; done
	drive burst old sprintf 1 50
	echo 1 >"$EXTRAS/spread/per_cpu"
	for number in $(seq 30); do
		use_cpus $((number % 2 + 1))
		say spread "$number"
	done
	drive event spread 1 length 3000
	oops
	assert_le "$(wc -c <console)" 2048 'the size of the excerpt'
	run dbf show --from console
	assert_status 0
	assert_match "$out" 'log_length.*\[cut\]'
	first=$(echo "$out" | sed -n 's/.*number //p' | head -n 1)
	assert_eq "$(echo "$out" | sed -n 's/.*number //p')" "$(seq "$first" 30)"
	assert_contains "$(cat console)" " omitted=$((first - 1)) ~"
	assert_contains "$err" 'left out 1 more logs and 50 more slots'
}

# The excerpt has neither nanoseconds nor addresses.
entries() {
	dbf show --format json "$@" | sed -E '/^\{"incident"/d; s/[0-9]{3}Z"/"/; s/"caller":"\w*",//'
}

test_any_text_and_name_come_back_as_they_were_logged() {
	reload_dbf dump_on_oops=100 dump_kb=32
	expect ok create 'a=a\x20b:~\xe4' 1 1 16 $PID none
	for text in '' '\x20\x20two\x20\x20\x20three\x20' 'a\x5cx41\x5c' '~3f2a.1\x20end\x20~123456' \
		'one\ntwo\n\n\xff\x1b' "$(seq -s '\xfe\x20' 70)"; do
		drive event a 1 string "$text"
	done
	drive message a pointer
	drive exception a 0 length 700
	entries 'a b*' >live
	assert_contains "$(cat live)" '"pid":'
	oops
	entries --from console | assert_same live -
	# What a web form and /dev/kmsg make of it.
	tr -s ' \n' ' ' <console | entries --from - | assert_same live -
	sed 's/\\/\\x5c/g' console | entries --from - | assert_same live -
	assert_no_match "$(cat console)" 'ffff[89a-f][0-9a-f]{11}'
}

test_incident_that_is_long_past_is_told_and_the_oops_is_not() {
	reload_dbf dump_on_oops=100 incident_holdoff=0
	expect ok create a 1 3 0 0 none
	shout a 1
	wait_until 60 grep -q 1 "$PARAMETERS/incidents"
	drive burst a sprintf 2 100
	oops
	assert_le "$(wc -c <console)" 2048 'the size of the excerpt'
	dbf show --format json | grep -m 1 '^{"incident' | sed -E 's/[0-9]{3}Z"/000Z"/' >live
	assert_contains "$(cat live)" '"cause":"a: number 1"'
	dbf show --format json --from console | grep '^{"incident' | assert_same live -
}

test_secrets_are_withheld_and_pointers_hashed() {
	reload_dbf dump_on_oops=100 dump_kb=32
	load_module dbf_test_careless
	mark_kernel_log
	for what in secrets pointer; do
		echo $what >/sys/module/dbf_test_careless/parameters/say
	done
	hashed=$(dmesg | sed -n 's/.*printk has //p')
	oops
	unload dbf_test_careless
	assert_contains "$(cat console)" 'passphrase [8 bytes withheld]'
	assert_contains "$(cat console)" "pointer $hashed ~"
	assert_no_match "$(cat console)" 'ZWTQNKHE|5a.?57.?54.?51|PassKey: 123456'
}

run_tests
