#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Whichever allocation fails, the output is whole or the status says that it is not.
. "$(dirname "$0")/reader.sh"

setup_file() {
	cc -shared -fPIC -o shim.so "$TOP/tests/tools/memory_shim.c"
}

# assert_survives ARGUMENT...: of `dbf show`.
assert_survives() {
	"$DBF" show --format json "$@" >expected
	number=0
	while [ ! -e spared ]; do
		number=$((number + 1)) status=0
		FAIL_AT=$number LD_PRELOAD=$FILE_SCRATCH/shim.so \
			"$DBF" show --format json "$@" >actual 2>notes || status=$?
		[ $status -le 3 ] || fail "allocation $number: status $status"
		[ $status != 0 ] || cmp -s actual expected || fail "allocation $number: other output"
	done
	assert_ge $number 20 allocations
}

test_paste_and_excerpts() {
	cat "$PASTE" "$CASES/customer-files/pstore-parts/pstore.txt" "$FIXTURES/excerpt-v2.txt" >log
	assert_survives --from log --dmesg
}

test_directory_beside_another_source() {
	copy_tree tree
	assert_survives --from tree --from "$PASTE" --exceptions=1
}

test_running_system_with_a_drivers_view() {
	synthesise <<-'END'
		log("own", ["custom mine"], buf_size=1); raw(b"a", 1); view("mine", "idle")
		incident(1, "error", "no link", "0 own")
	END
	assert_survives --view mine
}

run_tests
