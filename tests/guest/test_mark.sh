#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# dbf mark, against the real module and the real ftrace.
. "$(dirname "$0")/helpers.sh"

tracing=/sys/kernel/tracing

setup() {
	need_command dbf
	need_config TRACING
	echo 1 >$tracing/tracing_on
	: >$tracing/trace
}

teardown() {
	[ ! -e /dev/dbf_sensor ] || rmmod dbf_sensor
}

test_marker_reaches_the_log_ftrace_and_standard_output() {
	run dbf mark --sync 41
	assert_status 0
	assert_match "$out" '^mono_ns=[0-9]+ sync=41 latency_ns=[0-9]+ dbf_ns=[1-9][0-9]* ftrace_ns=[1-9][0-9]*$'
	assert_match "$(dbf show dbf_mark)" ' sync=41$'
	assert_match "$(cat $tracing/trace)" 'tracing_mark_write: sync=41$'
}

test_ftrace_stamps_the_marker_within_the_reported_latency() {
	echo mono >$tracing/trace_clock
	dbf mark --id 1 >line
	IFS=' =' read -r _ start _ _ _ latency _ <line
	stamped=$(sed -n 's/.* \([0-9]*\)\.\([0-9]*\): tracing_mark_write.*/\1\2000/p' $tracing/trace)
	assert_ge "$stamped" $((start - 1000))
	assert_le "$stamped" $((start + latency + 1000))
}

test_marker_goes_to_the_named_log_only() {
	load_module dbf_sensor
	dbf mark --log sensor --no-ftrace --id 42
	assert_match "$(dbf show sensor)" ' id=42$'
	assert_eq "$(dbf show | grep -c id=42)" 1
	assert_not grep -q id=42 $tracing/trace
}

test_log_that_takes_nothing_is_a_failure() {
	load_module dbf_sensor
	echo - >"$VIEWS/sensor/level"
	run dbf mark --log sensor --id 43
	assert_status 1
	assert_contains "$err" 'the log is off'
	assert grep -q id=43 $tracing/trace
}

test_unknown_log_is_a_failure() {
	run dbf mark --log nonesuch
	assert_status 1
	assert_contains "$err" 'nonesuch/mark: no such log'
}

test_tracing_that_is_off_is_a_failure() {
	echo 0 >$tracing/tracing_on
	run dbf mark --id 44
	assert_status 1
	assert_contains "$err" 'tracing is off'
	assert_not_contains "$out" ftrace_ns
	assert_match "$(dbf show dbf_mark)" ' id=44$'
}

run_tests
