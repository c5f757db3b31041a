#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Stopping all logs: the sysctls, debug_stop_all() and an oops.
#
# An oops switches lockdep off, so those tests come last.
. "$(dirname "$0")/helpers.sh"

setup() {
	new_log a 1 2 16 sprintf
	say a 1
}

assert_running() {
	assert_value "$SYSCTL/debug_active" 1
	expect 1 event a 0 sprintf 2
	assert_fields "$EXTRAS/.status" active=1 stop_reason=0 stop_time=0
}

# assert_stopped REASON: as in enum dbf_stop_reason.
assert_stopped() {
	assert_value "$SYSCTL/debug_active" 0
	for kind in raw text int long sprintf; do
		expect 0 event a 0 "$kind" 41
		expect 0 exception a 0 "$kind" 41
	done
	assert_fields "$EXTRAS/.status" active=0 "stop_reason=$1"
}

test_sysctls_start_at_1() {
	assert_files "$SYSCTL" debug_active debug_stoppable
	assert_value "$SYSCTL/debug_stoppable" 1
	assert_running
}

test_debug_active_stops_and_restarts_all_logs() {
	new_log b 1 1 16
	echo 0 >"$SYSCTL/debug_active"
	assert_stopped 1
	new_log c 1 1 16
	expect 0 event b 0 int 1
	expect 0 event c 0 int 1
	echo 1 >"$SYSCTL/debug_active"
	assert_running
	expect 1 event c 0 int 1
	assert_numbers a 0:1-2
}

test_driver_can_stop_all_logs() {
	drive stop_all
	assert_stopped 2
	echo 1 >"$SYSCTL/debug_active"
	assert_running
}

test_interrupt_handler_can_raise_the_level_and_stop_all_logs() {
	expect 1 trouble a
	assert_value "$VIEWS/a/level" 6
	assert_view a/sprintf '00 1 - number 1' '00 6 - trouble'
	assert_stopped 2
}

test_first_stop_gives_the_reason_and_time() {
	before=$(date +%s)
	drive stop_all
	field "$EXTRAS/.status" stop_time
	assert_ge $((value / 1000000000)) "$before" stop_time
	echo 0 >"$SYSCTL/debug_active"
	assert_fields "$EXTRAS/.status" stop_reason=2 "stop_time=$value"
}

test_stopped_log_can_be_read_and_controlled() {
	drive stop_all
	echo 5 >"$VIEWS/a/level"
	echo '2 keep' >"$VIEWS/a/pages"
	expect 'a 5 2 2 16' info a
	assert_numbers a 0:1
	assert_stopped 2
}

test_nothing_stops_what_is_not_stoppable() {
	echo 0 >"$SYSCTL/debug_stoppable"
	echo 0 >"$SYSCTL/debug_active"
	drive stop_all
	assert_running
	assert_fields "$EXTRAS/.status" stoppable=0
}

test_stopped_feature_stays_stopped_when_made_unstoppable() {
	drive stop_all
	echo 0 >"$SYSCTL/debug_stoppable"
	assert_stopped 2
	echo 1 >"$SYSCTL/debug_active"
	assert_running
}

test_sysctls_refuse_junk() {
	for name in debug_active debug_stoppable; do
		for junk in x 2 -1 4294967296; do
			assert_refused "$SYSCTL/$name" "$junk"
		done
		assert_value "$SYSCTL/$name" 1
	done
}

test_warning_does_not_stop_logging() {
	allow_splat warning
	mark_kernel_log
	drive warn
	assert_match "$(dmesg)" 'WARNING: .*CPU'
	assert_running
}

test_fault_in_a_program_does_not_stop_logging() {
	for fault in trap segfault; do
		run attempt "$fault"
		assert_ge "$status" 129 "the status of a $fault"
	done
	assert_running
}

test_bad_access_stops_logging_until_a_restart() {
	allow_splat oops
	drive oops null
	assert_stopped 3
	assert_numbers a 0:1
	echo 1 >"$SYSCTL/debug_active"
	assert_running
}

test_oops_does_not_stop_what_is_not_stoppable() {
	allow_splat oops
	echo 0 >"$SYSCTL/debug_stoppable"
	mark_kernel_log
	drive oops null
	assert_contains "$(dmesg)" dbf_test_victim
	assert_running
}

test_entry_of_a_dead_writer_is_lost_and_its_slot_is_used_again() {
	allow_splat oops
	slots_a_page 16
	drive oops writing a
	assert_numbers a 0:1
	assert_pass 'message 0 0+1 1 number 1\n' 'gap 0 1+1' end <"$EXTRAS/a/records"
	echo 1 >"$SYSCTL/debug_active"
	expect $((2 * slots)) burst a sprintf 1 $((2 * slots))
	assert_numbers a "0:$((slots + 1))-$((2 * slots))"
}

# Adds the calls that were dropped to $dropped.
lap_drops_nothing() {
	drive burst a sprintf 1 "$slots"
	dropped=$((dropped + slots - reply))
	[ "$reply" -eq "$slots" ]
}

test_slot_of_a_dead_writer_is_freed_if_logging_never_stops() {
	allow_splat oops
	slots_a_page 16
	echo 0 >"$SYSCTL/debug_stoppable"
	drive oops writing a
	dropped=0
	wait_until 60 lap_drops_nothing
	assert_numbers a "0:1-$slots"
	assert_fields "$EXTRAS/a/stats" "dropped=$dropped"
}

# Last, since arm64 kills the task inside a debug exception, which RCU then never
# sees the end of: that CPU warns when it next goes idle.
test_bug_stops_logging() {
	allow_splat oops
	[ "$(uname -m)" != aarch64 ] || allow_splat 'WARNING: .* ct_kernel_exit'
	drive oops bug
	assert_stopped 3
}

run_tests
