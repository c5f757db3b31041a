#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The manual's walk-through, as it is written: Linux's NVMe driver on QEMU's device.

. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/install/helpers.sh"

# follow NAME: run that example, with what it makes in $FILE_SCRATCH.
follow() {
	commands=$(example "$1" | sed "s|build/nvme|$FILE_SCRATCH/nvme|g; s|build/dbf|$DBF|")
	(cd "$TOP" && sh -ec "$commands")
}

# records: the kind and the sector of each line of the last "run".
records() {
	sed -n 's/.* kind=\([a-z"]*\) .* lba=\([0-9]*\) .*/\1 \2/p' "$OUT" | xargs
}

setup_file() {
	follow nvme-prepare >changes
	follow nvme-run
}

setup() {
	DUMP=$FILE_SCRATCH/nvme/vmcore
}

test_patch_adds_at_most_40_lines_and_removes_none() {
	added=$(grep -v '^+++ ' "$FILE_SCRATCH/changes" | grep -c '^+')
	assert_le "$added" 40 "the number of added lines"
	assert grep -q "adds $added lines" "$TOP/Documentation/examples/nvme.rst"
	assert_eq "$(grep '^-' "$FILE_SCRATCH/changes" | grep -v '^--- ')" '' "what is removed"
}

test_dump_names_the_write_that_timed_out() {
	run follow nvme-timeout
	assert_status 0
	assert_match "$out" 'nvme-0000:00:09.0-io +3\*.* nvme_timeout.* opcode=0x1 lba=33936 '
	assert_match "$out" 'logging stopped by panic'
}

test_that_write_was_submitted_and_not_done() {
	run follow nvme-writes
	assert_eq "$(records)" 'submit 800 done 800 submit 33936 timeout 33936'
}

test_kept_area_outlives_more_reads_than_an_area_holds() {
	run "$DBF" list --from "$DUMP" --format json 'nvme*'
	assert_eq "$(jq -c '[.kept_area, .overwritten > 0]' "$OUT")" '[0,true]'
	run "$DBF" show --from "$DUMP" 'nvme*' --where opcode=2 --tail 2
	assert_eq "$(records)" 'submit 7992 done 7992'
}

test_kernels_own_message_names_the_same_command() {
	run follow nvme-timeout
	id=$(sed -n 's/.* id=\(0x[0-9a-f]*\) .*/\1/p' "$OUT" | head -n 1)
	run "$DBF" show --from "$DUMP" --dmesg --grep 'timeout, aborting'
	assert_contains "$out" "($(printf %04x "$id")) opcode 0x1"
}

test_source_that_the_patch_does_not_fit_is_refused() {
	mkdir -p linux/drivers/nvme
	cp -R "$("$TOP/scripts/fetch-kernel" source)/drivers/nvme/host" linux/drivers/nvme
	sed -i 's/nvme_timeout/nvme_expired/' linux/drivers/nvme/host/pci.c
	run "$TOP/samples/nvme/prepare" linux nvme
	assert_status 1
	assert_contains "$err" 'does not fit this version'
}

run_tests
