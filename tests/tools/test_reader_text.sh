#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# One text file, as people paste it.
. "$(dirname "$0")/reader.sh"

MESSAGES='probe of port 1|status "ready" | 7 of 8|timeout, rc=-110|retry 10|dead2041|giving up'

# assert_reads_as_paste: standard input gives the entries of paste.txt.
assert_reads_as_paste() {
	fields='[.area, .time, .level, .exception, .cpu, .text, .data]'
	cat >variant
	json variant
	assert_status 0
	jq -c "$fields" "$OUT" >actual
	"$DBF" show --format json --from "$PASTE" | jq -c "$fields" |
		assert_same actual -
}

test_every_shared_form_gives_the_expected_entries() {
	jq -cS . "$CASES/text/expected.jsonl" >expected
	for form in "$CASES"/text/*.txt; do
		json "$form"
		assert_status 0
		jq -cS '{area, level, exception, cpu, text,
			us: ((.time[:19] + "Z" | fromdate) * 1000000 +
				(.time[20:26] | tonumber))}' "$OUT" |
			assert_same - expected
	done
}

test_columns_become_fields() {
	json "$PASTE" --tail 2
	assert_output <<-'END'
		{"log":"paste","area":1,"time":"2023-11-14T22:20:00.000001000Z","level":2,"exception":false,"cpu":13,"caller":"ffffffffc0a01040","data":"dead2041"}
		{"log":"paste","area":1,"time":"2023-11-14T22:21:40.999999000Z","level":0,"exception":true,"cpu":0,"caller":"ffffffffc0a01030","text":"giving up"}
	END
	assert_eq "$err" ''
}

test_every_digit_in_every_column_comes_out_as_it_went_in() {
	awk 'BEGIN {
		srand(1)
		for (i = 0; i < 3000; i++) {
			printf "%02d 0%05d%05d:%06d %d - %04d ", rand() * 100,
				i * 30, rand() * 1e5, rand() * 1e6, i % 7, rand() * 1e4
			for (j = 0; j < 16; j++) printf "%x", rand() * 16
			print "  x"
		}
	}' >random
	run "$DBF" show --format s390dbf --from random
	assert_output <random
}

test_line_ends_and_encodings_do_not_matter() {
	sed 's/$/\r/' "$PASTE" | assert_reads_as_paste
	tr '\n' '\r' <"$PASTE" | assert_reads_as_paste
	printf '\357\273\277%s' "$(cat "$PASTE")" | assert_reads_as_paste
	for encoding in UTF-16BE UTF-16LE; do
		sed '1s/^/\xef\xbb\xbf/' "$PASTE" | iconv -f UTF-8 -t "$encoding" |
			assert_reads_as_paste
	done
}

test_utf16_keeps_characters_beyond_ascii() {
	entry 1 'é € 😀' | iconv -f UTF-8 -t UTF-16 >wide
	assert_shows 'é € 😀' wide
	# Some of these straddle two reads.
	many 999 '😀😀😀😀😀😀😀😀.' | iconv -f UTF-8 -t UTF-16 >long
	json long
	assert_eq "$(jq -r .text "$OUT" | uniq -c | xargs)" '999 😀😀😀😀😀😀😀😀.'
	printf '\0\334x\0' >>wide
	json wide
	assert_error 3 'not valid UTF-16'
	assert_jq .text 'é € 😀'
}

test_only_valid_utf8_is_written_as_it_is() {
	entry 1 "$(printf '\303\251 \302\205 \300\257 \355\240\200 \364\220\200\200 \342\202')" >bytes
	json bytes
	assert_contains "$out" \
		'"é \u0085 \u00c0\u00af \u00ed\u00a0\u0080 \u00f4\u0090\u0080\u0080 \u00e2\u0082"'
}

test_what_mail_and_web_pages_add_does_not_matter() {
	sed 's/^/> > /' "$PASTE" | assert_reads_as_paste
	sed 's/^/    /; G' "$PASTE" | assert_reads_as_paste
	sed 's/$/   /' "$PASTE" | assert_reads_as_paste
	sed 's/ /\xc2\xa0/g' "$PASTE" | assert_reads_as_paste
	sed 's/ - / \xe2\x80\x93 /' "$PASTE" | assert_reads_as_paste
	tr -s ' ' <"$PASTE" | assert_reads_as_paste
}

test_no_break_space_in_a_later_header_of_a_line_still_parts_it() {
	for blank in 1 2 3 4 5 6; do
		{
			entry 1 one | tr -d '\n'
			entry 2 two | sed "s/ /\\xc2\\xa0/$blank"
		} >joined
		json joined
		assert_jq .text 'one|two'
	done
}

test_columns_of_older_kernels_are_read() {
	sed -E 's/ 00([0-9]{2}) ffffffff/ \1 /' "$PASTE" | assert_reads_as_paste
	assert_jq 'select(.cpu == 13) | .caller' c0a01040
	sed 's/ffffffffc0a010../(____ptrval____)/' "$PASTE" | assert_reads_as_paste
}

test_caller_that_crash_has_named_becomes_the_symbol() {
	sed 's/ffffffffc0a010\(..\)/<poll      +00\1>/' "$PASTE" |
		assert_reads_as_paste
	assert_jq 'select(.cpu == 13) | .symbol' poll+0040
	run "$DBF" show --format s390dbf --from variant --tail 1
	assert_eq "$out" '01 01700000500:999999 0 * 0000 <poll+0030>  giving up'
}

test_caller_that_the_kernel_has_named_becomes_the_symbol() {
	sed 's,ffffffffc0a010\(..\),dead_poll.cold+0x\1/0x120 [net],' "$PASTE" |
		assert_reads_as_paste
	assert_jq 'select(.cpu == 13) | .symbol' 'dead_poll.cold+0x40 [net]'
	entry 1 '[port] up' | sed 's,ffffffffc0a01010,poll+0x1/0x2,' >built-in
	assert_shows '[port] up' built-in
}

test_colours_before_a_header_go_and_those_of_a_message_stay() {
	sed 's/^/\x1b[32m/; s/$/\x1b[0m/' "$PASTE" | assert_reads_as_paste
	sed 's/:/\x1b[01;31m\x1b[K&\x1b[m\x1b[K/' "$PASTE" | assert_reads_as_paste
	mkdir a
	{ entry 1 one && printf '\033[0m' && entry 2 two; } >a/sprintf
	assert_shows 'one|two' a
	assert_shows 'one|two' a/sprintf
	{ entry 1 "$(printf '\033[1ma')" && printf '\033[0mb\n'; } >own
	assert_shows "$(printf '\033[1ma/\033[0mb')" own
}

test_hex_is_unwrapped_wherever_mail_broke_the_line() {
	entry 1 '70 75 6d 70 20 31 20 32 | pump 1 2' >line
	for width in 49 55 64 73 76 80; do
		fold -s -w $width line | sed 's/^/> /' >mail
		assert_shows 70756d7020312032 mail
	done
}

test_escaped_cr_goes_only_where_every_line_has_it() {
	sed 's/^/Jul  3 09:46:40 n7 app: /; s/$/#015/' "$PASTE" | assert_reads_as_paste
	entry 1 'request #015' >own
	assert_shows 'request #015' own
}

test_entries_in_json_strings_are_refused() {
	jq -R '{message: .}' "$PASTE" >pretty
	json pretty
	assert_error 1 'strings in JSON or CSV'
}

test_lines_that_ran_together_are_parted() {
	{ head -n 4 "$PASTE" | tr -d '\n' && tail -n 2 "$PASTE"; } |
		assert_reads_as_paste
}

test_areas_past_99_are_told_from_a_message_that_ends_in_digits() {
	{
		entry 1 rc=1 - 98 && entry 2 rc=1 - 99
		entry 3 rc=1 - 100 && entry 4 rc=1 - 255
	} | tr -d '\n' >run-on
	entry 5 rc=1 - 1023 | sed 's/^/\n/' >>run-on
	json run-on
	assert_jq '"\(.area) \(.text)"' '98 rc=1|99 rc=1|100 rc=1|255 rc=1|1023 rc=1'
}

test_slot_order_is_put_right_and_equal_times_keep_theirs() {
	{ entry 3 c && entry 3 d && entry 1 a && entry 2 b && entry 3 e; } >slots
	assert_shows 'a|b|c|d|e' slots
}

test_line_after_a_message_continues_it() {
	{ entry 1 one && echo '  two' && printf three && entry 2 next; } >plain
	assert_shows 'one/  two/three|next' plain
	assert_eq "$err" ''
	sed 's/^/> /' plain >quoted
	assert_shows 'one/  two/three|next' quoted
}

test_every_other_line_is_reported_by_number() {
	{
		printf 'Hello,\n\nhere it is:\n'
		entry 1 one | sed 's/^/> /'
		echo 'Why that?'
		entry 2 two
		echo 'root@host:~# '
		entry 3 '41 | A'
		echo 'more of no message'
		entry 4 four
		printf '\nThanks\n'
	} >mail
	assert_shows 'one|two|41|four' mail
	assert_same "$ERR" - <<-'END'
		dbf: mail: lines 1-3: skipped, not entries
		dbf: mail: line 5: skipped, not an entry
		dbf: mail: line 7: skipped, not an entry
		dbf: mail: line 9: skipped, not an entry
		dbf: mail: line 12: skipped, not an entry
	END
}

test_prefix_on_every_line_is_skipped_and_reported_once() {
	cat -n "$PASTE" >numbered
	assert_shows "$MESSAGES" numbered
	assert_eq "$err" 'dbf: numbered: from line 1: skipped the text before each entry'
}

test_damaged_entry_is_reported_and_the_rest_is_read() {
	{ entry 1 one && entry 2 two | cut -c 1-40 && entry 3 three; } >broken
	json broken
	assert_error 3 'line 2: a damaged entry'
	assert_jq .text 'one|three'
}

test_message_that_only_resembles_hex_and_ascii_stays_text() {
	entry 1 'ab cd | no bytes' >lookalike
	assert_shows 'ab cd | no bytes' lookalike
}

test_message_full_of_control_characters_is_still_text() {
	entry 1 "$(head -c 99 /dev/zero | tr '\0' '\1')" >controls
	json controls
	assert_status 0
	assert_jq '.text | length' 99
}

test_logs_are_named_by_prompts_and_paths() {
	mkdir net
	entry 1 a >net/sprintf
	json net/sprintf
	assert_jq .log net
	{
		entry 1 a
		echo 'crash> s390dbf one sprintf' && entry 2 b
		echo '[root@host s390dbf]# cat two/sprintf' && entry 3 c
		echo '==> /sys/kernel/debug/s390dbf/three/hex_ascii <==' && entry 4 d
		printf four/sprintf: && entry 5 e
	} >session
	json - <session
	assert_jq .log 'stdin|one|two|three|four'
}

test_loss_of_text_is_unknown() {
	run "$DBF" list --format json --from "$PASTE"
	assert_jq '"\(.entries) \(.lost)"' '6 null'
}

test_file_without_logs_gets_one_line() {
	printf 'Dear support,\nit broke.\n' >prose
	run "$DBF" show --from prose
	assert_error 1 'no line of this text is a log entry'
	run "$DBF" show --from /dev/null
	assert_error 1 'it is empty'
	run "$DBF" show --from absent
	assert_error 1 'absent: no such file'
	head -c 999 /dev/zero | tr '\0' '\1' >binary
	run "$DBF" show --from binary
	assert_error 1 'not a dump'
}

test_endless_line_is_refused_at_the_limit() {
	run sh -c 'yes | tr -d "\n" | "$1" show --from -' sh "$DBF"
	assert_status 1
	assert_contains "$err" 'line 1 is longer than the limit of 16 MiB'
}

test_compression_is_undone_also_in_a_pipe() {
	need_command bzip2 xz zstd
	for packer in gzip bzip2 xz zstd; do
		{ head -n 2 "$PASTE" | $packer && tail -n 4 "$PASTE" | $packer; } >packed
		assert_shows "$MESSAGES" packed
		gzip <packed | assert_shows "$MESSAGES" -
	done
	for packer in gzip 'bzip2 -1' xz 'zstd --long=31'; do
		{ sed '' "$PASTE" | $packer && head -c 512 /dev/zero; } | assert_shows "$MESSAGES" -
	done
}

test_damaged_compression_yields_what_came_before() {
	need_command xz zstd
	many 9000 >long
	for packer in gzip xz zstd; do
		$packer -1 <long >packed
		head -c -9 packed >short
		json short
		assert_status 3
		assert_contains "$err" 'the compressed file is truncated'
		assert_ge "$(wc -l <"$OUT")" 5000 "entries through $packer"
		poke packed $(($(wc -c <packed) - 2)) 252
		json packed
		assert_status 3
		assert_contains "$err" 'the compressed data is corrupt'
	done
}

test_unreadable_compression_names_the_way_out() {
	printf '\4"M\30' >packed
	json packed
	assert_error 1 'lz4 -dc'
	gzip <"$PASTE" | gzip | gzip | gzip | gzip >deep
	json deep
	assert_error 1 'more than 4 times'
}

run_tests
