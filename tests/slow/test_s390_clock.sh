#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# From Linux 6.18, s390's clocksource counts from the boot. tests/guest/test_clock.sh
# sees only an older kernel of that machine.

. "$(dirname "$0")/../harness/lib.sh"

# dbf takes to the counter only once that has agreed with the kernel's clock.
test_writers_read_the_counter_on_the_newest_kernel() {
	need_command s390x-linux-gnu-gcc
	# shellcheck disable=SC2016  # for the guest's shell
	run "$GUEST" -k s390x-latest -c '
		for _ in $(seq 50); do
			grep -x "clock 1" /sys/kernel/debug/*/.status && break
			sleep 0.2
		done'
	assert_status 0
	assert_eq "$out" 'clock 1'
}

run_tests
