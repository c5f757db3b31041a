#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The mirror of the kernel's messages, and what a live system tells of an oops.
. "$(dirname "$0")/helpers.sh"

# has_mirrored TEXT: leaves the lines of dbf show --dmesg in $text.
has_mirrored() {
	text=$(dbf show --dmesg 2>&1)
	case $text in *"$1"*) ;; *) false ;; esac
}

said_once() {
	[ "$(dmesg | grep -c "dbf: $1")" -eq 1 ]
}

test_messages_are_merged_in_only_on_request() {
	new_log a 1 1 16 sprintf
	say a 1
	drive printk
	say a 2
	wait_until 60 has_mirrored 'dbf_test: two'
	assert_match "$(dbf show --dmesg --tail 4 --format json | tr -d '\n')" \
		'"number 1".*"dbf_test: one in three \\\\ parts".*"dbf_test: two\\nlines".*"number 2"'
	assert_not_contains "$(dbf show | grep -v -e " -- incident ")" dbf_test:
	assert_not_contains "$(dbf list)" kernel
	assert_files "$VIEWS" a
}

test_driver_may_name_its_log_kernel() {
	new_log kernel 1 1 16 sprintf
	say kernel 1
	assert_files "$VIEWS" kernel
	assert_match "$(dbf show kernel)" 'number 1$'
}

test_mirror_takes_cap_syslog() {
	run without syslog cat "$EXTRAS/.kmsg"
	assert_contains "$err" 'not permitted'
}

test_program_cannot_feign_a_panic() {
	allow_splat 'not syncing: feigned'
	echo '<2>Kernel panic - not syncing: feigned' >/dev/kmsg
	wait_until 60 has_mirrored feigned
	assert_fields "$EXTRAS/.status" active=1
}

test_stop_by_a_driver_is_placed_and_announced() {
	new_log a 1 1 16
	mark_kernel_log
	expect 1 trouble a
	assert_match "$(dbf show 2>&1 | tail -n 1)" \
		'^-- logging stopped by driver in in_interrupt_handler\+0x[0-9a-f]+ \[dbf_test\], cpu0, hardirq --$'
	wait_until 60 said_once 'logging stopped by a driver'
}

test_oops_is_told_and_mirrored_whole_without_the_dump() {
	allow_splat oops
	reload_dbf dump_on_oops=5
	new_log a 1 1 16 sprintf
	say a 1
	mark_kernel_log
	drive oops null
	wait_until 60 said_once 'logging stopped by an oops'
	assert_fields "$EXTRAS/.status" stop_task=dbf_test_victim stop_context=0
	assert_match "$(cat "$EXTRAS/.status")" '^stop_words (BUG: [Kk]ernel NULL|Unable to handle|general protection)'
	assert_no_match "$(without syslog cat "$EXTRAS/.status")" '^stop_(ip|words)'
	wait_until 60 has_mirrored '---[ end trace'
	assert_match "$text" '[Cc]all [Tt]race'
	assert_not_contains "$text" 'dbf: ~'
	assert_match "${text##*"$NL"}" \
		'^-- logging stopped by oops in victim_thread\+0x[0-9a-f]+ \[dbf_test\], cpu[01], task --$'
	assert_contains "$(dbf list 2>&1)" 'logging stopped by oops'
}

test_mirror_has_a_size_and_can_be_off() {
	reload_dbf kmsg_kb=1
	seq 1000 1400 | sed "s/.*/<2>line & $(printf %0200d 0)/" | while read -r line; do
		echo "$line" >/dev/kmsg
	done
	wait_until 60 has_mirrored 'line 1400'
	assert_not_contains "$text" 'line 1000'
	reload_dbf kmsg_kb=0
	assert_files "$EXTRAS" .incidents .mark .status
	unload dbf_test dbf
	run load_dbf kmsg_kb=4000000000
	assert_contains "$(dmesg | tail -n 3)" 'kmsg_kb=4000000000: not that much memory'
	reload_dbf
}

run_tests
