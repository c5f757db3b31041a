#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A correct driver comes to no harm by dbf, and loses no evidence, at a bad moment.
# guest: --modules tests/guest/failing
. "$(dirname "$0")/helpers.sh"

teardown() {
	unload dbf_test_per_cpu dbf_test_storm dbf_test_twins
	reload_dbf
}

test_own_view_of_a_driver_gets_no_mark() {
	new_log a 1 1 16 format header sprintf
	expect 1 event a 1 int 7
	echo 'a mark' >"$EXTRAS/a/mark"
	assert_view a/format value=7
	assert_view a/header '<0 1 0>'
	expect 8 dump a format 100 forward
	assert_contains "$(cat "$VIEWS/a/sprintf")" 'a mark'
	drive view a value
	assert_match "$(dbf show a --view value | tr '\n' ' ')" 'value=7 .*a mark'
}

test_exception_is_kept_after_each_flush_and_resize_in_a_storm() {
	load_module dbf_test_storm
	for round in $(seq 30); do
		if [ $((round % 2)) = 0 ]; then
			echo - >"$VIEWS/storm/flush"
		else
			echo 1 >"$VIEWS/storm/pages"
		fi
		value=-1
		while [ "$value" = -1 ]; do field "$EXTRAS/storm/stats" kept_area; done
		assert grep -q "^0$value [0-9:]* 1 \\*" "$VIEWS/storm/sprintf"
	done
}

test_each_of_two_oopses_keeps_its_headline() {
	need_config X86_64
	allow_splat oops
	load_module dbf_test_twins
	assert_fields "$EXTRAS/.status" 'stop_words=BUG: unable to handle the first twin'
}

test_logs_takes_several_lists_when_loading_and_one_when_written() {
	reload_dbf logs=a:5 logs=b:6
	new_log a 1 1 16
	new_log b 1 1 16
	assert_value "$VIEWS/a/level" 5
	assert_value "$VIEWS/b/level" 6
	echo c:1 >"$PARAMETERS/logs"
	assert_value "$PARAMETERS/logs" c:1
}

test_log_ends_in_a_hotplug_callback() {
	need_config HOTPLUG_CPU
	for early in 0 1; do
		load_module dbf_test_per_cpu early=$early
		echo 0 >/sys/devices/system/cpu/cpu1/online
		assert_files "$VIEWS" core-core.0-log
		echo 1 >/sys/devices/system/cpu/cpu1/online
		assert_files "$VIEWS" core-core.0-log core-core.1-log
		rmmod dbf_test_per_cpu
	done
}

run_tests
