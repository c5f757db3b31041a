#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The README's first command.

# shellcheck source=../harness/lib.sh
. "$(dirname "$0")/../harness/lib.sh"

# section N: the lines that step N printed.
section() {
	sed -n "/^== $1\\./,/^\$/p" "$OUT"
}

test_dump_shows_the_last_entry_that_was_read_live() {
	run "$TOP/scripts/demo"
	assert_status 0
	last_live=$(section 4 | tail -n 2 | head -n 1 | tr -s ' ')
	assert_contains "$last_live" pretend
	assert_contains "$(section 5)" 'Kernel panic'
	assert_contains "$(sed -n '/^== 6/,$p' "$OUT" | tr -s ' ')" "$last_live"
	assert_match "$(sed -n '/--dmesg/,$p' "$OUT" | tr '\n' ' ')" \
		'step=complete tag=7 status=gone.*BUG: kernel NULL pointer.*RIP: .*pretend_interrupt'
	assert_match "$out$err" \
		'^-- logging stopped by oops in pretend_interrupt\+0x[0-9a-f]+ \[dbf_pretend\], cpu[01], hardirq --$'
}

run_tests
