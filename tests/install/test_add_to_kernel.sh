#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What scripts/add-to-kernel does to a made-up tree. tests/slow builds a real one.

. "$(dirname "$0")/../harness/lib.sh"

ADD=$TOP/scripts/add-to-kernel

setup() {
	mkdir -p linux/lib linux/include/linux
	touch linux/Kconfig linux/include/linux/kernel.h
	echo 'VERSION = 6' >linux/Makefile
	echo 'obj-y += sort.o' >linux/lib/Makefile
	printf '%s\n' 'menu "Kernel hacking"' 'menu "Inner"' endmenu endmenu \
		>linux/lib/Kconfig.debug
}

test_option_lands_in_the_outer_menu() {
	"$ADD" linux
	assert_eq "$(grep . linux/lib/Kconfig.debug | tail -n 3 | tr '\n' ,)" \
		'endmenu,source "lib/dbf/Kconfig",endmenu,'
	assert_same linux/include/linux/dbf.h "$TOP/include/linux/dbf.h"
}

test_second_run_updates_and_adds_nothing() {
	"$ADD" linux
	cp -a linux once
	touch linux/lib/dbf/kernel/obsolete.c
	"$ADD" linux
	assert_same linux once
}

test_linked_files_are_replaced_and_not_written_through() {
	cp -a linux pristine
	cp -as "$PWD/linux" linked
	"$ADD" linked
	assert grep -q dbf/ linked/lib/Makefile
	assert_same linux pristine
}

test_directory_that_is_no_kernel_tree_is_left_alone() {
	mkdir other
	run "$ADD" other
	assert_status 1
	assert_contains "$err" "other is no kernel source tree"
	assert_eq "$(ls other)" ""
}

test_foreign_lib_dbf_is_left_alone() {
	mkdir linux/lib/dbf
	touch linux/lib/dbf/mine.c
	run "$ADD" linux
	assert_status 1
	assert_eq "$(ls linux/lib/dbf)" mine.c
}

run_tests
