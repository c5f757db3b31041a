# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2034  # the test files use the variables
#
# How far the long tests go. "make test-all" takes each to its full size on one
# kernel: the stress where the checkers are, the counts where they are not.
#
# DURATION	seconds of stress, at least
# ROUNDS	of each disturbance meanwhile, at least
# CYCLES	of loading and unloading a module
# LOGS		registered at once
# LOAD_FAULT_STEP	1 to fail every allocation in the loading of dbf.ko

DURATION=8 ROUNDS=2 CYCLES=10 LOGS=200 LOAD_FAULT_STEP=7
case ${SLOW:+$GUEST_KERNEL} in
test) DURATION=120 ROUNDS=20 CYCLES=50 LOGS=1000 LOAD_FAULT_STEP=1 ;;
6.12) DURATION=30 ROUNDS=6 CYCLES=1000 LOGS=10000 LOAD_FAULT_STEP=1 ;;
latest-rt | arm64) DURATION=30 ROUNDS=6 CYCLES=50 LOGS=1000 ;;
esac
