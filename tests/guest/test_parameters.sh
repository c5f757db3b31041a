#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The module parameters root, logs and linger.
. "$(dirname "$0")/helpers.sh"

teardown() {
	:
}

# assert_load_fails PARAMETER: with a message, and leaving nothing behind.
assert_load_fails() {
	mark_kernel_log
	run load_dbf "$1"
	assert_ne "$status" 0 "the status of insmod with $1"
	kernel_log
	assert_contains "$messages" "${1%%=*}"
	assert_not [ -e "$EXTRAS" ]
}

closed_logs() {
	closed=$(cd "$EXTRAS" && for name in *~closed*; do
		[ ! -e "$name" ] || echo "${name%~closed*}"
	done)
}

test_root_is_s390dbf_by_default() {
	[ -z "${DBF_PARAMS:-}" ] || skip "this kernel has an s390dbf of its own"
	assert_eq "$VIEWS $SYSCTL" '/sys/kernel/debug/s390dbf /proc/sys/s390dbf'
	assert [ -d "$VIEWS" ]
	assert [ -d "$SYSCTL" ]
}

test_root_renames_both_directories() {
	old_views=$VIEWS old_sysctl=$SYSCTL
	reload_dbf root=elsewhere
	new_log a 1 1 16
	assert_files "$DEBUGFS/elsewhere" a
	assert_files /proc/sys/elsewhere debug_active debug_stoppable
	assert_files "$EXTRAS" a .incidents .kmsg .mark .status
	assert_not [ -e "$old_views" ]
	assert_not [ -e "$old_sysctl" ]
}

test_unusable_root_is_refused() {
	unload dbf_test dbf
	for name in '' a/b .. dbf; do assert_load_fails "root=$name"; done
}

test_logs_presets_level_and_pages_by_glob() {
	reload_dbf 'logs=net*:6:4,quiet:-,di?k::2'
	for name in net0 quiet disk quieter; do new_log "$name" 1 2 16; done
	expect 'net0 6 4 2 16' info net0
	expect 'quiet -1 1 2 16' info quiet
	expect 'disk 3 2 2 16' info disk
	expect 'quieter 3 1 2 16' info quieter
}

test_preset_level_holds_until_the_level_file_is_written() {
	reload_dbf logs=a:6,b::2
	new_log a 1 1 16
	new_log b 1 1 16
	drive level a 1
	drive level b 1
	assert_value "$VIEWS/a/level" 6
	assert_value "$VIEWS/b/level" 1
	assert_refused "$VIEWS/a/level" 9
	drive level a 1
	assert_value "$VIEWS/a/level" 6
	echo 4 >"$VIEWS/a/level"
	drive level a 1
	assert_value "$VIEWS/a/level" 1
}

test_preset_that_is_too_large_does_not_cost_a_driver_its_log() {
	reload_dbf logs=a:5:100000000
	new_log a 2 1 16
	expect 'a 5 2 1 16' info a
}

test_malformed_logs_is_refused() {
	unload dbf_test dbf
	for preset in a a:7 a:x a:1:x a:1:-1 a: a:7:1 a:1+x :1 a:1,b a:1:99999999999; do
		assert_load_fails "logs=$preset"
	done
}

test_logs_takes_the_grammar_of_s390dbf_and_names_with_colons() {
	reload_dbf 'logs=cio*:6:,all::,pci-0000:00:04.0:5,pci-0000:00:05.?:-:2,x:1:4:'
	for name in cio_msg all pci-0000:00:04.0 pci-0000:00:05.0 x:1; do
		new_log "$name" 1 1 16
	done
	expect 'cio_msg 6 1 1 16' info cio_msg
	expect 'all 3 1 1 16' info all
	expect 'pci-0000:00:04.0 5 1 1 16' info pci-0000:00:04.0
	expect 'pci-0000:00:05.0 -1 2 1 16' info pci-0000:00:05.0
	expect 'x:1 4 1 1 16' info x:1
}

test_logs_sets_switches() {
	reload_dbf
	new_log old 1 2 16
	echo '*:+per_cpu+keep_first' >"$PARAMETERS/logs"
	new_log new 1 2 16
	new_log single 1 1 16
	for name in old new single; do assert_value "$EXTRAS/$name/per_cpu" 1; done
	for name in old new; do assert_value "$EXTRAS/$name/keep_first" 1; done
	assert_value "$EXTRAS/single/keep_first" 0
}

test_payload_marks_a_log_for_good() {
	reload_dbf logs=a:+payload
	new_log a 1 1 16
	new_log b 1 1 16
	assert_fields "$EXTRAS/a/stats" flags=256
	assert_fields "$EXTRAS/b/stats" flags=0
	echo b:+payload >"$PARAMETERS/logs"
	assert_fields "$EXTRAS/a/stats" flags=256
	assert_fields "$EXTRAS/b/stats" flags=256
}

test_write_to_logs_reaches_logs_that_exist_and_keeps_their_entries() {
	reload_dbf logs=a:1
	new_log a 1 1 16 sprintf
	say a 1 2
	echo '*:5:2,b:6' >"$PARAMETERS/logs"
	assert_refused "$PARAMETERS/logs" b:7
	assert_value "$PARAMETERS/logs" '*:5:2,b:6'
	new_log b 1 1 16
	expect 'a 5 2 1 16' info a
	assert_numbers a 0:1-2
	expect 'b 6 2 1 16' info b
	assert_refused "$PARAMETERS/logs" a::100000000 memory
	echo >"$PARAMETERS/logs"
	new_log c 1 1 16
	expect 'c 3 1 1 16' info c
}

test_failed_probe_is_caught_at_level_6() {
	reload_dbf 'logs=probe:6' linger=1
	run load_module dbf_test_client own=probe fail=1
	assert_contains "$err" 'No such device'
	assert_files "$VIEWS"
	cd "$EXTRAS"/probe~closed*
	assert_files . records stats
	field stats id
	assert_eq "${PWD##*/}" "probe~closed$value"
	assert_fields stats name=probe closed=1 level=6 'view=sprintf sprintf'
	assert_pass 'message 0 0+1 1 client says hello from client\n' \
		'message 0 1+1 6 client probes in detail\n' \
		'message 0 2+1 0 exception client failed: -6\n' 'end closed' <records
}

test_only_the_last_unregistered_logs_linger() {
	reload_dbf linger=2
	for name in a b c; do new_log "$name" 1 1 16; done
	say c 1
	drive unregister c
	exec 3<"$(echo "$EXTRAS"/c~closed*/records)"
	drive unregister a
	drive unregister b
	closed_logs
	assert_lines "$closed" a b
	assert_pass 'message 0 0+1 1 number 1\n' 'end closed' <&3
}

test_lingering_log_leaves_its_name_free() {
	reload_dbf linger=2
	for _ in 1 2; do
		new_log a 1 1 16
		assert_files "$VIEWS" a
		drive unregister a
	done
	closed_logs
	assert_lines "$closed" a a
}

test_lowering_linger_lets_the_oldest_go() {
	reload_dbf linger=3
	for name in a b c; do new_log "$name" 1 1 16; done
	drive reset
	echo 1 >"$PARAMETERS/linger"
	closed_logs
	assert_lines "$closed" c
}

run_tests
