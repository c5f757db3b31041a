#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A failure that the kernel survives keeps the history that led to it.
# timeout: 600
# guest: --modules tests/guest/failing
. "$(dirname "$0")/failing.sh"

# Each test starts with the log "a" of three areas, which holds the number 1.
setup() {
	reload_dbf incident_holdoff=0
	expect ok create a 1 3 0 $INCIDENTS none
	say a 1
}

teardown() {
	echo 0 >"$NOISY/storm"
}

set_parameter() {
	printf '%s\n' "$2" >"$PARAMETERS/$1"
}

assert_count() {
	catch_up
	assert_value "$PARAMETERS/incidents" "$1"
}

# assert_survives [N...]: these numbers outlast many healthy messages.
assert_survives() {
	local number

	drive burst a sprintf 1000 5000
	view a/sprintf
	for number; do assert_contains "$text$NL" " number $number$NL"; done
}

test_error_keeps_its_history_and_is_on_record() {
	new_log plain 1 3 16 sprintf
	say plain 1
	kernel_says 3 'disk: timeout\nsecond line'
	assert_incidents '1 error|disk: timeout|0 a'
	assert_survives 1
	assert_fields "$EXTRAS/.status" incidents=1 incidents_saved=0
	assert_fields "$EXTRAS/plain/stats" active_area=0 kept_area=-1
}

test_first_and_latest_stay_with_nobody_collecting() {
	for number in 2 3 4 5 6; do
		kernel_says 3 "before $number"
		drive burst a sprintf 100 500
		say a "$number"
	done
	kernel_says 3 last
	assert_survives 1 6
	assert_count 6
}

test_list_keeps_its_first_incident() {
	long=$(printf %0250d 0)
	for number in $(seq 60); do
		say a 1
		kernel_says 3 "$number $long"
	done
	read_incidents
	assert_match "$text" '^1 error\|1 0+\|0 a$'
	assert_match "$text" '^60 error\|60 0+\|[12] a$'
	[ "$PAGE_SIZE" -gt 16384 ] || assert_no_match "$text" '^2 error'
}

test_release_frees_the_area_for_the_next_unsaved_incident() {
	kernel_says 3 first
	say a 2
	kernel_says 3 second
	set_parameter incidents_saved 1
	assert_fields "$EXTRAS/a/stats" kept_area=1 active_area=2
	for number in 3 4 5; do
		say a "$number"
		kernel_says 3 more
	done
	assert_survives 2 5
	set_parameter incidents_saved 5
	assert_fields "$EXTRAS/a/stats" kept_area=-1
	set_parameter incidents_saved 2
	assert_fields "$EXTRAS/.status" incidents_saved=5
}

test_release_moves_a_log_of_two_areas_off_its_unsaved_incident() {
	expect ok create b 1 2 0 $INCIDENTS none
	for number in 1 2; do
		say b "$number"
		kernel_says 3 failed
	done
	set_parameter incidents_saved 1
	assert_fields "$EXTRAS/b/stats" kept_area=1 active_area=0
}

test_storm_is_one_incident() {
	set_parameter incident_holdoff 1000
	for number in 2 3 4; do
		kernel_says 3 "error $number"
		shout a "$number"
	done
	assert_incidents '1 error|error 2|0 a'
	assert_fields "$EXTRAS/a/stats" active_area=1
}

test_message_makes_none_while_no_driver_logs() {
	kernel_says 3 first
	kernel_says 3 second
	assert_count 1
}

test_silent_log_stays_as_it_is() {
	expect ok create b 1 3 0 $INCIDENTS none
	kernel_says 3 first
	say b 1
	kernel_says 3 second
	assert_incidents '1 error|first|0 a' '2 error|second|0 b'
}

test_exception_is_an_incident_and_moves_its_log_once() {
	expect ok create b 1 4 0 0 none
	new_log plain 1 2 16
	shout plain 7
	assert_count 0
	shout b 8
	shout a 9
	assert_incidents '1 exception|b: number 8|0 a|0 b' '2 exception|a: number 9|1 a'
	assert_fields "$EXTRAS/a/stats" active_area=2 kept_area=0
	assert_fields "$EXTRAS/b/stats" active_area=1 kept_area=-1
}

test_other_log_that_fails_after_the_release_is_a_new_incident() {
	set_parameter incident_holdoff 1000
	expect ok create b 1 4 0 0 none
	shout a 2
	set_parameter incidents_saved 1
	shout a 3
	assert_count 1
	shout b 4
	assert_count 2
}

test_failure_after_the_release_and_a_pause_is_a_new_incident() {
	set_parameter incident_holdoff 1000
	kernel_says 3 first
	set_parameter incidents_saved 1
	sleep 2
	say a 2
	kernel_says 3 second
	assert_count 2
	assert_survives 2
}

test_other_log_that_fails_while_an_incident_is_saved_is_a_new_one() {
	set_parameter incident_holdoff 1000
	expect ok create b 1 4 0 0 none
	shout a 2
	# User space is told after one second.
	sleep 3
	shout b 3
	assert_count 2
}

test_warning_is_an_incident_unless_that_is_off() {
	allow_splat warning
	set_parameter incident_warn 0
	drive warn
	assert_count 0
	set_parameter incident_warn 1
	drive warn
	catch_up
	read_incidents
	assert_match "$text" '^1 warning\|WARNING: .*crash\.c.*\|0 a$'
	assert_count 1
	echo 4000 >"$NOISY/chatter"
	assert_survives 1
	assert_match "$(mirrored)" 'do_warn'
	assert_match "$(mirrored)" 'end trace'
	assert_no_match "$(mirrored)" 'chatter 2000$'
}

test_hung_task_is_an_incident() {
	need_config DETECT_HUNG_TASK
	allow_splat 'INFO: task .* blocked'
	echo 1 >/proc/sys/kernel/hung_task_timeout_secs
	echo 1 >"$NOISY/hang"
	echo 120 >/proc/sys/kernel/hung_task_timeout_secs
	catch_up
	read_incidents
	assert_match "$text" '^1 error\|INFO: task .* blocked for more than'
	assert_survives 1
}

test_error_with_interrupts_off_needs_no_reader() {
	printf '%s\n' '3stuck\n' >"$NOISY/say_atomically"
	wait_until 60 grep -qx 1 "$PARAMETERS/incidents"
	assert_incidents '1 error|stuck|0 a'
}

test_oops_is_one_incident_also_within_the_holdoff() {
	allow_splat oops
	set_parameter incident_holdoff 1000
	echo 0 >"$SYSCTL/debug_stoppable"
	kernel_says 3 first
	drive oops null
	# After a BUG(), arm64 warns at some later time, which would be an incident.
	if [ "$(uname -m)" = aarch64 ]; then drive oops null; else drive oops bug; fi
	catch_up
	read_incidents
	assert_match "$text" '^2 oops\|(BUG: [Kk]ernel NULL|Unable to handle|general protection)'
	assert_match "$text" '^3 oops\|'
	assert_count 3
}

test_errors_after_an_oops_are_incidents_and_a_reload_repeats_none() {
	allow_splat oops
	echo 0 >"$SYSCTL/debug_stoppable"
	drive oops null
	say a 2
	kernel_says 3 later
	assert_count 2
	setup
	kernel_says 3 latest
	assert_incidents '1 error|latest|0 a'
}

test_level_and_patterns_choose_the_messages() {
	kernel_says 4 'only a warning'
	set_parameter incident_ignore 'firmware,probe of'
	kernel_says 3 'the probe of x failed'
	set_parameter incident_level -1
	kernel_says 0 grave
	assert_count 0
	set_parameter incident_match 'I/O tag,timeout'
	assert_value "$PARAMETERS/incident_match" 'I/O tag,timeout'
	kernel_says 6 'firmware timeout'
	kernel_says 6 'nvme0: timeout'
	say a 2
	set_parameter incident_level 4
	kernel_says 4 'only a warning'
	assert_incidents '1 match|nvme0: timeout|0 a' '2 error|only a warning|1 a'
	set_parameter incident_match ''
	assert_value "$PARAMETERS/incident_match" ''
}

test_command_line_may_give_several_lists() {
	reload_dbf incident_ignore=a,b incident_ignore=c
	assert_value "$PARAMETERS/incident_ignore" a,b,c
}

test_bad_values_are_refused_and_change_nothing() {
	longest=$(printf %0255d 0)
	set_parameter incident_match "$longest"
	for bad in "${longest}0" a,,b ,a 'a,' "a${NL}b"; do
		assert_refused "$PARAMETERS/incident_match" "$bad"
	done
	assert_value "$PARAMETERS/incident_match" "$longest"
	for bad in 8 -2 err 3x ''; do
		assert_refused "$PARAMETERS/incident_level" "$bad"
	done
	assert_value "$PARAMETERS/incident_level" 3
	for bad in 1 -1 all; do
		assert_refused "$PARAMETERS/incidents_saved" "$bad"
	done
	kernel_log
	assert_contains "$messages" 'incident_match= takes TEXT[,TEXT...], but they are over 255 bytes'
	expect NULL create b 1 1 0 $INCIDENTS none
	assert_count 0
}

test_programs_and_earlier_messages_make_none() {
	allow_splat feigned
	kernel_says 3 'before loading'
	setup
	echo '<0>from a program' >/dev/kmsg
	echo '<1>BUG: unable to handle feigned' >/dev/kmsg
	assert_count 0
	assert_match "$(mirrored)" '^3 before loading$'
}

test_operator_gives_any_log_incidents() {
	new_log old 1 2 16
	set_parameter logs 'old:+incidents,new:+incidents'
	new_log new 1 1 16
	say old 1
	say new 1
	kernel_says 3 failed
	assert_incidents '1 error|failed|0 a|0 old|0 new'
	assert_fields "$EXTRAS/new/stats" areas=3 kept_area=0
}

test_unsaved_history_outlasts_its_driver_until_it_is_discarded() {
	field "$EXTRAS/a/stats" id
	id=$value
	printf '%s\n' '3failed\n' >"$NOISY/say"
	rmmod dbf_test
	assert_contains "$(dbf show a)" 'number 1'
	assert_refused "$PARAMETERS/linger_discard" $((id + 1)) 'No such file'
	assert_refused "$PARAMETERS/linger_discard" a
	set_parameter linger_discard "$id"
	assert_not [ -e "$EXTRAS/a~closed$id" ]
}

test_saved_history_goes_with_its_driver() {
	kernel_says 3 failed
	set_parameter incidents_saved 1
	drive unregister a
	assert_files "$EXTRAS" .incidents .kmsg .mark .status
}

test_first_and_latest_outlast_many_reloads() {
	set_parameter linger_kb $((13 * PAGE_SIZE / 1024))
	for number in 2 3 4 5; do
		kernel_says 3 failed
		drive unregister a
		expect ok create a 1 3 0 $INCIDENTS none
		say a "$number"
	done
	assert_eq "$(dbf show a 2>/dev/null | sed -n 's/.*]: number //p' | xargs)" '1 4 5'
}

test_user_space_is_told() {
	await-incident poll >polled &
	ways=polled
	if grep -q '^CONFIG_NET=' /boot/config; then
		await-incident uevent >heard &
		ways='polled heard'
	fi
	for way in $ways; do wait_until 60 grep -q ready "$way"; done
	kernel_says 3 failed
	wait_until 60 grep -qx 1 polled
	[ "$ways" = polled ] || wait_until 60 grep -qx DBF_INCIDENT=1 heard
}

has_said_two_lines() {
	[ "$(wc -l <"$1")" -eq 2 ]
}

test_waiting_program_does_not_hold_up_rmmod() {
	await-incident poll >polled 2>&1 &
	wait_until 60 grep -q ready polled
	kernel_says 3 failed
	unload dbf_test dbf
	wait_until 60 has_said_two_lines polled
	assert_not [ -e /sys/module/dbf ]
}

test_storm_across_cpu_hotplug_loses_no_message() {
	need_config HOTPLUG_CPU
	set_parameter incident_holdoff 1000
	use_all_cpus
	echo 1 >"$NOISY/storm"
	for _ in 1 2 3; do
		echo 0 >/sys/devices/system/cpu/cpu1/online
		echo 1 >/sys/devices/system/cpu/cpu1/online
	done
	assert_storm_is_whole
	assert_survives 1
}

# All but the firmware's part, as in test_clock.sh.
test_storm_across_a_suspend_loses_no_message() {
	[ -e /sys/power/pm_test ] || skip "the kernel lacks CONFIG_PM_DEBUG"
	grep -q deep /sys/power/mem_sleep || skip "the machine cannot suspend to RAM"
	case $GUEST_KERNEL in
	latest*) skip "on this kernel, the runner's virtio ports do not survive a suspend" ;;
	esac
	set_parameter incident_holdoff 1000
	echo 1 >/sys/module/suspend/parameters/pm_test_delay
	echo core >/sys/power/pm_test
	echo 1 >"$NOISY/storm"
	echo mem >/sys/power/state
	assert_storm_is_whole
	assert_match "$(mirrored)" 'suspend debug: Waiting'
}

run_tests
