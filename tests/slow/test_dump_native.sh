#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# The built-in s390dbf in dumps of Debian's s390x kernels, against its live views.

# shellcheck source=../harness/dump/native/helpers.sh
. "$(dirname "$0")/../harness/dump/native/helpers.sh"

# check_kernel KERNEL [OPTION...]
check_kernel() {
	crash_native "$@" --dump elf:elf --dump flat:flat --dump raw:raw
	for dump in elf flat raw; do
		assert_native $dump saved
	done
	assert_dmesg flat saved
	callers elf >found
	cut -d' ' -f1 found | look_up saved/kallsyms | assert_same found -
	assert_le "$(bytes_read "$DBF" list --from elf)" $(($(wc -c <elf) / 10)) \
		'the number of bytes read'
	check_caller_in_a_module
}

# No stock module logs in QEMU but from its init function, so one caller is replaced.
check_caller_in_a_module() {
	python3 -S -c 'import mmap, sys
with open("raw", "r+b") as file, mmap.mmap(file.fileno(), 0) as memory:
    old, new = (int(text, 16).to_bytes(8, "big") for text in sys.argv[1:])
    while (at := memory.find(old)) >= 0:
        memory[at:at + 8] = new' "$(cut -d' ' -f6 saved/views/dasd/sprintf)" \
		"$(awk '$3 == "dasd_alloc_device" { print $1 }' saved/kallsyms)"
	run "$DBF" show --from raw dasd
	assert_contains "$out" 'dasd_alloc_device+0x0 [dasd_mod]'
}

test_linux_6_1_with_dbf_beside_it() {
	check_kernel s390x --modules "$TOP/tests/guest/modules" --env 'FIRST=
		insmod /modules/dbf.ko root=dbf390 kmsg_kb=0
		insmod /modules/dbf_test.ko
		echo register own_log 1 1 16 sprintf >/proc/dbf_test
		echo burst own_log sprintf 1 3 >/proc/dbf_test'
	"$DBF" show --from elf --format s390dbf own_log >shown
	assert_eq "$(numbers shown)" 1-3
}

test_linux_6_12() {
	check_kernel s390x-6.12
}

test_newest_linux() {
	check_kernel s390x-latest
}

run_tests
