#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# dbf's own output as a source, and other text that it refuses with a way out.
. "$(dirname "$0")/reader.sh"

LINES=$CASES/customer-files/own-json-lines/journal.txt

# assert_reads_as_lines: standard input gives those lines again.
assert_reads_as_lines() {
	json -
	assert_status 0
	assert_output <"$LINES"
}

# assert_refused WAY_OUT: standard input is.
assert_refused() {
	json -
	assert_error 1 "$1"
}

test_json_of_every_kind_of_source_comes_back() {
	for source in "$FIXTURES/debugfs" "$SAVED" "$PASTE" "$FIXTURES/excerpt-v2.txt" \
		"$CASES/native-6.1"; do
		"$DBF" show --format json --from "$source" | jq -c 'select(.text and .data | not)' >lines
		json lines
		assert_status 0
		jq -c . "$OUT" | sort >actual
		sort lines | assert_same actual -
	done
}

test_kernel_lines_come_back_with_dmesg() {
	"$DBF" show --format json --dmesg --from "$FIXTURES/excerpt-v2.txt" >lines
	json lines --dmesg
	grep '"kernel":true' lines >expected
	grep '"kernel":true' "$OUT" | assert_same - expected
	json lines
	assert_not_contains "$out" '"kernel":true'
}

test_what_the_journal_and_jq_make_of_the_lines_is_read() {
	sed 's/^/Mar 02 04:10:11 kiln dbf[412]: /' "$LINES" | assert_reads_as_lines
	jq -Rc '{__CURSOR: "s=1", MESSAGE: ., PRIORITY: "6"}' "$LINES" | assert_reads_as_lines
	jq -Sc . "$LINES" | assert_reads_as_lines
	jq -sc . "$LINES" | assert_reads_as_lines
	sed 's/":/": /g; s/,"/, "/g' "$LINES" | assert_reads_as_lines
	iconv -t UTF-16 "$LINES" | assert_reads_as_lines
	grep -v '"lost":' "$LINES" | tac >reversed
	assert_shows 'ramp to 900 C|probe "t2" open, rc=-5' reversed
}

test_native_fields_of_the_journal_are_read() {
	cp "$FIXTURES/journal.jsonl" journal
	assert_shows "$(printf 'x\033/y')|lost null|4100" journal
	assert_jq 'select(.text) | [.area, .level, .exception, .cpu, .context, .pid, .symbol] | @csv' \
		'1,1,true,2,"nmi",7,"f+0x1 [m]"'
	sed -i 's/\[120.*\]/null/' journal
	json journal
	assert_status 3
	assert_contains "$err" 'line 2: skipped an entry without a valid text (use journalctl --all)'
}

test_incidents_come_back() {
	incident='{"incident":2,"time":"2026-03-02T04:11:00.000000000Z","kind":"error","cause":"no \"fan\"","logs":["kiln-k0-events","b c"]}'
	{ sed 1q "$LINES" && printf '%s\n' "$incident" && sed 1d "$LINES"; } >lines
	json lines
	assert_output <lines
	printf '%s\n' "$incident" | jq -c '{DBF_NUMBER: "2", DBF_TIME: .time, DBF_KIND: .kind,
		DBF_CAUSE: .cause, DBF_LOGS: (.logs | tojson)}' | cat "$LINES" - >journal
	json journal
	assert_output <lines
}

test_gap_that_ends_a_log_stays_behind_its_entries() {
	sed 2q "$LINES" >lines
	json lines
	assert_output <lines
}

test_no_break_space_in_a_message_stays() {
	sed 's/ramp to/ramp\xc2\xa0to/' "$LINES" >lines
	json lines
	assert_output <lines
}

test_fields_become_text() {
	echo '{"log":"a","area":0,"time":"2026-03-02T04:10:11Z","level":3,"data":"00",' \
		'"fields":{"op":"READ","lba":18446744073709551615,"ok":true}}' >lines
	assert_shows 'op=READ lba=18446744073709551615 ok=true' lines
}

test_line_that_is_cut_or_makes_no_sense_is_damage() {
	for edit in 's/ramp to.*/ramp>/' 's/"cpu":1/"cpu":-1/' 's/T04:10/T25:10/' 's/"level":3,//' \
		's/"text":"ramp[^"]*"/"data":"4x"/' 's/"ramp[^"]*"/900/' 's/"ramp[^"]*"/[65,null]/' \
		's/"ramp[^"]*"/[256]/'; do
		sed "$edit" "$LINES" >lines
		json lines
		assert_error 3 'lines: line 1: '
		assert_jq .lost '12|null'
	done
}

test_json_of_other_programs_is_no_entry() {
	echo '{"log":"listening","stream":"stdout","time":"2026-03-02T04:10:11Z"}' |
		assert_refused 'no line of this text is a log entry'
	entry 1 '{"log":"a","area":0' >view
	assert_shows '{"log":"a","area":0' view
}

test_text_for_people_is_refused_with_a_request_for_dbf_save() {
	for option in --verbose --clock=local --format=short; do
		"$DBF" show $option --from "$LINES" 2>/dev/null | assert_refused 'dbf save FILE'
	done
	echo 'Mar 02 04:10:11 kiln dbf[412]: a: ramp to 900 C' | assert_refused '-o json'
	printf 'MESSAGE=a: ramp\nDBF_LOG=a\n' | assert_refused '-o json'
	jq . "$LINES" | assert_refused 'jq -c'
}

test_encodings_that_would_change_a_message_are_refused() {
	{ printf 'Content-Transfer-Encoding: base64\n\n' && base64 "$PASTE"; } | assert_refused munpack
	entry 1 'rc=-5, which is a long message that has to be wrapped' | python3 -m quopri |
		assert_refused quoted-printable
	{ echo '<html><pre>' && entry 1 'a -&gt; b'; } | assert_refused HTML
	{ printf '%s\n' '{\rtf1\ansi' && entry 1 'one\par'; } | assert_refused RTF
}

run_tests
