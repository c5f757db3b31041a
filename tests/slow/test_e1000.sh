#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Linux's e1000, rebuilt unchanged with DBF_DEV_DBG as in the manual, on QEMU's card.

. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/install/helpers.sh"

# The stock driver first prints the same messages through dynamic debug.
setup_file() {
	cp -R "$("$TOP/scripts/fetch-kernel" source)/drivers/net/ethernet/intel/e1000" .
	example dev-dbg-kbuild >>e1000/Makefile
	"$GUEST" -k 6.12 --stock e1000 --modules e1000 --qemu '-device e1000,addr=9,romfile=' \
		--panic --dump vmcore --out . -c '
		set -e
		try() {
			rmmod e1000
			dmesg -c >/dev/null
			insmod "$@" dyndbg=+p
			ip link set eth0 up
			ip link set eth0 down
		}
		try /guest/stock/e1000.ko
		dmesg -r >/stock
		try /modules/e1000.ko
		dmesg -r >/rebuilt
		guest-save /stock /rebuilt
		echo c >/proc/sysrq-trigger'
}

setup() {
	cd "$FILE_SCRATCH"
}

# debug_lines FILE: of dmesg, without what names the device.
debug_lines() {
	sed -En 's/^<7>\[[^]]*\] e1000( [^ ]+ [^ ]+( \([a-z]+\))?)?: //p' "$1"
}

test_dump_holds_every_message_that_dynamic_debug_prints() {
	debug_lines stock >"$SCRATCH/expected"
	assert_ge "$(wc -l <"$SCRATCH/expected")" 20 "the number of messages"
	"$DBF" show --from vmcore --format json e1000 | jq -r 'select(.text).text' |
		sed -E 's/^(0000:00:09.0|eth0|e1000): //' | assert_same - "$SCRATCH/expected"
	note "$(wc -l <"$SCRATCH/expected") messages"
}

test_messages_name_their_function_and_their_device() {
	run "$DBF" show --from vmcore e1000
	assert_match "$out" 'e1000_reset_hw\+.*\[e1000\]: 0000:00:09.0: Issuing a global reset to MAC$'
	assert_match "$out" '\[e1000\]: eth0: '
}

test_dmesg_keeps_all_but_the_debug_messages() {
	assert_eq "$(debug_lines rebuilt)" ''
	assert grep -q 'eth0: Intel(R) PRO/1000 Network Connection' rebuilt
}

run_tests
