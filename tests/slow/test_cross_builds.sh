#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The module and the samples build and link, with no warning, for Debian's kernels
# of three more machines.

. "$(dirname "$0")/../harness/lib.sh"

# check_build KERNEL MACHINE
check_build() {
	run env BUILD="$PWD/build" "$TOP/scripts/build-modules" -k "$1" \
		"$TOP/samples" W=1
	assert_status 0
	assert_no_match "$err" "$PWD/.*warning:|WARNING:"
	assert_match "$(readelf -h "build/modules/$1/dbf.ko")" "Machine: +$2\$"
}

test_32_bit_arm() {
	need_command arm-linux-gnueabihf-gcc
	check_build arm ARM
}

test_ppc64le() {
	need_command powerpc64le-linux-gnu-gcc
	check_build ppc64le PowerPC64
}

# There the kernel's own headers include a file of that name.
test_asm_debug_h_is_dbfs_on_ppc64le_wherever_a_driver_includes_it() {
	need_command powerpc64le-linux-gnu-gcc
	mkdir driver
	printf 'obj-m := first.o last.o\nDBF_COMPAT := 1\ninclude %s\n' \
		"$TOP/include/dbf.mk" >driver/Kbuild
	rest='debug_info_t *log;
		MODULE_DESCRIPTION("A driver for s390dbf");
		MODULE_LICENSE("GPL");'
	printf '#include <%s>\n' asm/debug.h linux/module.h >driver/first.c
	printf '#include <%s>\n' linux/module.h asm/debug.h >driver/last.c
	echo "$rest" | tee -a driver/first.c >>driver/last.c
	run "$TOP/scripts/build-modules" -k ppc64le driver
	assert_status 0
}

test_riscv64() {
	check_build riscv64 RISC-V
}

run_tests
