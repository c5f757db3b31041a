#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The README's first command.

# shellcheck source=../harness/lib.sh
. "$(dirname "$0")/../harness/lib.sh"

# section N: the lines that step N printed.
section() {
	sed -n "/^== $1\\./,/^\$/p" "$OUT"
}

setup_file() {
	"$TOP/scripts/demo" >story 2>&1 || fail "the demo failed:" "$(tail -n 30 story)"
}

setup() {
	run cat "$FILE_SCRATCH/story"
}

test_stock_driver_tells_why_its_disk_failed() {
	assert_match "$(section 2)" '^xhci_hcd: recording [0-9]{3} of'
	assert_contains "$(section 3)" 'Input/output error'
	assert_match "$(section 4 | tail -n +3 | tr '\n' ' ')" \
		'\[xhci_hcd\]: [^ ]+ Cancel URB .*(Stopped on Transfer|Command timeout)'
}

test_dump_shows_the_last_entry_that_was_read_live() {
	last_live=$(section 7 | tail -n 2 | head -n 1 | tr -s ' ')
	assert_contains "$last_live" pretend
	assert_contains "$(section 8)" 'Kernel panic'
	assert_contains "$(sed -n '/^== 9/,$p' "$OUT" | tr -s ' ')" "$last_live"
	assert_match "$(sed -n '/--grep BUG/,$p' "$OUT" | tr '\n' ' ')" \
		'step=complete tag=7 status=gone.*BUG: kernel NULL pointer.*RIP: .*pretend_interrupt'
	assert_match "$out$err" \
		'^-- logging stopped by oops in pretend_interrupt\+0x[0-9a-f]+ \[dbf_pretend\], cpu[01], hardirq --$'
}

run_tests
