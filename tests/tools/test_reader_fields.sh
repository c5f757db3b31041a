#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Records by field, and by a driver's own view.
. "$(dirname "$0")/reader.sh"

all_types() {
	synthesise <<-'END'
		log("all", ["fields fields", "hex_ascii hex_ascii"], buf_size=24)
		field("enum", "kind", names={1: "read", 2: "write"})
		field("signed", "rc", 1, shift=4, bits=4)
		field("hex", "tag", 2, 2, big=True)
		field("bool", "ok", 1, bits=1)
		field("flags", "state", 4, names={0: "UP", 2: "BUSY"})
		field("text", "name", 5, 4)
		field("bytes", "mac", 9, 2)
		field("unsigned", "big", 16, 8)
		raw(b"\1\xf1\x12\x34\5eth0\xab\xcd" + bytes(5) + b"\xff" * 8, 24)
		raw(b'\2\x70\0\0\x0ca"\xff', 24)
		raw(b"\7", 24)
	END
}

# where EXPECTED CONDITION...: the kinds of the records that meet them all.
where() {
	expected=$1
	shift
	for condition; do set -- "$@" --where "$condition" && shift; done
	json debugfs "$@"
	assert_status 0
	assert_jq .fields.kind "$expected"
}

own_view() {
	synthesise <<-'END'
		log("own", ["custom mine"], buf_size=1)
		gap(170)
		raw(b"a", 1); view("mine", "state=idle")
		raw(b"bc", 2, at=1); view("mine", "state=busy"); view("mine", "state=done")
	END
}

test_every_type_prints_as_specified() {
	all_types
	"$DBF" show | cut -d ' ' -f 8- >actual
	assert_same actual - <<-'END'
		kind=read rc=-1 tag=0x1234 ok=true state=UP|BUSY name="eth0" mac=abcd big=18446744073709551615
		kind=write rc=7 tag=0x0 ok=false state=BUSY|0x8 name="a\x22\xff" mac=0000 big=0
		kind=7 rc=0 tag=0x0 ok=false state=0 name="" mac=0000 big=0
	END
}

test_json_and_perfetto_have_fields_beside_the_data() {
	all_types
	fields='"fields":{"kind":"read","rc":-1,"tag":4660,"ok":true,"state":"UP|BUSY","name":"eth0","mac":"abcd","big":18446744073709551615}'
	for format in json perfetto; do
		assert_contains "$("$DBF" show --format $format)" "ffffffff\",$fields"
	done
	assert_match "$("$DBF" show --format csv)" ',kind=7 rc=0 .*,070{46}$|big=0",070{46}$'
}

test_fields_survive_saving_and_extracting() {
	all_types
	"$DBF" save file
	"$DBF" show >expected
	"$DBF" show --from file | assert_same - expected
	"$DBF" extract file tree
	assert_match "$(cat tree/all/fields)" '^00 01700000003:000000 3 - 0000 ffffffffc0001010  kind=7 rc=0 '
	"$DBF" show --view hex_ascii --format s390dbf | assert_same - tree/all/hex_ascii
	assert_contains "$(cat tree/all/hex_ascii)" ' 01 f1 12 34 '
}

test_cases_choose_a_layout_and_other_entries_stay_as_they_are() {
	synthesise <<-'END'
		log("hw", ["fields fields"], buf_size=2)
		field("case", value=1); field("case", value=2); field("unsigned", "a", 1)
		field("case", value=3); field("hex", "b", 1)
		for kind in b"\1\2\3\4": raw(bytes([kind, 10]), 2)
		raw(b"\1two", 4); say("text")
		log("hw2", ["fields fields"], buf_size=2)
		field("case", value=1); field("unsigned", "a", 1); field("end"); field("unsigned", "c")
		raw(b"\2\5", 2)
	END
	assert_eq "$("$DBF" show | sed 's/.*]: //' | paste -sd ,)" \
		'a=10,a=10,b=0xa,04 0a | ..,01 74 77 6f | .two,text,c=2'
}

test_where_compares_numbers_names_bits_and_text() {
	all_types
	where read kind=read
	where 'write|7' 'kind != read'
	where 'write|7' 'kind>=write'
	where read 'rc<0'
	where 'read|7' 'rc>-2' 'rc<=0'
	where read tag==0x1234 tag=04660 ok=true
	where 'read|write' 'state&BUSY'
	where read 'state=BUSY|UP'
	where read 'name="eth0"' mac=0xABCD 'big>9223372036854775808'
	where 'read|write|7' 'big>-1'
	where 7 name=
}

test_where_that_can_match_nothing_names_the_cause() {
	all_types
	json debugfs --where kidn=1
	assert_error 1 "no field 'kidn' (the chosen logs have: kind, rc, tag,"
	for condition in kind=raed rc=1x rc= 'name&1' mac=xy big=18446744073709551616; do
		json debugfs --where "$condition"
		assert_error 1 'cannot be'
	done
	json "$SAVED" --where a=1
	assert_error 1 'none of the chosen logs describes its records'
}

test_grep_sees_the_fields() {
	all_types
	json debugfs --grep 'rc=7 .*BUSY'
	assert_jq .fields.kind write
}

test_description_that_makes_no_sense_is_damage() {
	for bad in '"unsigned", "x", 0, 9' '"hex", "x", shift=4, bits=5' '"text", "x", 3999, 2'; do
		rm -rf debugfs
		echo "log('bad'); field('unsigned', 'a'); field($bad); raw(b'A', 1)" | synthesise
		json debugfs
		assert_error 3 'description of its fields is damaged'
		assert_jq '"\(.data) \(.fields)"' '41 null'
	done
}

test_log_with_only_its_drivers_view_is_shown_by_that() {
	own_view
	"$DBF" save file
	for source in debugfs file; do
		assert_match "$("$DBF" show --from $source)" 'probe\+0x10 \[drv\]: state=idle$'
		json $source --grep 'done'
		assert_jq '.lost // "\(.data) \(.text | @json)"' '170|6263 "state=busy\nstate=done"'
	done
}

test_drivers_view_keeps_gaps_and_callers() {
	own_view
	assert_shows 'lost 170|state=idle|state=busy|state=done' debugfs --view mine
	assert_jq '.symbol // empty | .[:5]' 'probe|probe|probe'
}

test_view_that_has_moved_on_never_lends_its_text_to_another_entry() {
	own_view
	sed -i 1d debugfs/s390dbf/own/mine
	assert_shows 'lost 170|61|6263' debugfs
}

run_tests
