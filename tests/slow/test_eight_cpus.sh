#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The stress suite on a log with rings for eight CPUs.
. "$(dirname "$0")/../harness/lib.sh"

test_stress_suite_passes_on_eight_cpus() {
	here=$TOP/tests/guest
	run "$GUEST" --cpus 8 --timeout 900 --modules "$here/modules" \
		--program "$here/programs/stress-check.c" --program "$here/programs/stress-disturb.c" \
		--file "$TOP/tests/harness/lib.sh:/dbf/tests/harness/lib.sh" \
		--file "$here:/dbf/tests/guest" --env TOP=/dbf \
		--command 'sh /dbf/tests/guest/test_stress_per_cpu.sh'
	assert_status 0
	assert_match "$out" '^ok .* no_entry_is_torn_repeated_misplaced_or_silently_lost$'
	note "$(grep '^# slots' "$OUT")"
}

run_tests
