#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# test_stress.sh on a log with a ring per CPU, while the last CPU comes and goes.
# guest: --cpus 3
# kernels: stock
# timeout: 1800
# slow: it repeats test_stress.sh
PER_CPU=1 exec sh "$(dirname "$0")/test_stress.sh"
