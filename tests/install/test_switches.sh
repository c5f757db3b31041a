#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Each switch of dbf.mk is off when it says so, and a typing error stops the build.

. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/install/helpers.sh"

# flags KBUILD LINE: what the compiler is told, with LINE before that Kbuild.
flags() {
	# shellcheck disable=SC2016  # make's variables
	printf '%s\n' "$2" "include $1" 'all:' \
		'	@echo $(ccflags-y) $(subdir-ccflags-y) $(NOSTDINC_FLAGS)' >Makefile
	run make -s -I "$TOP/include"
}

# assert_switch KBUILD SWITCH FLAG
assert_switch() {
	for value in 1 y m yes on true '1 # a comment'; do
		flags "$1" "$2 := $value"
		assert_contains "$out" "$3"
	done
	for value in '' 0 n no off false '0 # a comment'; do
		flags "$1" "$2 := $value"
		assert_status 0
		assert_not_contains "$out" "$3"
	done
	for value in 2 disabled; do
		flags "$1" "$2 := $value"
		assert_status 2
		assert_contains "$err" "$2 is \"$value\", but must be 1 or 0"
	done
}

test_compat_follows_its_value() {
	assert_switch dbf.mk DBF_COMPAT include/compat
}

test_dev_dbg_follows_its_value() {
	assert_switch dbf.mk DBF_DEV_DBG include/dev_dbg
}

test_disable_follows_its_value() {
	assert_switch dbf.mk DBF_DISABLE -DDBF_DISABLE
}

test_disable_follows_its_value_in_the_template() {
	assert_switch "$TOP/samples/template/Kbuild" DBF_DISABLE -DDBF_DISABLE
}

run_tests
