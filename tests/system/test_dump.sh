#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# One guest fills logs, saves their views and panics; QEMU dumps it.
#
# kernels: latest
# slow kernels: 5.10 6.1 latest-rt

# shellcheck source=../harness/dump/helpers.sh
. "$(dirname "$0")/../harness/dump/helpers.sh"

setup_file() {
	crash_guest -k "${KERNEL:-latest}" --panic --console console --dump elf:elf --dump flat:flat \
		--dump raw:raw
}

setup() {
	MADE=$FILE_SCRATCH SAVED=$FILE_SCRATCH/saved/views
}

test_elf_dump_gives_the_saved_views() {
	assert_whole "$MADE/elf"
}

test_flattened_dump_gives_the_saved_views() {
	assert_whole "$MADE/flat"
}

test_compressed_kdump_gives_the_saved_views() {
	PYTHONPATH=$TOP/scripts python3 -c \
		'import sys, runner.dumps; runner.dumps.unflatten(*sys.argv[1:])' \
		"$MADE/flat" kdump
	assert_whole kdump
	truncate -s -5000 kdump
	run "$DBF" list --from kdump
	assert_status 3
	assert_contains "$err" truncated
}

test_raw_memory_gives_the_saved_views() {
	assert_whole "$MADE/raw"
}

test_scan_finds_nothing_of_an_unloaded_dbf() {
	assert_whole_from_pipe "$MADE/elf"
	assert_not grep 'another instance' "$ERR"
}

test_both_renderers_equal_snprintf() {
	assert_ge "$(wc -l <"$MADE/saved/snprintf")" 2000 'the number of cases'
	assert_renderers_agree "$MADE/elf" "$MADE/saved"
}

test_status_tells_why_and_when_logging_stopped() {
	assert_status_as_saved "$MADE/elf" "$MADE/saved"
}

test_oops_and_panic_are_in_every_kind_of_dump() {
	for dump in elf flat raw; do
		run "$DBF" show --from "$MADE/$dump" --dmesg --grep 'BUG: |Kernel panic'
		assert_match "$(echo "$out" | tr '\n' ' ')" \
			'BUG: kernel NULL.*Kernel panic.*-- logging stopped by oops in '
	done
}

test_entries_equal_those_of_the_running_module() {
	assert_entries_as_saved "$MADE/elf" "$MADE/saved"
}

test_half_written_entry_is_reported() {
	run "$DBF" show --from "$MADE/elf" dying
	assert_contains "$err" 'half written'
}

# entries SOURCE LOG: as far as the console can tell; it has no nanoseconds.
entries() {
	"$DBF" show --from "$1" --format json "$2" | jq -c \
		'select(.time) | [.time[:26], .area, .level, .exception, .cpu, .symbol, .text, .data]'
}

test_console_holds_the_last_entries_of_the_dump() {
	for log in wrapped areas split flushed kept messages formats dying; do
		entries "$MADE/elf" $log | tail -n 5 >expected
		assert test -s expected
		entries "$MADE/console" $log | assert_same - expected
	done
}

run_tests
