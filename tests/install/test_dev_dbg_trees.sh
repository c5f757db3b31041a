#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# DBF_DEV_DBG on directories of Linux's own drivers, unchanged.

. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/install/helpers.sh"

# take DIRECTORY: of drivers/, with the manual's two lines.
take() {
	cp -R "$("$TOP/scripts/fetch-kernel" source)/drivers/$1/." .
	example dev-dbg-kbuild >>Makefile
}

build() {
	run make -sC "$(kernel_file 6.12 headers)" -I "$TOP/include" M="$PWD" KCFLAGS=-g0 "$@"
	assert_status 0
}

# As if for a kernel without dynamic debug.
build_without_dynamic_debug() {
	printf '#undef CONFIG_DYNAMIC_DEBUG%s\n' '' _CORE >"$FILE_SCRATCH/undo.h"
	build CONFIG_DYNAMIC_DEBUG= KCPPFLAGS="-include $FILE_SCRATCH/undo.h" "$@"
}

# assert_logs OBJECT TEXT: it has that message, for dbf and nothing else.
assert_logs() {
	assert grep -qF "$2" "$1"
	assert_match "$(nm -u "$1")" ' dbf_(named|message)'
	assert_no_match "$(nm -u "$1")" '__dynamic_|drm_(dev_)?dbg'
}

test_built_in_object_keeps_dynamic_debug_beside_a_module() {
	take usb/host
	build pci-quirks.o xhci-ext-caps.o
	assert_contains "$(nm -u pci-quirks.o)" __dynamic_dev_dbg
	assert_not_contains "$(nm pci-quirks.o)" dbf
	assert_contains "$(nm xhci-ext-caps.o)" dbf_dev_dbg
}

test_ibdev_dbg_is_recorded() {
	take infiniband/sw/rxe
	build rxe_cq.o
	assert_logs rxe_cq.o 'cqe(%d) <= 0'
}

test_drm_dbg_is_recorded() {
	take gpu/drm/virtio
	build virtgpu_display.o
	assert_logs virtgpu_display.o 'add mode: %dx%d'
}

test_driver_that_asks_for_dynamic_debug_keeps_its_messages_without_it() {
	take net/wireguard
	build_without_dynamic_debug receive.o
	assert_logs receive.o 'Invalid handshake initiation from'
	assert_eq "$err" ''
}

test_driver_with_another_way_to_print_takes_dev_dbg_without_dynamic_debug() {
	take net/ethernet/intel/ice
	build_without_dynamic_debug ice_nvm.o
	assert_logs ice_nvm.o 'NVM error: requested offset is beyond Shadow RAM limit'
	assert_not_contains "$(nm -u ice_nvm.o)" _dev_info
}

test_structure_that_other_modules_share_keeps_its_layout() {
	take usb/host
	build_without_dynamic_debug ehci-hcd.o
	assert_contains "$err" 'stay out, since ehci.h needs the real one'
	assert_logs ehci-hcd.o 'suspend root hub'
	assert_not_contains "$(nm -u ehci-hcd.o)" debugfs_create_dir
}

run_tests
