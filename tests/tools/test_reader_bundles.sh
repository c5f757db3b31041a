#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Directories and archives: nothing in one is lost, or passed over in silence.
. "$(dirname "$0")/reader.sh"

CONSOLE=$FIXTURES/console.txt
PSTORE=$CASES/customer-files/pstore-directory/pstore

long_line() {
	entry 2 newer
	head -c 17M /dev/zero | tr '\0' x
}

deflate() {
	gzip -n | tail -c +11 | head -c -8
}

test_file_with_an_overlong_line_is_the_error_and_not_passed_over() {
	mkdir in
	long_line >in/new.log
	json in
	assert_error 1 'in/new.log'
	assert_contains "$err" '16 MiB'
	entry 1 older >in/old.log
	json in
	assert_error 3 '16 MiB'
}

test_file_for_which_memory_runs_out_is_the_error() {
	mkdir in
	many 600000 >in/new.log
	entry 1 older >in/old.log
	run sh -c 'ulimit -d 20000; exec "$@"' sh "$DBF" show --from in
	assert_ne "$status" 0 status
	assert_contains "$err" 'in/new.log: out of memory'
}

test_everything_else_that_holds_entries_is_named() {
	need_command zstd
	mkdir -p in/z/a in/notes
	entry 1 one >in/z/a/sprintf
	cp -R "$PSTORE" "$CONSOLE" "$CASES/customer-files/split-ramdump/DDR0.BIN.zst" in/
	seq 99 >in/notes/numbers
	tar -cf in.tar in
	for source in in in.tar; do
		assert_shows one $source
		for name in pstore console.txt DDR0.BIN.zst; do
			assert_contains "$err" "in/$name"
		done
		assert_not_contains "$err" numbers
	done
	rm -r in/z
	cp "$SAVED" in/
	json in
	assert_match "$err" 'reading in/saved-v1.dbf, and not .*in/console.txt'
}

test_file_that_cannot_be_read_is_named_beside_a_tree() {
	mkdir -p in/z/a
	entry 1 one >in/z/a/sprintf
	printf '\4"M\30' >in/vmcore.lz4
	assert_shows one in
	assert_contains "$err" 'vmcore.lz4: this build cannot undo lz4'
}

test_bytes_that_are_not_understood_are_not_said_to_hold_no_logs() {
	mkdir in
	seq 99 >in/numbers
	json in
	assert_error 1 'no logs in this directory: no s390dbf tree'
	for size in 300 99999; do
		yes | head -c $size | tr 'y\n' '\0\1' >in/vmcore.gpg
		json in
		assert_error 1 'did not understand 1 of its files, such as in/vmcore.gpg'
	done
}

test_pstore_may_have_more_parts_than_files_can_be_open() {
	mkdir in
	for part in $(seq 1001 1200); do
		{ echo "Panic#$part Part1" && entry "$part" x; } >"in/dmesg-efi-$part"
	done
	tar -cf in.tar in
	for source in in in.tar; do
		run sh -c 'ulimit -n 64; exec "$@"' sh "$DBF" show --from $source
		assert_status 0
		assert_eq "$(wc -l <"$OUT")" 200 entries
	done
}

test_record_that_pstore_could_not_unpack_is_read() {
	mkdir in
	for part in "$PSTORE"/*; do
		deflate <"$part" >"in/${part##*/}.enc.z"
	done
	cp "$part" "in/${part##*/}.enc.z"
	"$DBF" show --format json --from "$PSTORE" >expected
	json in
	assert_status 0
	assert_output <expected
	deflate <"$CONSOLE" | head -c -20 >short.enc.z
	json short.enc.z
	assert_status 3
	assert_contains "$err" truncated
}

test_dump_that_ends_in_a_hole_of_a_sparse_archive_is_whole() {
	need_command zstd
	zstd -qd --sparse "$CASES/customer-files/known-memory-header/mem.lime.zst" -o start
	"$DBF" show --format json --from start >expected
	# A further segment, whose data ends just where one of dbf's reads does.
	python3 - <<-'END'
		import struct
		with open("start", "ab") as out:
		    out.write(struct.pack("<IIQQ8x", 0x4c694d45, 1, 1 << 40, (1 << 40) + 0x1fffff))
		    end = out.tell() + 0x200000
		    out.write(b"x" * (-out.tell() % 0x100000))
		    out.truncate(end)
	END
	for format in gnu pax; do
		tar -S --format $format -cf in.tar start
		json in.tar
		assert_status 0
		assert_output <expected
	done
}

test_copy_of_a_tree_is_not_taken_for_the_running_system() {
	mkdir -p in/a
	{ entry 0 early && entry 60 late; } >in/a/sprintf
	synthesise <<-'END'
		log("a"); say("early"); say("late", at=60)
	END
	tar -cf in.tar in
	for source in in in.tar debugfs; do
		assert_shows late $source --since 22:14
		json $source --dmesg
		assert_error 1 "holds none of the kernel's messages"
	done
}

test_extracted_files_are_for_their_owner_alone() {
	mkdir -m 755 out
	(umask 0 && "$DBF" extract "$SAVED" out)
	assert_eq "$(find out -mindepth 1 -printf '%y %m\n' | sort -u | paste -sd ,)" 'd 700,f 600'
}

# instructions COUNT: to read a log's directory with so many files.
instructions() {
	mkdir -p "$1/a"
	entry 1 one >"$1/a/sprintf"
	(cd "$1/a" && seq -f view%.0f "$1" | xargs touch)
	valgrind --tool=callgrind --callgrind-out-file=counts "$DBF" show --from "$1" >&2
	sed -n 's/^totals: //p' counts
}

test_work_grows_as_the_files_of_a_log_do() {
	need_command valgrind
	assert_le "$(instructions 2000)" $(($(instructions 200) * 11)) instructions
}

run_tests
