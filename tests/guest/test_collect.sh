#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2016  # backquotes in messages, and what a hook expands
# The operator's commands on a real kernel: collecting, discarding and following.
. "$(dirname "$0")/helpers.sh"

INCIDENTS=128

setup() {
	reload_dbf incident_holdoff=0
	export DBF_STORE="$PWD/store"
}

teardown() {
	[ -z "${follower:-}" ] || kill "$follower"
	restore_defaults
}

# fail_and_go_on LOG NUMBER: an exception, and far more entries than an area holds.
fail_and_go_on() {
	shout "$1" "$2"
	for _ in 1 2 3 4 5 6 7 8 9 10 11 12; do say "$1" 0; done
}

has_incidents() {
	get $PARAMETERS/incidents
	[ "$value" -ge "$1" ]
}

has_coredump() {
	! has_no_coredump
}

test_incident_is_saved_with_its_history_and_then_released() {
	expect ok create a 1 3 1000 $INCIDENTS none
	say a 1
	fail_and_go_on a 2
	wait_until 60 has_incidents 1
	run dbf status --check
	assert_eq "$status $out" '1 1 incident is not saved (run `dbf collect`)'
	run dbf collect
	assert_eq "$status $out" '0 incident 1: a: number 2 (see `dbf show --incident 1 --dmesg`)'
	assert_value $PARAMETERS/incidents_saved 1
	assert_fields "$EXTRAS/a/stats" kept_area=-1
	dbf status --check
	assert_eq "$(dbf collect)" ''
	assert_match "$(dbf incidents)" '^ +1 [-0-9T:]+Z a: number 2 a +[0-9.]+K$'

	run dbf show --incident last --dmesg --format short
	assert_contains "$(grep -A 2 'number 1$' "$OUT")" '-- incident (exception): a: number 2 --'
	assert_contains "$out" 'Linux version'
	run dbf status --incident 1
	assert_match "$out" '^  module.dbf_test: .*build-id=[0-9a-f]{40}$'
	assert_match "$out" '^  vmlinux: build-id=[0-9a-f]{40}$'
	assert_match "$out" '^  parameter.incident_holdoff: 0$'
}

test_failed_device_is_one_row_with_its_devcoredump() {
	need_config DEV_COREDUMP
	drive plug 0 ok
	drive fail 1
	wait_until 60 has_coredump
	assert_match "$(dbf collect | tr '\n' '|')" '^incident 1: drv drv.0: failure 1 [^|]*\|$'
	wait_until 60 has_no_coredump
	run dbf incidents
	assert_eq "$(wc -l <"$OUT")" 2 lines
	file=${out##*devcoredump: }
	assert_contains "$(dbf show --from "${file%)}" drv)" 'failure 1'
}

test_full_disk_releases_nothing() {
	mkdir store
	mount -t tmpfs -o size=4k,mode=700 none store
	head -c "$PAGE_SIZE" /dev/zero >store/filler
	expect ok create a 1 3 1000 $INCIDENTS none
	fail_and_go_on a 1
	wait_until 60 has_incidents 1
	run dbf collect
	left=$(ls store)
	umount store
	assert_status 1
	assert_contains "$err" 'no space left'
	assert_eq "$left" filler
	assert_value $PARAMETERS/incidents_saved 0
	assert_contains "$(dbf collect)" 'incident 1: a: number 1'
}

test_one_lingering_log_is_discarded() {
	for name in a b; do
		expect ok create $name 1 1 0 0 none
		shout $name 1
		drive unregister $name
	done
	dbf discard a
	assert_match "$(dbf list)" '^b \(closed\)'
	assert_no_match "$(dbf list)" '^a '
}

test_position_gives_each_entry_once_or_a_gap() {
	new_log a 1 1 1000 sprintf
	say a 1 2
	dbf show --position position --format short >first
	say a 3
	assert_eq "$(dbf show --position position | sed 's/.*: //')" 'number 3'
	slots_a_page 1000
	# shellcheck disable=SC2046  # one word a number
	say a $(seq $((slots + 2)))
	assert_contains "$(dbf show --position position | head -n 1)" '2 slots lost'
	assert_eq "$(dbf show --position position)" ''
}

test_module_is_unloaded_and_loaded_beside_a_follower() {
	unload dbf_test dbf
	# The built-in s390dbf is something to follow meanwhile, but has no mirror.
	if [ "$(uname -m)" = s390x ]; then
		dbf show --follow --wait >followed 2>notes &
		follower=$!
		wait_until 60 test -s followed
	else
		dbf show --follow --wait --dmesg >followed 2>notes &
		follower=$!
		wait_until 60 grep -q waiting notes
	fi
	for number in 1 2; do
		load_dbf
		load_module dbf_test
		new_log a 1 1 16 sprintf
		say a $number
		wait_until 60 grep -q "number $number" followed
		unload dbf_test
		wait_until 60 rmmod dbf
	done
	assert_eq "$(grep -c 'number [12]$' followed)" 2
	load_dbf
	load_module dbf_test
}

run_tests
