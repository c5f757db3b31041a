#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# dbf builds and works as a module inside the test kernel's source tree.

. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/install/helpers.sh"

# A tree of links, with real files wherever something is changed or resolved.
link_sources() {
	source=$("$TOP/scripts/fetch-kernel" source)
	mkdir linux
	ln -s "$source"/* linux
	rm linux/Makefile linux/lib linux/include
	cp -R "$source/Makefile" "$source/lib" "$source/include" linux
}

test_module_built_in_the_tree_runs_a_driver_built_there() {
	link_sources
	"$TOP/scripts/add-to-kernel" linux
	cp "$TOP/samples/template/mydriver.c" linux/lib
	echo 'obj-m += mydriver.o' >>linux/lib/Makefile

	# The kernel itself is not built again: modpost gets the cached one.
	mkdir out
	cp "$(kernel_file test config)" out/.config
	linux/scripts/config --file out/.config --module DBF
	make -sC linux O="$PWD/out" -j"$(nproc)" olddefconfig modules_prepare
	assert grep -qx CONFIG_DBF=m out/.config
	cp "$(kernel_file test headers/vmlinux.o)" out
	run make -sC linux O="$PWD/out" -j"$(nproc)" lib/dbf/dbf.ko lib/mydriver.ko
	assert_status 0
	assert_eq "$err" ""
	assert_eq "$(modinfo -F intree out/lib/dbf/dbf.ko)" Y

	run "$GUEST" -k test --no-dbf --file out/lib/dbf/dbf.ko --file out/lib/mydriver.ko \
		-c 'insmod /dbf.ko && insmod /mydriver.ko && echo start >/dev/mydriver &&
			cat /sys/kernel/debug/s390dbf/mydriver/sprintf'
	assert_status 0
	assert_contains "$out" "command of 6 bytes"
}

run_tests
