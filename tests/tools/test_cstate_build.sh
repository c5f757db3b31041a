#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What "make tools" would do without the libraries of dbf-cstate.
. "$(dirname "$0")/../harness/lib.sh"

# plan_without LIBRARY
plan_without() {
	need_command make
	run env -u MAKEFLAGS make -n -C "$TOP" -f tools/Makefile O="$SCRATCH" WITHOUT="$1"
	assert_status 0
	assert_contains "$out" "-o $SCRATCH/dbf "
	assert_contains "$out" "-o $SCRATCH/dbf-cqe "
}

test_without_gsl_only_dbf_cstate_is_left_out_and_that_is_said() {
	plan_without gsl
	assert_not_contains "$out" "-o $SCRATCH/dbf-cstate "
	assert_contains "$out" "left out dbf-cstate: it needs libgsl-dev"
}

test_without_libtracecmd_only_dat_files_are_left_out_and_that_is_said() {
	[ -x "$BUILD/dbf-cstate" ] || skip "dbf-cstate was left out of the build"
	plan_without tracecmd
	assert_contains "$out" "-o $SCRATCH/dbf-cstate "
	assert_not_contains "$out" -ltracecmd
	assert_contains "$out" "cannot import .dat files: it needs libtracecmd-dev"
}

run_tests
