#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# libdbf as others link it, and builds without the optional libraries.
. "$(dirname "$0")/reader.sh"

# build_and_run NAME: libdbf_NAME.c, on the saved file.
build_and_run() {
	cc -std=c99 -Wall -Wextra -Werror -I"$TOP/tools/lib" -o "$1" \
		"$TOP/tests/tools/libdbf_$1.c" -L"$BUILD" -ldbf
	run env LD_LIBRARY_PATH="$BUILD" "./$1" "$SAVED"
}

test_example_in_the_manual_prints_the_exceptions() {
	build_and_run example
	assert_status 0
	assert_eq "$out" 'net: number 5'
}

test_program_reads_through_the_shared_library() {
	build_and_run client
	assert_status 0
	assert_output <<-END
		io: 3 entries
		ring: 2 lost
		ring: number 6, from log_number+0x138 [dbf_test]
		$(cat "$TREE/ring/sprintf")
		2: a query has no key 'colour'
		2: $SAVED: a follower has used it up (open it again)
	END
	assert_contains "$(readelf -d client)" '[libdbf.so.1]'
}

test_library_exports_just_what_its_header_declares() {
	nm -D --defined-only "$BUILD/libdbf.so" |
		sed -n 's/.* T \(.*\)@@LIBDBF_.*/\1/p; t; / T /p' | sort >exported
	sed -n 's/^ \* \(dbf_[a-z_]*\)() - .*/\1/p' "$TOP/tools/lib/libdbf.h" |
		sort | assert_same exported -
}

test_musl_builds_a_static_reader_without_any_library() {
	need_command musl-gcc
	MAKEFLAGS='' make -s -C "$TOP" -f tools/Makefile static O=build/musl \
		CC=musl-gcc CFLAGS=-O0 LDFLAGS=
	DBF=$TOP/build/musl/static/dbf
	assert_contains "$(readelf -d "$DBF")" 'no dynamic section'
	json "$SAVED"
	assert_output <"$FIXTURES/entries.jsonl"
	assert_shows 'giving up' "$PASTE" --grep 'g{1} u'
	gzip <"$PASTE" >packed
	json packed
	assert_error 1 'gzip -dc'
	tar -cf a.tar packed
	json a.tar
	assert_error 1 'unpack the archive'
}

run_tests
