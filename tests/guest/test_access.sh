#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Readers with fewer rights than root.
. "$(dirname "$0")/helpers.sh"

setup_file() {
	load_module dbf_test
	chmod 755 "$DEBUGFS"
}

teardown() {
	restore_defaults
	discard_coredumps
	echo 0 >/proc/sys/kernel/kptr_restrict
}

# shared_log MODE: the log a, with one entry.
shared_log() {
	expect ok register_mode a 1 1 16 "$1" 0 0
	drive view a sprintf
	drive view a fields
	say a 1
}

assert_denied() {
	run "$@"
	assert_ne "$status" 0 "the status of '$*'"
	assert_match "$err" 'Permission denied|Operation not permitted'
}

assert_no_caller() {
	assert_match "$1" " 1 - [0-9]{4} 0{$((WORD_SIZE * 2))}  "
}

test_user_cannot_read_a_log_by_default() {
	shared_log 0600
	assert_denied without root cat "$VIEWS/a/sprintf"
	assert_denied without root cat "$EXTRAS/a/records"
}

test_user_reads_a_shared_log_without_its_callers() {
	shared_log 0644
	run without root cat "$VIEWS/a/sprintf"
	assert_contains "$out" 'number 1'
	assert_no_caller "$out"
}

test_user_cannot_change_a_log_that_is_shared_for_reading() {
	shared_log 0644
	for file in "$VIEWS/a/level" "$VIEWS/a/pages" "$VIEWS/a/flush" \
		"$EXTRAS/a/mark" "$EXTRAS/.mark" "$SYSCTL/debug_active" \
		"$SYSCTL/debug_stoppable"; do
		assert_denied without root attempt write "$file" 0
	done
	say a 2
	assert_numbers a 0:1-2
}

test_callers_are_zeros_without_cap_syslog() {
	shared_log 0600
	for name in sprintf fields; do
		assert_no_caller "$(without syslog cat "$VIEWS/a/$name")"
		assert_no_match "$(cat "$VIEWS/a/$name")" " 0{$((WORD_SIZE * 2))}  "
	done
}

test_rights_are_those_of_whoever_opened_the_view() {
	shared_log 0600
	exec 3<"$VIEWS/a/sprintf"
	assert_eq "$(without syslog cat <&3)" "$(cat "$VIEWS/a/sprintf")"
}

test_records_need_cap_syslog_whatever_the_mode() {
	shared_log 0666
	assert_denied without syslog cat "$EXTRAS/a/records"
	assert_denied without root cat "$EXTRAS/a/records"
}

test_files_for_libdbf_show_0444_but_admit_nobody_new() {
	shared_log 0600
	for file in a/records a/stats .kmsg; do
		assert_eq "$(stat -c %a "$EXTRAS/$file")" 444 "the mode of $file"
		assert_denied without root cat "$EXTRAS/$file"
	done
	chmod 644 "$EXTRAS/a/stats"
	assert_contains "$(without root cat "$EXTRAS/a/stats")" 'name a'
}

test_user_reads_the_stats_of_a_shared_log() {
	shared_log 0644
	assert_contains "$(without root cat "$EXTRAS/a/stats")" 'name a'
}

test_pointer_is_hashed_on_every_way_out() {
	drive plug 0 ok
	drive message @msg pointer
	hashed=$reply
	assert_no_match "$hashed" '^0*12345678 '
	assert_contains "$(cat "$VIEWS/drv-drv.0-msg/sprintf")" "$hashed"
	assert_contains "$(dbf show)" "$hashed"
	dbf save saved
	assert_contains "$(dbf show --from saved)" "$hashed"
	need_config DEV_COREDUMP
	expect 0 coredump
	cat "$COREDUMPS"/devcd*/data >saved
	assert_contains "$(dbf show --from saved)" "$hashed"
}

test_kptr_restrict_2_hides_addresses_but_not_names() {
	shared_log 0600
	drive stop_all
	assert_no_match "$(print-records -o <"$EXTRAS/a/records")" ' 0{8,} '
	assert_match "$(cat "$EXTRAS/.status")" '^stop_ip '
	echo 2 >/proc/sys/kernel/kptr_restrict
	assert_no_caller "$(cat "$VIEWS/a/sprintf")"
	assert_match "$(print-records -o <"$EXTRAS/a/records")" ' 0{8,} .*\[dbf_test\]$'
	assert_no_match "$(cat "$EXTRAS/.status")" '^stop_ip '
}

test_coredump_has_no_address() {
	need_config DEV_COREDUMP
	drive plug 0 ok
	drive stop_all
	expect 0 coredump
	without syslog cat "$COREDUMPS"/devcd*/data >saved
	assert_match "$(dbf show --from saved)" 'probe\+0x[0-9a-f]+ \[dbf_test\].*probing'
	assert_no_match "$(dbf show --format json --from saved; dbf status --format json --from saved)" \
		'"(0x)?([c-f][0-9a-f]{7}|0*3ff[0-9a-f]{8}|ffff[0-9a-f]{12})"'
}

run_tests
