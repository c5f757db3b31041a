#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What dbf adds for a driver: dbf_create(), fields, logs of a device, and evidence.
. "$(dirname "$0")/helpers.sh"

KEEP_FIRST=4 PER_CPU=8 PID=16
LIMIT=/sys/module/dbf/parameters/linger_kb

RECORDS='kind=submit ok=true delta=-2 big=18446744073709551615 tag="a\x22\x0az" mac=00ab01 flags=0
kind=complete wire.length=258 code=0x42 delta=-2 flags=ready
kind=2 flags=0x10
kind=timeout wire.length=258 code=0x42 delta=-2 flags=ready|dirty|0x12'

teardown() {
	restore_defaults
	echo 0 >"$LIMIT"
	echo 8192 >"$LIMIT"
}

# assert_closed [NAME...]: these logs linger, and no others.
assert_closed() {
	local path names=

	for path in "$EXTRAS"/*~closed*; do
		path=${path##*/}
		[ "${path%%~*}" = '*' ] || names=${names:+$names }${path%~closed*}
	done
	assert_eq "$names" "$*" 'the closed logs'
}

# fail_in LOG PAGES: a log of one area that ends with an exception.
fail_in() {
	expect ok create "$1" "$2" 1 0 0 none
	shout "$1" 1
	drive unregister "$1"
}

# texts ARGUMENT...: what dbf show prints behind the callers.
texts() {
	dbf show "$@" | sed '/ -- incident (/d; s/^[^]]*]: //'
}

test_zero_means_the_default() {
	expect ok create a 0 0 0 0 none
	expect "a 3 4 4 $((4 * WORD_SIZE))" info a
	assert_files "$VIEWS/a" flush level pages sprintf
	expect ok create b 2 3 8 $((KEEP_FIRST | PER_CPU | PID)) none hex_ascii
	expect 'b 3 2 3 8' info b
	assert_files "$VIEWS/b" flush hex_ascii level pages
	assert_fields "$EXTRAS/b/stats" flags=28
}

test_view_and_reader_print_a_record_by_its_fields() {
	expect ok create a 1 1 0 0 sample
	drive records a
	say a 1
	view a/fields
	assert_eq "$text" "$(printf '%s\n' "$RECORDS" 'number 1' | sed 's/^/00 1 - /')"
	assert_eq "$(texts a)" "$RECORDS${NL}number 1"
	assert_eq "$(texts --where code=0x42 --grep dirty a)" "${RECORDS##*"$NL"}"
}

test_what_is_no_record_prints_as_hex() {
	expect ok create a 1 1 0 0 only_case
	drive records a
	drive event a 1 length 40
	view a/fields
	assert_eq "$(echo "$text" | grep -c ' | ') $(echo "$text" | grep -v ' | ')" \
		'5 00 1 - ok=true'
}

test_wrong_config_is_refused_with_its_cause() {
	mark_kernel_log
	expect NULL create a 1 1 8 0 sample
	expect NULL create b 1 1 0 0 twice
	expect NULL create c 1 1 0 0 blank
	expect NULL create d 1 1 8 "$KEEP_FIRST" none
	expect NULL create e 1 1 8 1 none
	kernel_log
	assert_lines "$messages" \
		"cannot register 'a': field 'kind' is of a record that is larger than buf_size" \
		"cannot register 'b': field 'ok' has the name of another" \
		"cannot register 'c': field 'kind' has a value whose name is empty, or has a blank, =, | or a quote" \
		"cannot register 'd' (1, 1, 8): DBF_KEEP_FIRST needs two areas or more" \
		"cannot register 'e' (1, 1, 8): a flag is unknown"
	assert_files "$VIEWS"
}

test_logs_of_a_device_live_as_long_as_its_binding() {
	drive plug 7 ok
	assert_files "$VIEWS" drv-drv.7-io drv-drv.7-msg
	drive unregister @msg
	say @msg 1
	drive unplug
	assert_files "$VIEWS"
	assert_closed
}

test_log_with_an_exception_is_decoded_after_its_driver_is_gone() {
	drive plug 0 ok
	drive records @io
	shout @io 1
	unload dbf_test
	load_module dbf_test
	assert_closed drv-drv.0-io
	assert_eq "$(texts 'drv-*')" "$RECORDS${NL}number 1"
}

test_log_whose_exception_is_gone_does_not_linger() {
	expect ok create a 1 2 0 0 none
	shout a 1
	say a 2
	echo 0 >"$VIEWS/a/flush"
	new_log b 1 2 16
	shout b 1
	drive reset
	assert_closed
}

test_failed_probe_leaves_one_copy_of_each_log_that_is_not_empty() {
	for outcome in fail defer defer; do
		drive plug 0 "$outcome"
		assert_files "$VIEWS"
		drive unplug
		assert_closed drv-drv.0-msg
	done
	assert_eq "$(texts 'drv-*')" probing
}

test_evidence_is_bounded_and_only_evidence_pushes_it_out() {
	echo $((2 * (4 + 3) * PAGE_SIZE / 1024)) >"$LIMIT"
	fail_in a 4
	fail_in b 4
	echo 1 >"${LIMIT%_kb}"
	for name in x y; do
		expect ok create "$name" 4 1 0 0 none
		drive unregister "$name"
	done
	assert_closed a b y
	echo 0 >"${LIMIT%_kb}"
	assert_fields "$EXTRAS/.status" shortages=0
	fail_in c 4
	assert_closed b c
	run dbf list
	assert_contains "$err" 'room for closed logs'
}

test_evidence_that_is_too_large_is_shrunk() {
	echo $((16 * PAGE_SIZE / 1024)) >"$LIMIT"
	fail_in a 64
	assert_fields "$EXTRAS"/a~closed*/stats pages=8
	assert_eq "$(texts a 2>/dev/null)" 'number 1'
}

test_error_goes_to_the_kernel_and_to_the_log() {
	drive plug 0 ok
	mark_kernel_log
	expect 1 error @msg
	expect 1 error NULL
	assert_eq "$(dmesg | grep -c '] drv drv.0: error 1 in test$')" 2
	assert_view drv-drv.0-msg/sprintf '00 1 - probing' '00 1 * error 1 in test'
	assert_match "$(dbf show --tail 1 2>/dev/null)" ' do_error(\.cold)?\+0x'
}

chatter_passes() {
	drive chatter a 1
	calls=$((calls + 1))
	grep -q suppressed "$VIEWS/a/sprintf"
}

test_rate_limit_says_what_it_suppressed() {
	new_log a 1 1 16 sprintf
	drive chatter a 100
	calls=0
	wait_until 60 chatter_passes
	view a/sprintf
	assert_eq "$text" "$({
		seq 10 | sed 's/^/number /'
		printf '%s\n' '[suppressing messages]' \
			"[$((89 + calls)) messages suppressed]" 'number 1'
	} | sed 's/^/00 1 - /')"
}

test_dump_size_is_just_enough() {
	new_log a 1 1 16
	expect 1 dump_size a sprintf
	say a 1 2 3
	drive dump_size a sprintf
	size=$reply
	expect $((size - 1)) dump a sprintf "$size" forward
	expect $(((size - 1) * 2 / 3)) dump a sprintf $((size - 1)) forward
}

test_coredump_holds_the_logs_of_its_device_as_they_read_live() {
	new_log other 1 1 16
	say other 1
	drive plug 0 ok
	if ! grep -q '^CONFIG_DEV_COREDUMP=' /boot/config; then
		expect -95 coredump
		skip 'the kernel lacks CONFIG_DEV_COREDUMP'
	fi
	drive records @io
	shout @io 1
	echo 1 >"$EXTRAS/drv-drv.0-io/per_cpu"
	use_cpus 2
	drive burst @io sprintf 1 1000
	drive burst @msg sprintf 1 20000
	expect 0 coredump
	# As for a reader who may see no address.
	echo 2 >/proc/sys/kernel/kptr_restrict
	for command in show list; do
		dbf "$command" --format json 'drv*' >live 2>/dev/null
		dbf "$command" --format json --from /sys/class/devcoredump/devcd*/data 'drv*' \
			>saved 2>/dev/null
		assert_same saved live
	done
	echo 0 >/proc/sys/kernel/kptr_restrict
	assert_match "$(dbf show --from /sys/class/devcoredump/devcd*/data 2>&1)" 'overwritten'
	discard_coredumps
	drive unplug
	expect -2 coredump
}

run_tests
