#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Copies of the tree, as directories and in archives, and dbf extract.
. "$(dirname "$0")/reader.sh"

# assert_holds_tree SOURCE: it gives what the fixture's views do.
assert_holds_tree() {
	[ -d reference ] || copy_tree reference
	json "$1"
	assert_status 0
	"$DBF" show --format json --from reference 2>/dev/null | assert_output
}

test_every_entry_of_a_real_s390_tree_comes_out() {
	native=$CASES/native-6.1/s390dbf
	run "$DBF" show --format s390dbf --from "$native/.."
	assert_status 0
	assert_eq "$err" ''
	printf '%s\n' "$native"/*/hex_ascii "$native"/*/sprintf | sort |
		xargs -d '\n' sort -k2,2 -s | assert_output
	"$DBF" extract "$native" copy
	assert_same copy "$native"
}

test_entry_in_two_views_is_shown_once() {
	copy_tree tree
	json tree net
	assert_jq '.text[:4] // .data[:10]' 'link|two||numb|00017f80ff'
}

test_entry_that_only_one_view_still_has_is_shown() {
	mkdir -p tree/a
	{ entry 1 '41 | A' && entry 2 '42 | B'; } >tree/a/hex_ascii
	{ entry 2 B && entry 3 C; } >tree/a/sprintf
	assert_shows '41|B|C' tree
	assert_shows '41|42' tree --view hex_ascii
}

test_split_entries_stay_apart() {
	copy_tree tree
	json tree io --level 1 --view ascii
	assert_jq .text 'split ov|er three| slots..|........'
}

test_custom_view_with_the_default_header_is_parsed() {
	mkdir -p s390dbf/a
	{ echo title && entry 1 one && printf '\nmore\n'; } >s390dbf/a/mine
	assert_shows 'one//more' .
	assert_contains "$err" 'mine: line 1: skipped'
}

test_other_views_pass_through_as_text() {
	mkdir -p s390dbf/a
	printf 'one\n\ntwo\n' >s390dbf/a/mine
	assert_shows 'one||two' .
	run "$DBF" show --format s390dbf --from .
	assert_output <s390dbf/a/mine
	entry 1 message >s390dbf/a/sprintf
	assert_shows message .
	assert_contains "$err" '--view NAME shows it'
	assert_shows 'one||two' . --view mine
}

test_level_and_pages_are_listed() {
	copy_tree tree
	echo - >tree/io/level
	printf '16\r\n' >tree/io/pages
	run "$DBF" list --from tree 'i*'
	assert_output <<-'END'
		LOG LEVEL AREAS PAGES SIZE ENTRIES LOST MEMORY SPAN FIRST                LAST                 VIEWS
		io    off     ?    16    8       5    ?      ? 26ms 2026-12-25T10:10:18Z 2026-12-25T10:10:18Z all,hex_ascii,value
	END
	run "$DBF" level --from tree '*'
	assert_eq "$(paste -sd , "$OUT")" 'io off,net 6,ring 3'
}

test_directory_of_one_log_is_a_source() {
	copy_tree tree
	cd tree/ring
	json . --tail 1
	assert_jq .log ring
}

test_two_trees_keep_their_logs_apart() {
	copy_tree both/one
	copy_tree both/two
	run "$DBF" pages --from both 'ring*'
	assert_eq "$(paste -sd , "$OUT")" 'ring 1,ring~2 1'
	assert_contains "$err" 'shown as ring~2'
}

test_damaged_files_are_named_and_the_rest_is_read() {
	copy_tree tree
	echo junk >tree/io/level
	echo junk >tree/ring/sprintf
	entry 1 '41 4' >>tree/io/hex_ascii
	json tree
	assert_status 3
	assert_contains "$err" "tree/io/level: 'junk' is not a level"
	assert_contains "$err" 'tree/ring/sprintf: it has text, but no entry'
	assert_contains "$err" 'tree/io/hex_ascii: line 6: the data is not hex'
	assert_contains "$out" 'link up'
}

test_links_and_pipes_in_a_tree_are_not_opened() {
	mkdir -p tree/a
	entry 1 mine >tree/a/sprintf
	entry 2 private >secret
	ln -s ../../secret tree/a/link
	ln -s .. tree/a/loop
	mkfifo tree/a/hex_ascii
	assert_shows mine tree
	assert_contains "$err" 'link: skipped, a symbolic link'
}

test_directory_without_logs_gets_one_line() {
	run "$DBF" list --from .
	assert_error 1 'no logs in this directory'
}

test_archives_of_each_kind_hold_the_tree_at_any_depth() {
	need_command xz zip zstd
	copy_tree report/sys/kernel/debug/s390dbf
	seq 30000 >report/messages
	echo other | gzip >report/messages.gz
	for name in a.tar a.tgz a.tar.xz a.tar.zst; do
		tar -caf $name report
		assert_holds_tree $name
	done
	zip -qr a.zip report
	assert_holds_tree a.zip
	assert_holds_tree - <a.tgz
}

test_archive_inside_an_archive_is_read() {
	need_command zip
	copy_tree logs
	tar -czf sysfs.tgz logs
	tar -czf dbginfo.tgz sysfs.tgz
	zip -q ticket.zip dbginfo.tgz
	assert_holds_tree ticket.zip
	"$DBF" extract ticket.zip again
	rm logs/*/flush
	assert_same again logs
}

test_nesting_beyond_the_limit_is_refused() {
	copy_tree 0
	for depth in 1 2 3 4 5; do tar -cf $depth $((depth - 1)); done
	assert_holds_tree 4
	json 5
	assert_error 1 'nested deeper than the limit of 4'
}

test_truncated_archive_yields_the_logs_before_the_cut() {
	mkdir -p tree/a tree/b
	entry 1 first >tree/a/sprintf
	many 9000 >tree/b/sprintf
	tar -cf - tree/a tree/b | head -c 200000 >short.tar
	json short.tar
	assert_status 3
	assert_contains "$err" 'short.tar/tree/b/sprintf: cannot be read in full'
	assert_contains "$out" first
	assert_ge "$(wc -l <"$OUT")" 1000 entries
}

test_line_beyond_the_limit_is_refused_in_an_archive_too() {
	mkdir -p tree/a
	entry 1 first >tree/a/sprintf
	truncate -s 20M tree/a/sprintf
	tar -cSf a.tar tree
	json a.tar
	assert_error 3 'line 2 is longer than the limit'
	assert_jq .text first
}

test_inner_archive_that_cannot_be_unpacked_is_named() {
	copy_tree report/logs
	printf '\4"M\30' | tee report/notes.txt.lz4 >report/more.tar.lz4
	tar -cf a.tar report
	json a.tar ring
	assert_status 3
	assert_contains "$err" 'more.tar.lz4: this build cannot undo lz4'
}

test_archive_without_a_tree_gets_one_line() {
	echo text >file
	tar -czf a.tgz file
	json a.tgz
	assert_error 1 'no logs in this archive'
}

test_copy_of_debugfs_has_incidents_and_a_bundle_points_to_it() {
	synthesise <<-'END'
		log("a")
		say("one")
		incident(1, "error", "no link", "0 a")
	END
	mkdir -p report
	cp -R debugfs report/debug
	copy_tree report/debug/s390dbf/more
	tar -cf report.tar report
	json report/debug a
	assert_jq '.text // .cause' 'one|no link'
	for bundle in report report.tar; do
		json $bundle
		assert_status 0
		assert_contains "$err" 'debug/dbf/.status: this is part of a copy of debugfs'
	done
}

test_no_name_leads_a_write_outside_the_directory() {
	mkdir -p in/a in/b deep/er
	entry 1 x | tee in/a/sprintf >in/b/sprintf
	tar -cPf evil.tar --transform 's,in/a,../..,;s,in/b,/b/../x,' \
		in/a/sprintf in/b/sprintf
	"$DBF" extract evil.tar deep/er/one
	for name in .. ../../y .; do
		echo "dbf: $name: log level=? areas=1 omitted=0"
		echo "dbf: $name: text $(entry 1 x)"
	done | "$DBF" extract - deep/er/two
	assert_eq "$(find deep -type f | sort | paste -sd ' ')" \
		"$(printf 'deep/er/%s/sprintf\n' one/log one/x 'two/!.' 'two/!..' \
			'two/..!..!y' | sort | paste -sd ' ')"
}

test_extract_gives_the_bytes_of_the_views() {
	"$DBF" extract "$SAVED" out
	copy_tree expected
	rm expected/*/flush
	assert_contains "$(cat 'out/gone~closed/sprintf')" 'number 9'
	rm -r 'out/gone~closed'
	assert_same out expected
}

test_extract_of_a_paste_gives_a_clean_view() {
	sed 's/^/> /' "$PASTE" | "$DBF" extract - out
	assert_same out/stdin/sprintf "$PASTE"
}

test_extract_takes_only_a_new_or_empty_directory() {
	mkdir out
	"$DBF" extract "$PASTE" out
	run "$DBF" extract "$SAVED" out
	assert_error 1 'out: the directory is not empty'
	assert_eq "$(ls out)" paste
	run "$DBF" extract "$SAVED" "$PASTE"
	assert_error 1 'not a directory'
}

test_extract_fails_when_a_file_cannot_be_written() {
	many 900 >long
	with_small_files "$DBF" extract long out
	assert_error 1 'cannot write out/long/sprintf: file too large'
}

test_follower_of_views_shows_each_entry_once_and_says_when_it_was_lapped() {
	mkdir -p tree/a new
	{ entry 1 one && entry 1 one; } >tree/a/sprintf
	follow --from tree
	await one
	{ entry 1 one && entry 1 one && entry 1 one && entry 2 two; } >next
	mv next tree/a/sprintf
	await two
	entry 9 nine >next && mv next tree/a/sprintf
	await nine
	entry 10 ten >new/sprintf && mv new tree/b && rm -r tree/a
	await ten
	stop_following
	assert_jq '.text // "lost \(.lost)"' 'one|one|one|two|lost null|nine|ten'
}

test_follower_keeps_what_leads_to_an_exception_to_come() {
	mkdir -p tree/a
	{ entry 1 first '*' && entry 2 b && entry 3 c && entry 4 d; } >tree/a/sprintf
	follow --from tree --exceptions=2
	await first
	{ cat tree/a/sprintf && entry 5 second '*'; } >next
	mv next tree/a/sprintf
	await second
	stop_following
	assert_jq .text 'first|c|d|second'
}

run_tests
