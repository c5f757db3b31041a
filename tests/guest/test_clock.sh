#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The writers' clock keeps to the kernel's, and order does not go by the wall.
# guest: --modules tests/guest/awkward --append tsc=reliable
# kernels: stock
. "$(dirname "$0")/helpers.sh"

TICK=/sys/module/dbf_test_awkward/parameters/tick
FAST_CLOCK=/sys/module/dbf/parameters/fast_clock
SOURCES=/sys/devices/system/clocksource/clocksource0
KERNEL=0 COUNTER=1

setup() {
	load_module dbf_test_awkward tick=1
	get "$SOURCES/current_clocksource"
	usual_source=$value usual=$KERNEL
	case $WORD_SIZE/$value in 8/tsc | 8/arch_sys_counter | 8/tod) usual=$COUNTER ;; esac
	wait_until 10 clock_is "$usual"
}

teardown() {
	unload dbf_test_awkward
	reload_dbf
}

clock_is() {
	field "$EXTRAS/.status" clock
	[ "$value" = "$1" ]
}

step_clock() {
	date -s "@$(($(date +%s) + $1))" >/dev/null
}

# Each entry "before" was stamped between the time that it holds and the next's.
assert_kept_time() {
	sleep 0.3
	wait_until 10 clock_is "$usual"
	echo 0 >"$TICK"
	print-records -t <"$EXTRAS/awkward/records" | awk '
		$3 == "before" { stamp = $1; off = $4 - stamp }
		$3 == "after" {
			if (stamp - $4 > off) off = stamp - $4
			if (off > worst) worst = off
			samples++
		}
		END { print samples + 0, worst + 0 }' >result
	read -r samples worst <result
	note "$samples samples, at most $worst ns off"
	assert_ge "$samples" 3 "the number of samples"
	assert_le "$worst" "${1:-2000}" "the worst error in ns"
}

test_keeps_time_across_steps() {
	for seconds in 3600 -7200 3600; do step_clock "$seconds"; done
	assert_kept_time
}

test_keeps_time_under_slew() {
	for tick in 10900 9100 10000; do
		adjtimex -t "$tick" >/dev/null
		sleep 0.3
	done
	# A writer may still have the old rate while the timekeeper sets the new.
	assert_kept_time 1000000
}

test_falls_back_for_another_clocksource_and_returns() {
	other=$(tr ' ' '\n' <"$SOURCES/available_clocksource" | grep -m1 -E 'hpet|acpi_pm') ||
		skip "the machine has no second clocksource"
	echo "$other" >"$SOURCES/current_clocksource"
	wait_until 10 clock_is "$KERNEL"
	sleep 0.2
	echo "$usual_source" >"$SOURCES/current_clocksource"
	assert_kept_time 1000000
}

test_parameter_turns_the_counter_off_and_on() {
	echo 0 >"$FAST_CLOCK"
	wait_until 10 clock_is "$KERNEL"
	sleep 0.2
	echo 1 >"$FAST_CLOCK"
	assert_kept_time
}

# times_of LOG: the monotonic and wall time of its last entry, in whole seconds.
times_of() {
	print-records -t <"$EXTRAS/$1/records" |
		awk 'END { printf "%d %d\n", $1 / 1e9, $2 / 1e9 }' >result
	read -r monotonic wall <result
}

# All but the firmware's part: QEMU 7.2 crashes in about one wake-up in a hundred,
# while the guest is still in real mode.
test_keeps_time_across_a_suspend() {
	grep -q deep /sys/power/mem_sleep || skip "the machine cannot suspend to RAM"
	[ -e /sys/power/pm_test ] || skip "the kernel lacks CONFIG_PM_DEBUG"
	case $GUEST_KERNEL in
	latest*) skip "on this kernel, the runner's virtio ports do not survive a suspend" ;;
	esac
	new_log a 1 1 16
	say a 1
	times_of a
	offset=$((wall - monotonic))
	echo 4 >/sys/module/suspend/parameters/pm_test_delay
	echo core >/sys/power/pm_test
	echo mem >/sys/power/state
	times_of a
	assert_eq $((wall - monotonic)) "$offset" "the old entry's offset"
	say a 2
	times_of a
	assert_ge $((wall - monotonic)) $((offset + 2)) "the new entry's offset"
	assert_kept_time
}

test_entries_keep_their_order_and_time_when_the_clock_goes_back() {
	new_log a 1 4 16 sprintf
	shout a 1
	first=$(cat "$VIEWS/a/sprintf")
	step_clock -3600
	say a 2
	times_of a
	assert_le $(($(date +%s) - wall)) 60 "the age of the new entry"
	assert_le "$wall" "$(date +%s)" "the time of the new entry"
	assert_value "$VIEWS/a/sprintf" "$first"
	drive dump a sprintf 4096 reverse
	assert_eq "$(awk 'NR > 1 { printf "%s", $NF }' /proc/dbf_test)" 21
}

has_warned() {
	kernel_log
	[ -n "$messages" ]
}

test_too_many_steps_are_said_once() {
	mark_kernel_log
	date=$(date +%s)
	for _ in $(seq 100); do date -s "@$date" >/dev/null; done
	wait_until 10 has_warned
	assert_lines "$messages" 'the clock was set too often; the oldest entries may show a wrong time'
	assert_fields "$EXTRAS/.status" shortages=4
}

run_tests
