#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What a debug message keeps and withholds: secrets, pointers, names, complaints.
#
# guest: --modules tests/guest/dev_dbg
. "$(dirname "$0")/helpers.sh"
. "$(dirname "$0")/dev_dbg/setup.sh"

DRIVER=dbf_test_careless

speak() {
	echo "$1" >/sys/module/$DRIVER/parameters/say
}

# assert_said WHAT TEXT...: twice, since a site's first call takes another way.
assert_said() {
	local what="$1"

	shift
	for _ in first second; do
		echo - >"$VIEWS/$DRIVER/flush"
		speak "$what"
		view $DRIVER/sprintf
		assert_lines "$(echo "$text" | sed 's/^00 3 - //')" "$@"
	done
}

assert_secrets_are_withheld() {
	local eight='[8 bytes withheld]'

	assert_said secrets \
		"vault0: bytes $eight, [2 bytes withheld], $eight, [1 byte withheld]" \
		"vault0: speak_of_secrets: Key 1 is $eight, or [7 bytes withheld]" \
		"passphrase $eight constant" "123456 token $eight" \
		"vault0: psk=$eight $eight" "vault0: key store: $eight" \
		"vault0: changing secret $eight $eight" "dump $eight" \
		'vault0: local_key=%llu [arguments withheld]' \
		'sndr=%llu, rcvr=%llu [arguments withheld]' \
		'PassKey: %u [arguments withheld]' \
		'key is set to %x-%x-%x-%x [arguments withheld]' \
		'vault0: slot has key 0x7 and 70:6f:72:74:30:00' 'vault0: peer a on port0'
}

test_buffers_and_what_a_format_calls_secret_are_withheld() {
	assert_secrets_are_withheld
	"$DBF" save /tmp/saved
	assert_match "$("$DBF" show --from /tmp/saved)" 'passphrase \[8 bytes withheld\]'
}

test_rule_payload_lifts_that_for_as_long_as_it_stands() {
	local plain=ZWTQNKHE hex=5a5754514e4b4845

	speak secrets
	echo "$DRIVER:+payload" >$PARAMETERS/logs
	assert_said secrets "vault0: bytes $hex, 5a:57, $plain, 5a" \
		"vault0: speak_of_secrets: Key 1 is $plain, or ZWTQNKH" \
		"passphrase $plain constant" "123456 token $plain" \
		"vault0: psk=$plain $hex" "vault0: key store: $plain" \
		"vault0: changing secret $plain $hex" \
		"$(printf 'dump %-49s%s' '5a 57 54 51 4e 4b 48 45' $plain)" \
		'vault0: local_key=42' 'sndr=42, rcvr=43' 'PassKey: 123456' \
		'key is set to 1-2-3-4' \
		'vault0: slot has key 0x7 and 70:6f:72:74:30:00' 'vault0: peer a on port0'
	echo 'nobody:+payload' >$PARAMETERS/logs
	assert_secrets_are_withheld
}

test_call_that_was_written_for_dbf_withholds_nothing() {
	load_module dbf_test_neighbour
	echo secret >/sys/module/dbf_test_neighbour/parameters/say
	assert_view own/sprintf '00 1 - own call' '00 1 - key=1 abc 616263'
}

printk_hashes_pointers() {
	mark_kernel_log
	speak pointer
	hash=$(dmesg | sed -n 's/.*printk has \([0-9a-f]*\)$/\1/p')
	[ -n "$hash" ]
}

test_pointer_is_spelt_as_printk_spells_it_in_every_kind_of_message() {
	echo "$DRIVER:+payload" >$PARAMETERS/logs
	# The kernel has no key for the hash until it has gathered entropy.
	head -c 1 /dev/random >/dev/null
	wait_until 60 printk_hashes_pointers
	echo - >"$VIEWS/$DRIVER/flush"
	speak pointer
	assert_eq "$(grep -c "pointer $hash" "$VIEWS/$DRIVER/sprintf")" 6 "in the view"
	assert_eq "$("$DBF" show $DRIVER | grep -c "pointer $hash")" 6 "in dbf show"
}

test_entry_has_the_name_that_the_device_had_at_the_call() {
	local rest=': key 1, 2, 3'

	assert_said names "0000:00:03.0$rest" "0000:00:03.1$rest" "0000:00:03.10$rest" \
		"0000:00:$rest" "0000:00$rest" "$rest" \
		"a-name-that-is-too-long-to-be-stored-once$rest" "0000:00:03.0$rest"
}

test_endless_names_take_bounded_memory_and_all_show() {
	field "$EXTRAS/.status" dictionary_bytes
	before=$value
	speak plugs
	speak plugs
	field "$EXTRAS/.status" dictionary_bytes
	assert_le $((value - before)) 32768 "the growth of the dictionary"
	view $DRIVER/sprintf
	assert_eq "$(echo "$text" | tail -n 1000 | sed 's/^00 3 - plug//; s/: key 1, 2, 3$//')" \
		"$(seq 9001 10000)"
	assert_secrets_are_withheld
}

is_waiting_for_rmmod() {
	dmesg | grep -q 'waiting for rmmod'
}

test_method_of_a_parameter_may_log_while_its_module_is_removed() {
	echo 1 >$PARAMETERS/linger
	speak late &
	wait_until 60 is_waiting_for_rmmod
	rmmod $DRIVER
	wait
	assert_match "$("$DBF" show)" 'late 1$'
	assert_value /sys/module/dbf/refcnt 0
}

test_dev_warn_and_graver_are_exceptions_and_still_reach_dmesg() {
	speak notice
	speak warning
	speak error
	view $DRIVER/sprintf
	assert_lines "$(echo "$text" | cut -c 4-)" '2 * vault0: warning 1' \
		'1 * vault0: error [2 bytes withheld]'
	assert_lines "$(dmesg -r | sed -n 's/\[.*\] *vault0: / /p')" '<5> notice' \
		'<4> warning 1' '<3> error 41 42'
}

test_rate_limit_and_its_count_belong_to_one_site_in_one_log() {
	load_module dbf_test_neighbour
	echo disks >/sys/module/dbf_test_neighbour/parameters/say
	assert_view own/sprintf '00 1 - own call' '00 1 - failed' '00 1 - failed'
	view other/sprintf
	assert_lines "$(echo "$text" | cut -c 8- | uniq -c | sed 's/^ *//')" '10 failed' \
		'1 [suppressing messages]' '1 another site' '1 [990 messages suppressed]' \
		'1 failed'
}

test_stop_in_the_last_line_of_a_function_names_that_function() {
	load_module dbf_test_neighbour
	echo stop >/sys/module/dbf_test_neighbour/parameters/say
	assert_match "$("$DBF" status)" 'give_up\+'
}

run_tests
