# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2034  # the test files use the variables
#
# For the tests of dbf-cstate and dbf-cqe. Source it after lib.sh.

CSTATE=$BUILD/dbf-cstate
CQE=$BUILD/dbf-cqe

need_cstate() {
	need_command jq
	[ -x "$CSTATE" ] || skip "dbf-cstate was left out of the build"
}

# assert_json FILTER EXPECTED [FILE]: by default, of the last "run".
assert_json() {
	assert_eq "$(jq -rc "$1" "${3:-$OUT}")" "$2" "$1"
}

# assert_near FILTER EXPECTED TOLERANCE [FILE]
assert_near() {
	near=$(jq "$1" "${4:-$OUT}")
	jq -en "$near | numbers | . - ($2) | fabs <= $3" >/dev/null ||
		fail "$1 is $near, expected $2 within $3"
}
