#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What a reset may do to a reserved region, done to the halves that real guests left.

# shellcheck source=../harness/lib.sh
. "$(dirname "$0")/../harness/lib.sh"

HALVES=$TOP/tests/harness/persist/fixtures
PAGE=4096
HEAD=120 # of the file .previous

# use_half FIXTURE: in the file "half".
use_half() {
	gunzip <"$HALVES/$1/half.gz" >half
	gunzip <"$HALVES/$1/entries.gz" >entries
}

# entry_page INDEX: the offset of that page of the log "wrapped", the first with two.
entry_page() {
	od -An -v -j $HEAD -w$PAGE -tu1 half | awk -v wanted="$1" '
		$6 == 4 && $29 == 16 { at[$21, $25] = NR - 1; if ($25 == 1 && !log_id) log_id = $21 }
		END { print '$HEAD' + at[log_id, wanted] * '$PAGE' }'
}

# flip OFFSET: its lowest bit.
flip() {
	printf '%b' "\\0$(printf %o $(($(od -An -j "$1" -N 1 -tu1 half) ^ 1)))" |
		dd of=half bs=1 seek="$1" conv=notrunc status=none
}

test_every_fixture_gives_what_its_guest_had_read() {
	assert_ge "$(find "$HALVES" -name half.gz | wc -l)" 3 'the number of fixtures'
	for fixture in "$HALVES"/*/; do
		use_half "$(basename "$fixture")"
		run "$DBF" show --from half --format json
		assert_status 0
		grep -v '"log":"hang"' "$OUT" | assert_same - entries
	done
}

test_changed_argument_is_a_gap_and_not_another_number() {
	use_half v3-x86_64
	flip $(($(entry_page 1) + 32 + 16 + 8))
	run "$DBF" show --from half --format json wrapped
	assert_status 3
	assert_contains "$err" 'log wrapped: 1 slot missing or damaged'
	assert_match "$(grep -vFxf entries "$OUT")" '^\{"log":"wrapped","area":0,"lost":1\}$'
	assert_eq "$(grep -cvFxf entries "$OUT")" 1 'the lines that are new'
}

test_changed_format_is_named_as_lost() {
	use_half v3-x86_64
	flip "$(grep -abo 'number %u' half | sed 's/:.*//; q')"
	run "$DBF" show --from half wrapped
	assert_status 3
	assert_contains "$out" '[lost format '
	assert_no_match "$out" 'umber [0-9]'
}

test_count_that_was_not_yet_sealed_costs_no_name_or_link() {
	for counter in 56 64 72; do
		use_half v3-x86_64
		flip $(($(grep -abo wrapped half | sed 's/:.*//; q') - 96 + counter))
		run "$DBF" show --from half --format json
		assert_status 0
		grep -v '"log":"hang"' "$OUT" | assert_same - entries
	done
}

test_decay_of_an_unused_page_is_harmless_with_checks_and_a_warning_without() {
	for case in v3-x86_64:0 v2-x86_64:3; do
		use_half "${case%:*}"
		flip $(($(wc -c <half) - 1000))
		run "$DBF" show --from half --format json
		assert_status "${case#*:}"
		grep -v '"log":"hang"' "$OUT" | assert_same - entries
	done
	assert_match "$err" 'has decayed .*\(1 of [0-9]+ unused pages'
}

test_without_checks_an_entry_whose_time_has_changed_is_not_shown() {
	use_half v2-x86_64
	flip $(($(entry_page 1) + 32 + 5 * 32 + 13))
	run "$DBF" show --from half wrapped
	assert_status 3
	assert_contains "$err" '1 slot missing or damaged'
}

# With exit 0 all is as it was, and with 3 no entry is invented: see damage.py.
test_random_damage_never_gives_other_text() {
	count=360
	[ -z "${SLOW:-}" ] || count=9000
	run python3 -S "$TOP/tests/harness/persist/damage.py" "$DBF" "$HALVES/v3-x86_64" 1 $count
	assert_status 0
	assert_match "$out" '^[0-9]+ harmless, [0-9]+ reported$'
	note "$out"
}

run_tests
