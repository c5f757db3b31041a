#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# dbf leaves an isolated CPU alone, and does not wait for a real-time task.
# guest: --cpus 3 --append 'isolcpus=2 nohz_full=2'
# kernels: stock
. "$(dirname "$0")/helpers.sh"

TRACING=/sys/kernel/tracing

setup() {
	new_log a 1 2 16 sprintf
	echo -1 >/proc/sys/kernel/sched_rt_runtime_us
	echo 4 >"$TRACING/tracing_cpumask"
	for event in workqueue/workqueue_execute_start csd/csd_function_entry; do
		[ ! -e "$TRACING/events/$event" ] || echo 1 >"$TRACING/events/$event/enable"
	done
	echo >"$TRACING/trace"
	spinner=
}

end_spinner() {
	[ -z "$spinner" ] || { kill -9 "$spinner" && wait "$spinner"; } || :
	spinner=
}

teardown() {
	end_spinner
	echo 1 >"$TRACING/tracing_on"
	echo 0 >"$TRACING/events/enable"
	restore_defaults
}

# What has run on the isolated CPU on dbf's behalf, in $value.
count_visits() {
	value=$(grep -c '\[dbf\]' "$TRACING/trace") || :
}

follow_a_busy_log() {
	drive writer a sprintf 0 -1 500
	exec 3<"$EXTRAS/a/records"
	for _ in 1 2 3 4 5 6 7 8 9 10; do cat <&3 >/dev/null; done
	exec 3<&-
	drive writer_stop
}

test_reading_does_not_wake_an_isolated_cpu() {
	follow_a_busy_log
	# An oops leaves a slot whose writer seems to be at work, and turns tracing off.
	allow_splat oops
	drive oops writing a
	echo 1 >"$TRACING/tracing_on"
	cat "$EXTRAS/a/records" "$VIEWS/a/sprintf" "$EXTRAS/a/stats" "$EXTRAS/.status" >/dev/null
	count_visits
	assert_eq "$value" 0 "the number of visits"
	# An idle CPU may be in a writer, so a resize does have to ask.
	echo 2 >"$VIEWS/a/pages"
	count_visits
	assert_ge "$value" 1 "the number of visits"
}

is_spinning() {
	[ -e spinning ]
}

# The trace is left alone while the task spins: opening it waits for RCU, which the
# task can hold up on older kernels.
test_resize_and_unregister_pass_a_real_time_task_that_never_yields() {
	echo 0 >"$TRACING/tracing_on"
	echo >"$TRACING/trace"
	spin 2 spinning &
	spinner=$!
	wait_until 20 is_spinning
	sleep 0.2
	echo 1 >"$TRACING/tracing_on"
	follow_a_busy_log
	echo '2 keep' >"$VIEWS/a/pages"
	drive unregister a
	echo 0 >"$TRACING/tracing_on"
	end_spinner
	assert_not grep 'workqueue_execute_start.*\[dbf\]' "$TRACING/trace"
	if grep -q '^CONFIG_NO_HZ_FULL=y' /boot/config; then
		count_visits
		assert_eq "$value" 0 "the number of interrupts"
	fi
}

run_tests
