#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# kernels: test
#
# Load each module that this directory's Kbuild makes, and report each of its
# KUnit cases as a test.

set -eu
# shellcheck source=../harness/lib.sh
. "$(dirname "$0")/../harness/lib.sh"

exec "$GUEST" -k test --timeout 800 --modules "$TOP/tests/kunit" \
	--file "$TOP/tests/harness/ktap.awk" "$TOP/tests/harness/kunit-in-guest.sh"
