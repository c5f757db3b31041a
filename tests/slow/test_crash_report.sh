#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# dump_on_oops leaves room for the kernel's own report, and keeps the last words.
# kernels: 6.12
# slow kernels: 5.10 latest
. "$(dirname "$0")/../harness/lib.sh"

# crash SCRIPT [OPTION...]
crash() {
	script=$1
	shift
	"$GUEST" -k "$KERNEL" --modules "$TOP/tests/slow/crasher" --allow oops \
		--dbf-params dump_on_oops=100 --console console "$@" -c "$script"
}

# assert_report FILE HEADLINE FUNCTION
assert_report() {
	assert_contains "$(cat "$1")" "$2"
	assert_match "$(sed -n '/RIP: \|Call Trace/,$p' "$1" | grep -v 'dbf: ')" "$3(\\.cold)?\\+0x"
	assert_not grep -E 'messages dropped|Lost [0-9]+ message' "$1"
	run "$DBF" show --from "$1"
	assert_match "$out" "log0 .* $3(\\.cold)?\\+0x.*: last words\$"
	assert_match "$err" 'left out (19|20) more logs'
}

test_panic_in_an_nmi() {
	crash 'insmod /modules/dbf_crasher.ko how=nmi' --panic --dump vmcore
	assert_report console 'Kernel panic - not syncing: on request' crash_in_nmi
	assert_le "$(grep 'dbf: ~' console | wc -c)" 2048 'the size of the excerpt'
	assert_match "$("$DBF" show --from console --context nmi)" 'last words'
	run "$DBF" show --from vmcore --tail 1
	assert_match "$out" \
		'^-- logging stopped by panic in crash_in_nmi(\.cold)?\+0x[0-9a-f]+ \[dbf_crasher\], cpu1, nmi: on request --$'
}

test_panic_on_another_cpu_during_the_excerpt() {
	[ "$KERNEL" != 5.10 ] ||
		skip "its printk would make the other CPU wait for the excerpt that the test holds up"
	crash 'insmod /modules/dbf_crasher.ko how=race' --panic
	assert_eq "$(grep -c ' begin version=' console)" 2 excerpts
	assert_contains "$(cat console)" 'not syncing: on the other CPU'
	# That is the line of the first excerpt in which its CPU was stopped.
	sed -i '/\*\* 1 printk messages dropped/d' console
	assert_report console 'BUG: kernel NULL pointer' crash_now
}

# Before and after the active area's old entries have been copied.
test_panic_in_the_middle_of_a_resize() {
	for areas in 0 1; do
		crash "insmod /modules/dbf_crasher.ko how=resize copied_areas=$areas
			dbf pages log0 64" --panic
		run "$DBF" show --format json --from console log0
		assert_status 0
		assert_eq "$(jq -r '.text // empty' "$OUT" | tail -n $((areas + 4)) | paste -sd ,)" \
			"filler 498,filler 499,$(seq -f 'resize %g' -s , 0 $areas),last words"
		assert_eq "$(jq -r '.text // empty' "$OUT" | sort | uniq -d)" '' 'doubled entries'
	done
}

# shellcheck disable=SC2016  # for the guest's shell
test_pstore_record_of_8_kib() {
	crash 'rmmod ramoops
		insmod /guest/stock/ramoops.ko mem_address=0x10000000 mem_size=0x20000 \
			record_size=8192 console_size=0 ftrace_size=0 pmsg_size=0
		if [ "$GUEST_BOOT" = 1 ]; then
			echo 1 >/proc/sys/kernel/panic_on_oops
			insmod /modules/dbf_crasher.ko
		fi
		mount -t pstore none /sys/fs/pstore
		grep -l "^Panic.*Part1$" /sys/fs/pstore/* | xargs cat >/record
		guest-save /record' --stock ramoops --boots 2 --out . --allow 'Kernel panic' \
		--append 'memmap=1M$0x10000000 pstore.compress=none'
	assert_le "$(wc -c <record)" 8192 'the size of the record'
	assert_report record 'BUG: kernel NULL pointer' crash_now
}

run_tests
