#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# kernels: 6.1 6.12
#
# The conformance suite: its probe, compiled unchanged against our
# <asm/debug.h>, must print what the real s390dbf printed. On s390x the same probe
# also runs on the built-in feature, with dbf loaded beside it, and the two
# transcripts are compared.

set -eu
# shellcheck source=../harness/lib.sh
. "$(dirname "$0")/../harness/lib.sh"

KERNEL=${KERNEL:-6.12}
SUITE=$TOP/tests/conformance

skip_all() {
	echo "1..0 # SKIP $*"
	exit 0
}

# probe_for NAME FLAGS: a copy of the probe, whose include path starts with FLAGS.
probe_for() {
	local dir="$BUILD/conformance/$KERNEL/$1"
	mkdir -p "$dir"
	if ! cmp -s "$SUITE/probe/dbf_probe.c" "$dir/dbf_probe.c"; then
		cat "$SUITE/probe/dbf_probe.c" >"$dir/dbf_probe.c"
		echo "NOSTDINC_FLAGS += $2" | cat "$SUITE/probe/Kbuild" - >"$dir/Kbuild"
	fi
	echo "$dir"
}

# transcribe NAME OPTION...: run every scenario in one guest, into $work/NAME.
transcribe() {
	local name="$1"
	shift
	"$GUEST" -k "$KERNEL" "$@" --timeout 800 --file "$SUITE:/suite" \
		--out "$work/$name" "$TOP/tests/conformance/in-guest.sh"
}

# compare NAME EXPECTED ACTUAL
compare() {
	number=$((number + 1))
	if differences=$(diff -u "$2" "$3" 2>&1) && [ -s "$3" ]; then
		echo "ok $number - $1"
	else
		echo "not ok $number - $1"
		echo "$differences" | sed 's/^/# /; 60q'
	fi
}

[ "$KERNEL" != i386 ] || skip_all "the recorded output assumes a 64-bit long"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
transcribe dbf --modules "$(probe_for dbf "-I$BUILD/modules/$KERNEL/include/compat")"
if [ "$KERNEL" = s390x ]; then
	native=$("$TOP/scripts/build-modules" -k s390x --no-dbf "$(probe_for native '')")
	transcribe native --file "$native:/modules/dbf_probe.ko" --env ROOT=s390dbf
fi

number=0
for expected in "$SUITE"/expected/*.txt; do
	name=$(basename "$expected" .txt)
	compare "$name" "$expected" "$work/dbf/$name"
	[ "$KERNEL" != s390x ] || compare "$name equals the built-in feature's" \
		"$work/native/$name" "$work/dbf/$name"
done
echo "1..$number"
