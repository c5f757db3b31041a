# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2034  # the test files use the variables
#
# What the tests of the built-in s390dbf share.

# shellcheck source=tests/harness/dump/helpers.sh
. "${TOP:-$(dirname "$0")/../..}/tests/harness/dump/helpers.sh"

NATIVE=$TOP/tests/harness/dump/native

# crash_native KERNEL [OPTION...]: run scenario.sh, which leaves its files in saved/.
# Only the kernel s390x has headers here, for a module of our own.
crash_native() {
	case $1 in
	s390x) set -- "$@" --no-dbf --modules "$NATIVE/module" ;;
	*) set -- "$@" --bare ;;
	esac
	"$GUEST" --stock dasd_mod --panic --out saved -k "$@" "$NATIVE/scenario.sh"
}

# sorted DIRECTORY: s390dbf prints an area that has wrapped in the order of its memory.
sorted() {
	(cd "$1" && grep -r '' . | LC_ALL=C sort)
}

# assert_native DUMP DIRECTORY: it gives the views that scenario.sh saved there.
assert_native() {
	extract "$1" 0
	rm -rf tree/own_*
	sorted "$2/views" >expected
	assert_ge "$(wc -l <expected)" 300 'the number of saved lines'
	sorted tree | assert_same - expected
}

# callers DUMP: each caller's address, and its name or "-".
callers() {
	"$DBF" show --from "$1" --format json 2>/dev/null |
		jq -r 'select(.caller and (.log | startswith("own_") | not)) |
			"\(.caller | ltrimstr("0x")) \(.symbol // "-")"' | sort -u
}

# look_up KALLSYMS: the same for the addresses on standard input, by /proc/kallsyms.
# That has no sizes, but it lacks the init functions of modules just as a dump does.
look_up() {
	python3 -S -c 'import sys
symbols = [line.split() for line in open(sys.argv[1])]
symbols = [(int(s[0], 16), s[2], *s[3:]) for s in symbols if s[1] in "tTwW"]
for text in sys.stdin.read().split():
    at = int(text, 16)
    start, name, *module = max((s for s in symbols if s[0] <= at), key=lambda s: s[0])
    print(text, *([f"{name}+{at - start:#x}", *module] if at - start < 8192 else "-"))' "$1"
}

# assert_dmesg DUMP DIRECTORY: the kernel's log starts as dmesg did, and ends in the panic.
assert_dmesg() {
	"$DBF" show --from "$1" --dmesg --format json 2>/dev/null |
		jq -r 'select(.log == "kernel" and .text) | .text' >messages
	sed 's/^\[ *[0-9.]*\] //' "$2/dmesg" >expected
	head -n "$(wc -l <expected)" messages | assert_same - expected
	assert grep -q 'Kernel panic - not syncing: sysrq triggered crash' messages
}
