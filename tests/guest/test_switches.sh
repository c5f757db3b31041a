#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The switches of a single log: active, keep_first and per_cpu.
. "$(dirname "$0")/helpers.sh"

turn() {
	echo "$2" >"$EXTRAS/a/$1"
	assert_value "$EXTRAS/a/$1" "$2"
}

# say_on CPU_MASK N...
say_on() {
	use_cpus "$1"
	shift
	say a "$@"
	use_cpus 1
}

test_switches_take_only_0_and_1() {
	new_log a 1 2 16
	for switch in active keep_first per_cpu; do
		for junk in 2 -1 on '1 1' ''; do assert_refused "$EXTRAS/a/$switch" "$junk"; done
	done
	assert_fields "$EXTRAS/a/stats" flags=0 rings=1 kept_area=-1
}

test_one_log_stops_and_starts_alone() {
	new_log a 1 2 16 sprintf
	new_log b 1 2 16 sprintf
	say a 1
	expect 1 event a 1 int 1
	echo - >"$VIEWS/a/flush"
	turn active 0
	for kind in sprintf int text; do
		expect 0 event a 1 "$kind" 2
		expect 0 exception a 1 "$kind" 2
	done
	say b 1
	turn active 1
	say a 3
	assert_numbers a 0:3
}

test_first_exception_outlasts_a_storm_until_it_is_flushed() {
	new_log a 1 3 16 sprintf
	turn keep_first 1
	say a 1
	for number in 2 3 4 5 6; do shout a "$number"; done
	assert_numbers a 0:1-2 1:3 1:5 2:4 2:6
	echo '2 keep' >"$VIEWS/a/pages"
	echo 1 >"$VIEWS/a/flush"
	assert_fields "$EXTRAS/a/stats" kept_area=0 active_area=1

	echo 0 >"$VIEWS/a/flush"
	assert_fields "$EXTRAS/a/stats" kept_area=-1
	shout a 7
	assert_fields "$EXTRAS/a/stats" kept_area=1 active_area=2
	turn keep_first 0
	assert_fields "$EXTRAS/a/stats" kept_area=-1
}

test_second_of_two_areas_goes_on_recording() {
	new_log a 1 2 16 sprintf
	turn keep_first 1
	for number in 1 2 3; do shout a "$number"; done
	assert_numbers a 0:1 1:2-3
	echo 1 >"$VIEWS/a/pages"
	assert_fields "$EXTRAS/a/stats" kept_area=-1 active_area=0
}

test_single_area_cannot_be_kept() {
	new_log a 1 1 16
	assert_refused "$EXTRAS/a/keep_first" 1
}

test_rings_per_cpu_read_as_one_log() {
	new_log a 1 2 16 sprintf
	say_on 2 1
	turn per_cpu 1
	assert_fields "$EXTRAS/a/stats" rings=2 pages=1
	say_on 2 2
	say_on 1 3
	say_on 2 4
	shout a 5
	say_on 2 6
	say_on 1 7
	assert_numbers a 0:1-5 1:6-7
	drive dump a sprintf 4096 reverse
	assert_eq "$(awk 'NR > 1 { printf "%s", $NF }' /proc/dbf_test)" 7654321

	echo '2 keep' >"$VIEWS/a/pages"
	turn per_cpu 0
	say_on 2 8
	assert_numbers a 0:1-5 1:6-8
	echo 0 >"$VIEWS/a/flush"
	assert_numbers a 1:6-8
	assert_fields "$EXTRAS/a/stats" written=8 flushed=5
}

test_busy_cpu_overwrites_only_its_own_ring() {
	new_log a 1 1 16 sprintf
	slots_a_page 16
	exec 3<"$EXTRAS/a/records"
	turn per_cpu 1
	say_on 2 0
	expect $((slots + 5)) burst a sprintf 11 $((slots + 5))
	assert_numbers a 0:0 "0:16-$((slots + 15))"
	assert_fields "$EXTRAS/a/stats" overwritten=5
	assert_lines "$(print-records <&3 | head -n 3)" \
		'message 0 0+1 1 number 0\n' 'gap 0 0+5' 'message 0 5+1 1 number 16\n'
}

run_tests
