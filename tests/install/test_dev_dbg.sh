#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# DBF_DEV_DBG works from an installed dbf, and DBF_DISABLE undoes it.

. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/install/helpers.sh"

setup_file() {
	make -sC "$TOP" install DESTDIR="$PWD" prefix=/usr WITHOUT=man
}

# build [VARIABLE...]: the synthetic driver's file with the most kinds of calls.
build() {
	cp "$TOP/tests/guest/dev_dbg/devices.c" "$TOP/tests/guest/dev_dbg/unaware.h" .
	{ echo 'obj-m := devices.o' && example dev-dbg-kbuild; } >Kbuild
	make -sC "$(kernel_file 6.12 headers)" -I "$FILE_SCRATCH/usr/include" M="$PWD" \
		KCFLAGS=-Werror "$@" devices.o
	imports=$(nm -u devices.o)
}

test_installed_headers_turn_every_debug_call_to_dbf() {
	build
	assert_match "$imports" dbf_named_
	assert_no_match "$imports" 'dynamic|printk'
}

test_disabled_driver_is_back_with_dynamic_debug() {
	build DBF_DISABLE=1
	assert_no_match "$imports" dbf
	assert_match "$imports" __dynamic_dev_dbg
}

run_tests
