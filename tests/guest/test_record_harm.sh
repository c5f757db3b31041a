#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# dbf record does no harm: killed, unloaded, disarmed, under load, in any context.
#
# guest: --modules tests/guest/record
. "$(dirname "$0")/record/helpers.sh"

# An NMI that lands in a kprobe's handler is missed, and its message printed.
assert_quiet() {
	assert_eq "$(debug_lines | grep -v 'load in an NMI')" '' 'the debug messages in dmesg'
}

has_message() {
	messages | grep -q "$1"
}

test_tasks_interrupts_and_nmis_are_recorded() {
	dbf record $DRIVER
	speak load
	wait_until 60 has_message 'in a task'
	wait_until 60 has_message 'in an interrupt'
	[ "$(uname -m)" != x86_64 ] || wait_until 60 has_message 'in an NMI'
	speak quiet
	assert_quiet
}

# The kernel optimises a probe a moment after it has been set.
test_probes_stay_traps_where_the_kernel_prefers_jumps() {
	need_config OPTPROBES
	echo 1 >/proc/sys/debug/kprobes-optimization
	dbf record $DRIVER
	sleep 1
	echo 1 >/proc/sys/debug/kprobes-optimization
	assert_contains "$(cat $DEBUGFS/kprobes/list)" __dynamic_dev_dbg
	assert_not grep OPTIMIZED $DEBUGFS/kprobes/list
	speak counted
	assert_messages 'evaluated 1'
}

test_recorder_stays_while_a_site_is_marked() {
	dbf record $DRIVER
	assert_not rmmod dbf_record
	assert_not rmmod dbf
	dbf record --stop
	assert_eq "$(cat $DEBUGFS/kprobes/list)" '' 'the probes'
	wait_until 60 try_rmmod dbf_record
}

test_recorder_comes_and_goes_under_load() {
	speak load
	for _ in 1 2 3 4 5; do
		dbf record $DRIVER
		wait_until 60 has_message 'in a task'
		dbf record --stop
		wait_until 60 try_rmmod dbf_record
	done
	# One that had passed its site's branch, and was preempted, arrives too late.
	assert_le "$(debug_lines | grep -c 'in a task')" 5 'messages in dmesg'
}

test_driver_comes_and_goes_under_load() {
	dbf record $DRIVER
	for _ in 1 2 3 4 5 6 7 8; do
		speak load
		dbf show $DRIVER >/dev/null
		rmmod $DRIVER
		assert_eq "$(messages | tail -n 1)" leaving
		load_as_modprobe_would
	done
	assert_quiet
}

test_thread_that_never_sleeps_holds_up_no_command() {
	dbf record $DRIVER
	speak hog
	assert timeout 60 dbf record --stop
	assert timeout 60 dbf record $DRIVER
	assert timeout 60 dbf record --stop
	run timeout 60 rmmod dbf_record
	assert_le "$status" 1 'the status of rmmod'
	speak quiet
	wait_until 60 try_rmmod dbf_record
}

# assert_safe: whatever is marked, or will be at a load, is diverted.
assert_safe() {
	speak plain secrets
	assert_eq "$(debug_lines)" '' 'the debug messages in dmesg'
	[ ! -e $OPTIONS ] || assert grep -qx $DRIVER $RECORDER/parameters/record
}

test_command_may_be_killed_after_any_change() {
	before=$(flags)
	set -- dbf record $DRIVER --only 'func say_plain' --only 'func say_secrets'
	count=1
	while kill-at $count "$@"; do
		assert_safe
		dbf record --stop
		assert_eq "$(flags)" "$before" "the sites after a kill at $count"
		count=$((count + 1))
	done
	assert_ge $count 11 'the places to be killed at'
	count=1
	while "$@" && kill-at $count dbf record --stop; do
		assert_safe
		count=$((count + 1))
	done
	assert_ge $count 10 'the places to be killed at'
	assert_eq "$(flags)" "$before"
}

test_commands_side_by_side_leave_no_site_printing() {
	use_all_cpus
	for _ in 1 2 3 4; do
		dbf record $DRIVER &
		dbf record --stop &
		wait
		assert_safe
	done
}

test_disarmed_kprobes_are_named_and_stop_still_works() {
	before=$(flags)
	dbf record $DRIVER
	echo 0 >$DEBUGFS/kprobes/enabled
	speak counted
	run dbf record
	dbf record --stop
	echo 1 >$DEBUGFS/kprobes/enabled
	assert_status 1
	assert_contains "$err" 'kprobes are disarmed'
	assert_contains "$(debug_lines)" 'evaluated 1'
	assert_eq "$(flags)" "$before"
}

test_disarmed_kprobes_are_noticed_without_debugfs() {
	echo 0 >$DEBUGFS/kprobes/enabled
	mount -t tmpfs none $DEBUGFS/kprobes
	run dbf record $DRIVER
	umount $DEBUGFS/kprobes
	echo 1 >$DEBUGFS/kprobes/enabled
	assert_status 1
	assert_contains "$err" 'kprobes are disarmed'
	assert_eq "$(marked)" 0
	assert_not test -e $OPTIONS
}

test_recorder_that_is_not_installed_marks_nothing() {
	mv /lib/modules/*/dbf_record.ko .
	run dbf record $DRIVER
	mv dbf_record.ko "/lib/modules/$(uname -r)"
	assert_status 1
	assert_contains "$err" 'cannot load dbf_record.ko'
	assert_eq "$(marked)" 0
	assert_not test -e $OPTIONS
}

test_kernel_without_dynamic_debug_is_named() {
	mount -t tmpfs none ${CONTROL%/*}
	run dbf record $DRIVER
	umount ${CONTROL%/*}
	assert_status 1
	assert_contains "$err" 'lacks CONFIG_DYNAMIC_DEBUG'
}

run_tests
