#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What directories and archives give, and several sources at once.
. "$(dirname "$0")/reader.sh"

CUSTOMER=$CASES/customer-files
CONSOLE=$FIXTURES/console.txt
PUMP='valve "v2" opened/pressure rising|50554d5000000007|stalled, rc=-110'

# each_form DIR COMMAND...: with $source as DIR, and as archives of it.
each_form() {
	dir=$1
	shift
	need_command zip
	tar -czf "$dir.tgz" "$dir"
	zip -qry "$dir.zip" "$dir"
	for source in "$dir" "$dir.tgz" "$dir.zip"; do
		"$@"
	done
	rm "$dir.tgz" "$dir.zip"
}

# gives FILE: $source reads as that file does.
gives() {
	json "$source"
	assert_status 0
	"$DBF" show --format json --from "$1" | assert_output
}

shows() {
	assert_shows "$1" "$source"
	[ -z "${2:-}" ] || assert_contains "$err" "$2"
}

refuses() {
	json "$source"
	for text; do assert_error 1 "$text"; done
}

test_saved_file_and_text_are_found_among_other_files() {
	mkdir -p in/deep
	seq 30000 >in/numbers
	head -c 99999 /dev/zero >in/zeros
	{ seq 30000 && cat "$CONSOLE"; } | gzip >in/deep/serial.log.gz
	each_form in gives "$CONSOLE"
	cp "$SAVED" in/
	each_form in gives "$SAVED"
}

test_dump_and_raw_memory_are_found() {
	need_command zstd
	mkdir crash ram
	cp "$CUSTOMER/bzip2-dump/vmcore.bz2" "$CONSOLE" crash/
	each_form crash gives crash/vmcore.bz2
	cp "$CUSTOMER/split-ramdump/DDR0.BIN.zst" ram/
	json ram/DDR0.BIN.zst
	cp "$OUT" expected
	assert_contains "$out" pretend
	tar -cf ram.tar ram
	json ram.tar
	assert_output <expected
}

test_tree_in_an_archive_in_a_directory_is_found() {
	copy_tree logs
	mkdir dbginfo
	tar -czf dbginfo/sysfs.tgz logs
	cp "$CONSOLE" dbginfo/
	each_form dbginfo gives logs
}

test_tree_goes_first_and_names_what_it_passes_over() {
	mkdir -p in/z/a
	entry 1 one >in/z/a/sprintf
	cp "$SAVED" in/old.dbf
	each_form in shows one 'in/old.dbf (--from takes that path too)'
}

test_compressed_views_and_controls_are_read() {
	copy_tree plain
	copy_tree packed
	gzip -r packed
	each_form packed gives plain
	"$DBF" list --from plain >expected
	"$DBF" list --from packed | assert_same expected -
	head -c -9 packed/net/sprintf.gz >short
	mv short packed/net/sprintf.gz
	json packed net
	assert_error 3 'sprintf.gz: cannot be read in full'
}

test_older_compressed_copy_of_a_view_adds_its_entries() {
	mkdir -p in/a
	{ entry 1 old && entry 2 both; } | gzip >in/a/sprintf.gz
	{ entry 2 both && entry 3 new; } >in/a/sprintf
	each_form in shows 'old|both|new'
}

test_link_is_named_and_never_followed() {
	mkdir -p in/a
	entry 1 mine >in/a/sprintf
	entry 2 private >secret
	ln -s ../../secret in/a/hex_ascii
	ln -s ../secret in/other
	each_form in shows mine 'a/hex_ascii: skipped, a symbolic link'
}

test_view_of_fields_goes_before_the_bytes() {
	mkdir -p in/a in/b
	entry 1 'queue=1' >in/a/fields
	{ entry 1 '01 | .' && entry 2 '02 | .'; } >in/a/hex_ascii
	entry 3 'queue=3' >in/b/fields
	each_form in shows 'queue=1|02|queue=3'
	json in/b/fields
	assert_jq .log b
}

test_several_candidates_are_named_and_each_can_be_chosen() {
	mkdir -p in/1 in/2
	cp "$SAVED" in/1/a.dbf
	"$DBF" save "$PASTE" in/2/b.dbf
	each_form in refuses 'holds 2 sources' in/1/a.dbf in/2/b.dbf --from
	tar -czf in.tgz in
	tar -cf outer.tar in.tgz
	for source in in.tgz/in/2/b.dbf in.tgz/in/2/ outer.tar/in.tgz/in/2; do
		gives in/2/b.dbf
	done
	source=in.tgz/in/3 && refuses 'in.tgz/in/3: no logs'
	source=in/2/b.dbf/x && refuses 'not a directory'
}

test_file_that_cannot_be_read_is_the_cause_where_nothing_else_is_found() {
	mkdir in
	printf '\4"M\30' >in/vmcore.lz4
	each_form in refuses 'vmcore.lz4: this build cannot undo lz4'
}

test_dump_in_a_truncated_archive_is_damage() {
	need_command bzip2
	bzip2 -dc "$CUSTOMER/bzip2-dump/vmcore.bz2" | head -c 99999 >vmcore
	tar -cf - vmcore | head -c 50000 >short.tar
	json short.tar
	assert_status 3
	assert_contains "$err" truncated
}

test_pstore_parts_are_joined_however_they_come() {
	cp -R "$CUSTOMER/pstore-directory/pstore" .
	set -- pstore/*
	for part in "$3" "$2" "$1"; do
		echo "${part##*/}:" && cat "$part"
	done >pstore/dmesg.txt
	each_form pstore shows "$PUMP" "pstore/dmesg.txt (--from takes"
	assert_shows "$PUMP" pstore/dmesg.txt
	assert_shows "$PUMP" "$2" --from "$3" --from "$1"
	{ echo '# cat /sys/fs/pstore/*' && cat "$@" && sed 's/0171/0172/' "$@"; } >two-boots
	assert_shows "$PUMP|$PUMP" two-boots
	rm "$2"
	json pstore
	assert_status 3
	assert_contains "$err" "Part2 of pstore's record #1 is missing"
}

test_sources_are_merged_by_time_and_keep_their_logs_apart() {
	mkdir -p one/a two/a
	{ entry 1 first && entry 4 fourth; } >one/a/sprintf
	entry 3 third >two/a/sprintf
	entry 2 second >b
	tar -cf two.tar two
	assert_shows 'first|second|third|fourth' one --from - --from two.tar <b
	assert_jq .log 'a|stdin|a~2|a'
	"$DBF" save --from one --from b --from two all.dbf
	assert_shows 'first|second|third|fourth' all.dbf
}

test_damage_and_failure_of_any_source_count() {
	mkdir -p tree/a
	echo junk >tree/a/sprintf
	json "$PASTE" --from tree
	assert_status 3
	assert_contains "$err" 'it has text, but no entry'
	json "$PASTE" --from absent
	assert_error 1 'absent: no such file'
}

run_tests
