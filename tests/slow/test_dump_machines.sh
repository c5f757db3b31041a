#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# Dumps of Debian's kernels for other machines, read on this one.

# shellcheck source=../harness/dump/helpers.sh
. "$(dirname "$0")/../harness/dump/helpers.sh"

# check_machine KERNEL [OPTION...]
check_machine() {
	crash_guest --panic --dump elf:elf --dump flat:flat --dump raw:raw -k "$@"
	SAVED=saved/views
	for dump in elf flat raw; do
		assert_whole $dump
	done
	assert_whole_from_pipe elf
	assert_renderers_agree elf saved
	assert_status_as_saved flat saved
	"$DBF" show --from flat --dmesg >story
	assert_eq "$(grep -c 'Kernel panic - not syncing' story)" 1 \
		'the number of lines that tell of the panic'
}

test_amd64_with_memory_above_4_gib() {
	check_machine 6.12 --memory 4096
}

test_arm64_with_4k_pages() {
	check_machine arm64
}

test_arm64_with_16k_pages() {
	check_machine arm64-16k
}

test_ppc64le_with_64k_pages() {
	check_machine ppc64le
}

test_i386() {
	check_machine i386
}

test_big_endian_s390x() {
	# The kernel's own logs, which test_dump_native.sh checks, are in the dump too.
	OTHER_LOGS=1
	check_machine s390x
}

# A second boot is short, and so overwrites little of the first.
test_real_earlier_boot_is_named_and_ignored() {
	# shellcheck disable=SC2016  # for the guest's shell
	"$GUEST" --modules "$TOP/tests/guest/modules" --boots 3 --panic --dump elf:elf -c '
		insmod /modules/dbf_test.ko
		echo "register boot=boot$GUEST_BOOT 1 1 16 sprintf" >/proc/dbf_test
		echo "event boot 1 sprintf $GUEST_BOOT" >/proc/dbf_test
		echo panic >/proc/dbf_test'
	run sh -c 'cat elf | "$0" show --from - --format json' "$DBF"
	assert_status 0
	assert_eq "$(jq -r '"\(.log): \(.text)"' "$OUT")" 'boot3: number 3'
	case $err in *'another instance'*) ;; *) skip 'no page of an earlier boot survived' ;; esac
	"$DBF" show --from elf --format json | assert_output
}

# The kernel that boots to resume has loaded dbf.ko later, and is then discarded.
test_kernel_that_resumed_from_hibernation_is_the_one_shown() {
	truncate -s 600M disk
	# shellcheck disable=SC2016  # for the guest's shell
	"$GUEST" --modules "$TOP/tests/guest/modules" --stock virtio_blk --disk disk \
		--boots 2 --panic --dump elf:elf -c '
		insmod /modules/dbf_test.ko
		echo "register log=boot$GUEST_BOOT 1 1 16 sprintf" >/proc/dbf_test
		echo "event log 1 sprintf $GUEST_BOOT" >/proc/dbf_test
		[ $GUEST_BOOT = 2 ] || { mkswap /dev/vda && swapon /dev/vda; } >/dev/null
		cat /sys/block/vda/dev >/sys/power/resume
		echo reboot >/sys/power/disk
		echo disk >/sys/power/state
		echo "event log 1 sprintf 3" >/proc/dbf_test
		echo panic >/proc/dbf_test'
	run "$DBF" show --from elf --format json
	assert_status 0
	assert_eq "$(jq -r '"\(.log): \(.text)"' "$OUT" | paste -sd,)" \
		'boot1: number 1,boot1: number 3'
	other=$(sed -n 's/.*--instance \([0-9a-f]*\) .*/\1/p' "$ERR")
	[ -n "$other" ] || skip 'the anchor page of the discarded kernel did not survive'
	run "$DBF" status --from elf --instance "$other"
	assert_contains "$out" booted
}

run_tests
