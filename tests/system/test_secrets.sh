#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What a dump has of debug messages: nothing that was withheld, and raw pointers.
. "$(dirname "$0")/../harness/lib.sh"

# dump RULES WHAT: the driver says it twice, since a site's first call differs.
dump() {
	"$TOP/scripts/guest" --memory 256 --modules "$TOP/tests/guest/dev_dbg" --dump memory -c "
		echo '$1' >/sys/module/dbf/parameters/logs
		insmod /modules/dbf_test_careless.ko
		cd /sys/module/dbf_test_careless/parameters
		echo $2 >say
		echo $2 >say"
	run "$DBF" show --from memory dbf_test_careless
	assert_status 0
}

test_withheld_bytes_are_nowhere_in_memory() {
	dump '' secrets
	assert_eq "$(grep -c 'withheld]' "$OUT")" 24 'the messages that withhold'
	assert_not grep -q -e ZWTQN -e 5a5754514e -e '5a 57 54 51' memory
}

test_pointer_is_raw_in_every_kind_of_message() {
	dump '*:+payload' pointer
	pointer=$(sed -n '1s/.*: raw //p' "$OUT")
	assert_match "$pointer" '^ffff'
	assert_eq "$(grep -c "pointer $pointer" "$OUT")" 12 'the messages that have it'
}

run_tests
