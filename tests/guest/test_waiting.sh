#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Nobody waits for ever: not for a CPU that is locked up, nor for a slow view.
# guest: --modules tests/guest/awkward
. "$(dirname "$0")/helpers.sh"

AWKWARD=/sys/module/dbf_test_awkward/parameters

teardown() {
	[ ! -e "$AWKWARD" ] || echo 0 >"$AWKWARD/lock_up"
	unload dbf_test_awkward
	reload_dbf
}

is_set() {
	get "$AWKWARD/$1"
	[ "$value" = Y ]
}

is_waiting() {
	get "/proc/$1/stat"
	case $value in *") D "*) ;; *) false ;; esac
}

test_logs_are_read_and_a_resize_is_killed_beside_a_locked_up_cpu() {
	load_module dbf_test_awkward
	new_log a 1 2 16 sprintf
	# A follower must tell this writer's slot from one that is still to be filled.
	echo 0 >"$SYSCTL/debug_stoppable"
	allow_splat oops
	say a 1
	drive oops writing a
	say a 2
	echo 1 >"$AWKWARD/lock_up"
	wait_until 5 is_set is_locked_up

	echo '2 keep' >"$VIEWS/a/pages" &
	resizer=$!
	wait_until 5 is_waiting "$resizer"
	say a 3
	assert_fields "$EXTRAS/a/stats" pages=1
	assert_numbers a 0:1-3
	assert_contains "$(print-records <"$EXTRAS/a/records")" 'number 3'
	if [ -x "$DBF" ]; then
		"$DBF" save saved
		assert_contains "$("$DBF" list)" awkward
	fi
	kill -9 "$resizer"
	wait "$resizer" || :
	assert is_set is_locked_up

	echo 0 >"$AWKWARD/lock_up"
	assert_value "$VIEWS/a/pages" 1
	echo '2 keep' >"$VIEWS/a/pages"
	assert_numbers a 0:1-3
}

test_writes_to_a_view_come_one_at_a_time() {
	load_module dbf_test_awkward slow=1
	echo 1 >"$VIEWS/awkward/slow" &
	echo 2 >"$VIEWS/awkward/slow"
	wait $!
	assert_not is_set inputs_met
}

test_view_may_register_a_log_while_its_module_is_unloaded() {
	load_module dbf_test_awkward slow=1
	cat "$VIEWS/awkward/slow" >printed 2>/dev/null &
	wait_until 5 is_set is_printing
	rmmod dbf_test_awkward
	wait $! || :
	assert_value printed 'done'
	assert_files "$VIEWS/awkward" flush level pages
}

run_tests
