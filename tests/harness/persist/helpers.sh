# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
#
# What the tests of logs across a reset share.

# shellcheck source=../lib.sh
. "${TOP:-$(dirname "$0")/../..}/tests/harness/lib.sh"

# run_boots 'END...' PERSIST [OPTION...]: boots.sh, which leaves boot N's files in N/.
run_boots() {
	local ends="$1" persist="$2"

	shift 2
	"$GUEST" --modules "$TOP/tests/guest/modules" --modules "$TOP/tests/harness/persist/module" \
		--boots $(($(echo "$ends" | wc -w) + 1)) --env "ENDS=$ends" --out . \
		--dbf-params "persist=$persist" --allow oops --allow 'Kernel panic' \
		"$@" "$TOP/tests/harness/persist/boots.sh"
}

# assert_survived DIRECTORY ENDED_BY: the next boot read what this one had.
assert_survived() {
	assert_ge "$(grep -c '"text":"number ' "$1/before")" 4001 'the number of messages'
	assert_contains "$(head -n 20 "$1/before")" '[dbf_test]'
	assert_same "$1/after" "$1/before"
	assert_match "$(cat "$1/status")" "^ended by: +$2"
}

# assert_hung DIRECTORY
assert_hung() {
	assert_survived "$1" 'no oops, panic or reboot'
	assert_match "$(cat "$1/status")" '^no word since: +2023-11-'
	run "$DBF" show --from "$1/half" --dmesg --tail 10
	assert_status 0
	assert_contains "$out" 'queue=7 opcode=0x2a'
	assert_contains "$out" 'dbf_hang: last words'
}

# assert_dump_has_both DUMP N: boot N as the current one, and the one before it.
assert_dump_has_both() {
	local boot="$2" last=$(($2 - 1)) files="${1%/*}"

	"$DBF" show --from "$1" --format json "boot$boot" raw |
		assert_same - "$files/$boot/before"
	"$DBF" show --from "$1" --previous --format json "boot$last" raw |
		assert_same - "$files/$last/before"
}
