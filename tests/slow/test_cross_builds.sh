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

test_riscv64() {
	check_build riscv64 RISC-V
}

run_tests
