#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The probe, compiled against our <asm/debug.h>, prints what the real s390dbf printed.
# On s390x it also runs on the built-in feature, with dbf loaded beside it, and the
# two transcripts are compared.
# kernels: latest

# shellcheck source=../harness/lib.sh
. "$(dirname "$0")/../harness/lib.sh"

KERNEL=${KERNEL:-latest}
SUITE=$TOP/tests/conformance

# probe_for NAME FLAGS: a copy of the probe, whose include path starts with FLAGS.
probe_for() {
	local dir="$BUILD/conformance/$KERNEL/$1"
	mkdir -p "$dir"
	if ! cmp -s "$SUITE/probe/dbf_probe.c" "$dir/dbf_probe.c"; then
		cp "$SUITE/probe/dbf_probe.c" "$dir"
		echo "NOSTDINC_FLAGS += $2" | cat "$SUITE/probe/Kbuild" - >"$dir/Kbuild"
	fi
	echo "$dir"
}

# transcribe DIRECTORY OPTION...: run every scenario in one guest.
transcribe() {
	"$GUEST" -k "$KERNEL" --timeout 800 --file "$SUITE:/suite" --out "$@" \
		"$SUITE/in-guest.sh"
}

setup_file() {
	[ "$KERNEL" != i386 ] || skip "the recorded output assumes a 64-bit long"
	transcribe dbf \
		--modules "$(probe_for dbf "-I$BUILD/modules/$KERNEL/include/compat")"
	[ "$KERNEL" = s390x ] || return 0
	native=$("$TOP/scripts/build-modules" -k s390x --no-dbf "$(probe_for native '')")
	transcribe native --file "$native:/modules/dbf_probe.ko" --env ROOT=s390dbf
}

# conforms SCENARIO
conforms() {
	assert_same "$FILE_SCRATCH/dbf/$1" "$SUITE/expected/$1.txt"
	[ "$KERNEL" != s390x ] ||
		assert_same "$FILE_SCRATCH/dbf/$1" "$FILE_SCRATCH/native/$1"
}

test_as_s390dbf_in_files() { conforms 01-files; }
test_as_s390dbf_in_specifications_examples() { conforms 02-spec-examples; }
test_as_s390dbf_in_kinds_of_entry() { conforms 03-entry-kinds; }
test_as_s390dbf_in_levels() { conforms 04-levels; }
test_as_s390dbf_in_areas() { conforms 05-areas; }
test_as_s390dbf_in_wrapping() { conforms 06-ring-wrap; }
test_as_s390dbf_in_pages() { conforms 07-pages; }
test_as_s390dbf_in_sprintf() { conforms 08-sprintf; }
test_as_s390dbf_in_custom_views() { conforms 09-custom-views; }
test_as_s390dbf_in_writing() { conforms 10-writing; }
test_as_s390dbf_in_modes_and_names() { conforms 11-modes-and-names; }
test_as_s390dbf_in_reading() { conforms 12-reading; }
test_as_s390dbf_in_null_handle() { conforms 13-null-handle; }
test_as_s390dbf_in_sysctls() { conforms 14-sysctls; }
test_as_s390dbf_in_oops() { conforms 15-oops; }

test_every_scenario_has_a_test() {
	for scenario in "$SUITE"/scenarios/*.sh; do
		assert grep -q "conforms $(basename "$scenario" .sh);" "$SUITE/test_scenarios.sh"
	done
}

run_tests
