#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The line that "dbf persist" prints keeps the logs, with KASLR and crashkernel=.

# shellcheck disable=SC2016  # for the guest's shell
# shellcheck source=../harness/lib.sh
. "$(dirname "$0")/../harness/lib.sh"

RESETS=${RESETS:-20}

guest() {
	"$GUEST" -k 6.12 --cpus 1 --memory "$MIB" "$@"
}

# Each boot prints the last one's words, and what /proc/iomem has of interest.
check_resets() {
	line=$(guest --append crashkernel=256M -c 'dbf persist')
	note "$line"
	guest --append "crashkernel=256M $line" --dbf-params persist=dbf \
		--boots $((RESETS + 1)) --env "RESETS=$RESETS" -c '
		dbf show --previous --dmesg --grep "words of boot" 2>&1
		grep -E "Kernel code|Crash kernel" /proc/iomem
		dmesg -r | grep persist=dbf:
		echo "<4>words of boot $GUEST_BOOT" >/dev/kmsg
		[ $GUEST_BOOT -gt $RESETS ] || { sleep 1; echo b >/proc/sysrq-trigger; }
		echo "again: $(dbf persist)"' >said
	assert_eq "$(sed -n 's/.*words of boot //p' said)" "$(seq "$RESETS")" 'the boots that were kept'
	assert_ge "$(grep 'Kernel code' said | sort -u | wc -l)" $((RESETS / 2)) "the kernel's places"
	assert_ge "$(grep -c 'Crash kernel' said)" $((RESETS + 1)) 'the boots with room for kdump'
	assert_not grep 'not System RAM' said
	assert_eq "$(grep -c '^<4>.*the region is empty' said)" 1 'the warnings, of which the first boot has one'
	assert_eq "$(sed -n 's/^again: //p' said | grep -o 'reserve_mem.*')" "reserve_mem${line#*reserve_mem}"
}

test_logs_survive_every_reset_with_1_gib() {
	MIB=1024 check_resets
}

test_logs_survive_every_reset_with_4_gib() {
	MIB=4096 check_resets
}

run_tests
