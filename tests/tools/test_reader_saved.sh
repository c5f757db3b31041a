#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# dbf save, and reading its files.
. "$(dirname "$0")/reader.sh"

# assert_same_answer COMMAND SOURCE OTHER
assert_same_answer() {
	"$DBF" "$1" --format json --from "$2" 2>/dev/null >expected
	run "$DBF" "$1" --format json --from "$3"
	assert_status 0
	assert_output <expected
}

# chunk TYPE BODY: BODY is in printf's escapes; gzip knows the checksum.
chunk() {
	printf '%b' "$2" >body
	printf '%s%b\0\0\0' "$1" "\\0$(printf %o "$(wc -c <body)")" | cat - body >chunk
	cat chunk
	gzip <chunk | tail -c 8 | head -c 4
}

test_version_1_gives_every_record() {
	json "$SAVED"
	assert_status 0
	assert_output <"$FIXTURES/entries.jsonl"
}

test_version_1_gives_counters_and_status() {
	run "$DBF" list --format json --from "$SAVED" ring
	assert_eq "$out" '{"log":"ring","level":3,"areas":1,"pages":1,"buf_size":1000,"views":["sprintf"],"closed":false,"entries":4,"first":"2026-12-25T10:10:18.987859994Z","last":"2026-12-25T10:10:18.987861517Z","lost":2,"written":6,"overwritten":2,"dropped":0,"cut":0,"bytes":null}'
	run "$DBF" status --from - <"$SAVED"
	assert_output <<-'END'
		source:         standard input
		kind:           saved
		kernel:         6.12.122+deb12-amd64
		architecture:   x86_64
		format version: 1
		booted:         2026-12-25T10:10:11.953345635Z
		logs:           4
		logging:        stopped
		stopped by:     oops
		stopped at:     2026-12-25T10:10:24.615409946Z
		stoppable:      yes
	END
}

test_version_1_saved_again_gives_the_same() {
	"$DBF" save "$SAVED" file
	assert_same_answer show "$SAVED" file
	assert_same_answer list "$SAVED" file
	"$DBF" save file - | cmp - file
}

test_every_kind_of_source_survives_saving() {
	copy_tree tree
	mkdir -p s390dbf/a && echo 'no header' >s390dbf/a/mine
	for source in s390dbf "$PASTE" "$FIXTURES/console.txt" tree; do
		"$DBF" save "$source" file
		assert_same_answer show "$source" file
		assert_same_answer list "$source" file
	done
	"$DBF" extract file again
	rm tree/*/flush
	assert_same again tree
}

test_saved_file_is_smaller_than_the_text() {
	many 9000 '41 00 | A.' >long
	"$DBF" save long file
	assert_same_answer show long file
	assert_le "$(wc -c <file)" $(($(wc -c <long) / 4)) size
}

test_additions_of_a_later_release_are_skipped() {
	{ head -c -9 "$SAVED" && chunk Z future && chunk E '\0001'; } >file
	assert_same_answer show "$SAVED" file
}

test_later_version_is_refused_by_number() {
	cp "$SAVED" file
	poke file 8 4
	json file
	assert_error 1 'saved in version 4'
}

test_file_sent_as_text_is_recognised() {
	tr -d '\r' <"$SAVED" >file
	json file
	assert_error 3 'as binary'
}

test_cut_anywhere_it_gives_only_true_entries_and_says_so() {
	for size in 9 12 60 150 300 700 1000 1250 1340 1352; do
		head -c $size "$SAVED" >file
		json file
		assert_error 3 "truncated at byte $size"
		assert_eq "$(grep -v '"lost":null' "$OUT" |
			grep -vxF -f "$FIXTURES/entries.jsonl")" '' 'entries not in the file'
	done
	assert_output <"$FIXTURES/entries.jsonl"
}

test_corrupt_chunk_costs_only_its_own_records() {
	cp "$SAVED" file
	poke file "$(grep -abo 'link up' file | cut -d : -f 1)" 130
	json file net gone
	assert_error 3 'the file is corrupt at byte'
	assert_jq '.text // "lost \(.lost)"' 'lost null|number 9'
	"$DBF" save file again 2>/dev/null || true
	json again
	assert_error 3 'saved from a source that was damaged'
}

# On a running system, nothing reads a driver's own view before it is saved.
test_view_that_cannot_be_saved_whole_is_damage_then_and_in_the_file() {
	synthesise <<-'END'
		log("io", ["sprintf sprintf", "custom value"]); say("up"); done()
	END
	seq 9000 | gzip | head -c 5000 >debugfs/s390dbf/io/value
	for choice in '' --log=io; do
		run "$DBF" save $choice file
		assert_error 3 'io/value: the compressed file is truncated'
		json file
		assert_error 3 'saved from a source that was damaged'
	done
}

test_records_with_impossible_fields_are_refused() {
	{ head -c 9 "$SAVED" && chunk R '\0\0\0377\0177' && chunk E ''; } >file
	json file
	assert_error 3 'corrupt at byte 9'
}

test_save_replaces_a_saved_file_and_no_other() {
	"$DBF" save "$SAVED" file
	"$DBF" save "$PASTE" file
	assert_same_answer show "$PASTE" file
	echo precious >vmcore
	run "$DBF" save "$PASTE" vmcore
	assert_error 1 'is not a saved file'
	assert_eq "$(cat vmcore)" precious
}

test_failed_save_leaves_the_old_file() {
	mkdir out && cp "$SAVED" out/file
	many 9000 >long
	with_small_files "$DBF" save long out/file
	assert_error 1 'cannot write out/file: file too large'
	cmp out/file "$SAVED"
	assert_eq "$(ls out)" file
	run "$DBF" save long /dev/full
	assert_error 1 'cannot write /dev/full: no space'
}

run_tests
