#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What memory format 3 adds, in the pages of a real guest.

# shellcheck source=../harness/dump/helpers.sh
. "$(dirname "$0")/../harness/dump/helpers.sh"

FORMATS='elf kdump raw lime xen'
FUTURE=0x7000000000000000

setup() {
	use_fixture v3-x86_64
}

# in_format FORMAT STEP...: with the anchor at 2 MiB, unless a step moves it.
in_format() {
	local format="$1"

	shift
	edit 'move 0x200000' "$@" 'ram 0+16' "format $format"
}

# --- Which boot ---

test_boot_whose_witness_is_there_beats_one_whose_clock_was_ahead() {
	for format in $FORMATS; do
		# In the second case, only the earlier anchor is where a probe looks.
		for start in 0x200000 0x201000; do
			in_format "$format" "move $start" 'earlier_boot 0x800000' "other alive_time $FUTURE"
			assert_whole dump
			assert_contains "$err" '--instance 00ea51e5'
			assert_not_contains "$err" 'left over'
		done
		assert_whole_from_pipe dump
	done
}

test_logs_without_their_witness_are_first_said_to_be_of_an_earlier_boot() {
	for format in $FORMATS; do
		in_format "$format" 'zero witness 0 32'
		assert_whole dump
		assert_contains "$(head -n 1 "$ERR")" 'left over from an earlier boot'
		in_format "$format" 'zero witness 0 32' 'zero anchor'
		extract dump 3
		assert_contains "$(head -n 1 "$ERR")" 'left over from an earlier boot'
	done
}

test_lost_anchor_or_end_of_file_does_not_make_it_an_earlier_boot() {
	for format in elf kdump; do
		in_format "$format" 'zero anchor'
		extract dump 3
		assert_not_contains "$err" 'left over'
	done
	edit 'last witness'
	truncate -s -4096 dump
	assert_whole dump 3
	assert_not_contains "$err" 'left over'
}

test_kernel_at_another_address_is_another_boot() {
	for case in 1234:0 5678:1; do
		edit 'set anchor uts_address 0x1234' "release $(saved_status "$SAVED/.." release)" \
			"vmcoreinfo SYMBOL(init_uts_ns)=${case%:*}"
		assert_whole dump
		assert_eq "$(grep -c 'left over' "$ERR")" "${case#*:}" 'the number of notes'
	done
}

# --- How it ended ---

# end_with STEP...: of a kernel that went into kdump in 2065.
end_with() {
	edit "$@" "release $(saved_status "$SAVED/.." release)" 'vmcoreinfo CRASHTIME=3000000000'
	"$DBF" status --from dump --format json | jq -r '.end | "\(.reason) \(.time[:19]) \(.words)"'
}

test_crash_that_the_module_did_not_hear_of_is_taken_from_the_dump() {
	for format in elf kdump; do
		assert_eq "$(end_with 'set anchor end_reason 0' "format $format")" \
			'panic 2065-01-24T05:20:00 the kernel crashed and started kdump'
	done
	assert_match "$(end_with)" '^panic .* dbf_test: panic on request$'
}

# --- Incidents, and the kernel's messages ---

test_incidents_and_levels_are_in_every_kind_of_dump() {
	for format in $FORMATS; do
		in_format "$format"
		run "$DBF" show --from dump --dmesg --format json
		assert_status 0
		assert_match "$(jq -r 'select(.kernel) | "\(.level) \(.text)"' "$OUT")" '^0 Kernel panic'
		assert_match "$(jq -r 'select(.kernel) | "\(.level) \(.text)"' "$OUT")" '^1 BUG: kernel NULL'
		assert_ge "$("$DBF" status --from dump --format json | jq .incidents)" 1 'the incidents'
	done
}

# --- Checks ---

test_changed_format_or_caller_is_lost_and_not_shown_changed() {
	edit
	LC_ALL=C sed -i 's/number %u/nunber %u/; s/log_number+/log_nunber+/g' dump
	run "$DBF" show --from dump wrapped
	assert_status 3
	assert_contains "$out" '[lost format '
	assert_not_contains "$out" nunber
}

run_tests
