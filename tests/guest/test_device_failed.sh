#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# dbf_device_failed(), and what a devcoredump holds.
# guest: --modules tests/guest/failing
. "$(dirname "$0")/failing.sh"

# The log "own" has the name of its module, as one of DBF_DEV_DBG does.
setup() {
	reload_dbf
	expect ok create own=dbf_test 1 3 0 $INCIDENTS none
	say own 1
	mark_kernel_log
}

teardown() {
	unload mydriver
	drive reset
	discard_coredumps
}

await_coredump() {
	need_config DEV_COREDUMP
	wait_until 60 has_coredump
	cat "$COREDUMPS"/devcd*/data >saved
}

has_coredump() {
	! has_no_coredump
}

test_failure_is_logged_printed_and_on_record() {
	drive plug 0 ok
	drive view @io value
	drive fail 1
	assert_incidents '1 device|drv drv.0: failure 1|0 dbf_test|0 drv-drv.0-io|0 drv-drv.0-msg'
	assert_view drv-drv.0-io/fields '00 1 * failure 1'
	assert_view drv-drv.0-msg/sprintf '00 1 - probing' '00 1 * failure 1'
	assert_view drv-drv.0-io/value
	assert_match "$(dmesg -r)" '^<3>.*drv drv.0: failure 1$'
	assert_match "$(dbf show drv-drv.0-io)" 'do_fail\+0x[0-9a-f]+ \[dbf_test\]: failure 1'
	await_coredump
	assert_match "$(dbf show --from saved --dmesg)" 'kernel .*drv drv.0: failure 1'
}

test_storm_is_one_incident_and_ten_messages() {
	drive plug 0 ok
	drive fail 50
	assert_value "$PARAMETERS/incidents" 1
	assert_eq "$(dmesg | grep -c 'drv.0: failure')" 10 messages
	assert_eq "$(dmesg | grep -c 'drv.0: more failures')" 1 notes
	assert_eq "$(grep -c failure "$VIEWS/drv-drv.0-msg/sprintf")" 50 exceptions
}

test_failure_without_a_device_is_still_an_incident() {
	drive fail 1
	assert_incidents '1 device|failure 1|0 dbf_test'
	assert_view dbf_test/sprintf '00 1 - number 1'
}

test_no_coredump_holds_a_device_that_its_module_must_release() {
	need_config DEV_COREDUMP
	drive fail_and_go
	assert_value "$PARAMETERS/incidents" 1
	assert has_no_coredump
}

test_probe_that_fails_leaves_its_logs_in_the_coredump() {
	drive plug 0 break
	await_coredump
	assert_match "$(dbf show --from saved drv-drv.0-msg)" 'probing'
}

test_coredump_has_the_messages_of_driver_and_kernel() {
	need_config DEV_COREDUMP
	allow_splat warning
	drive plug 0 ok
	shout @msg 2
	drive warn
	expect 0 coredump
	await_coredump
	assert_match "$(dbf show --from saved --dmesg | tr '\n' ' ')" \
		'number 1.*number 2.*WARNING: .*do_warn'
}

test_coredump_keeps_the_kernels_messages_from_who_may_not_read_them() {
	need_config DEV_COREDUMP
	drive plug 0 ok
	kernel_says 3 'a secret of the kernel'
	expect 0 coredump
	await_coredump
	assert grep -q 'a secret' saved
	without syslog dd if="$(echo "$COREDUMPS"/devcd*/data)" of=saved bs=7 2>/dev/null
	assert_not grep -q 'a secret' saved
	run dbf show --from saved
	assert_status 0
	assert_contains "$out" probing
	assert_eq "$err" ''
}

test_template_reports_its_failure() {
	load_module mydriver
	assert_refused /dev/mydriver hang 'timed out'
	read_incidents
	assert_match "$text" '^1 device\|mydriver mydevice: command timed out\|'
}

run_tests
