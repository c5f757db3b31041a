#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# kernels: test
#
# Load each module that this directory's Kbuild makes, and report each of its
# KUnit cases as a test.

set -eu
# shellcheck source=../harness/lib.sh
. "$(dirname "$0")/../harness/lib.sh"

if [ ! -e "$TOP/tests/kunit/Kbuild" ]; then
	echo "1..0 # SKIP no suites"
	exit 0
fi
exec "$GUEST" -k test --timeout 800 --modules "$TOP/tests/kunit" \
	--file "$TOP/tests/harness/ktap.awk" "$TOP/tests/harness/kunit-in-guest.sh"
