#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# dbf-cqe, on synthetic logs. Real completions are in tests/system/test_cqe.sh.
. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/tools/analysers.sh"

setup_file() {
	need_command jq
}

setup() {
	tick=0
}

entry() {
	tick=$((tick + 1))
	printf '00 01731478690:%06d 3 - 0000 ffffffffc0001000  %s\n' $tick "$1"
}

# completions QP STATUS...: a status that ends in "x" was marked as expected.
completions() {
	qp=$1
	shift
	for code; do
		case $code in *x) expected=1 ;; *) expected=0 ;; esac
		entry "qp_num=$qp opcode=SEND wc_status=${code%x} byte_len=$tick vendor_err=0x00 expected_error=$expected"
	done
}

triage() {
	run "$CQE" --format json --from "$@"
}

# assert_verdict "STATUS..." "VERDICT STATUS FLUSHES"
assert_verdict() {
	# shellcheck disable=SC2086  # one word a status
	completions 0x11 $1 >log
	triage log
	assert_eq "$(jq -r '"\(.verdict) \(.status) \(.flushes)"' "$OUT")" "$2" \
		"the verdict on $1"
	case $2 in bug*) assert_status 1 ;; *) assert_status 0 ;; esac
}

test_shared_case_gets_its_verdicts() {
	triage "$CASES/completions/completions.txt"
	assert_status 1
	jq -r '"qp=\(.qp) verdict=\(.verdict) status=\(.status)"' "$OUT" |
		assert_same - "$CASES/completions/expected.txt"
}

test_no_error_is_ok() {
	assert_verdict "0 0" "ok 0 0"
}

test_retries_exceeded_are_load() {
	assert_verdict "0 12 5 5" "load 12 2"
	assert_verdict "13" "load 13 0"
}

test_any_other_status_is_a_bug() {
	assert_verdict "0 10 5 5 5" "bug 10 3"
	assert_verdict "11" "bug 11 0"
	assert_verdict "14" "bug 14 0"
	assert_verdict "0xBF 5" "bug 191 1"
	assert_verdict "77" "bug 77 0"
	assert_json .status_name UNKNOWN
}

test_first_error_decides_and_later_ones_are_counted() {
	assert_verdict "13 5 0 10 5 5" "load 13 1"
	assert_json .later_errors 1
	assert_verdict "4 12" "bug 4 0"
}

test_marked_error_is_expected_and_so_are_its_flushes() {
	assert_verdict "0 10x 5 5 0" "expected 10 2"
	assert_verdict "12x" "expected 12 0"
}

test_mark_excuses_no_later_command() {
	assert_verdict "4x 5 5 0 1 5" "bug 1 1"
	assert_verdict "4x 0 12" "load 12 0"
	assert_verdict "4x 4" "bug 4 0"
	assert_verdict "4x 5 0 5" "cause-missing 5 1"
}

test_marked_success_is_an_error_not_raised() {
	assert_verdict "0 0x 0" "error-not-raised 0 0"
	assert_verdict "10x 5 0 0x" "error-not-raised 0 0"
	assert_verdict "0x 10" "bug 10 0"
}

test_flush_is_never_the_cause() {
	assert_verdict "0 5 5" "cause-missing 5 2"
	assert_verdict "5x" "cause-missing 5 1"
	assert_verdict "5 10 5" "bug 10 2"
	assert_verdict "5 10x" "expected 10 1"
	assert_verdict "5 0 13" "load 13 0"
}

test_text_source_cannot_say_whether_entries_were_lost() {
	assert_verdict "5" "cause-missing 5 1"
	assert_json .lost null
	run "$CQE" --from log
	assert_contains "$out" "Whether the log lost entries is unknown"
}

test_entries_that_led_up_to_the_cause_are_those_of_its_queue_pair() {
	{
		completions 0x11 0 0
		completions 0x12 0
		entry "modify qp_num=0x11 state=RTS"
		entry "modify qp_num=0x13 state=RTS"
		entry "link up"
		completions 0x11 10 5
	} >log
	triage log --context 2
	assert_json .qp "17
18"
	assert_json 'select(.qp == 17) | [.before[].time, .entry.time] | map(.[20:26])' \
		'["000002","000004","000007"]'
}

test_same_queue_pair_number_in_two_logs_is_two_queue_pairs() {
	mkdir -p s390dbf/hca0 s390dbf/hca1
	completions 17 10 >s390dbf/hca0/sprintf
	completions 17 5 >s390dbf/hca1/sprintf
	triage s390dbf
	assert_json '"\(.log) \(.verdict)"' "hca0 bug
hca1 cause-missing"
	triage s390dbf '*1'
	assert_status 0
	assert_json .log hca1
}

test_text_report_says_what_to_check() {
	{ completions 0x43 0 10 5 5 && completions 0x44 12; } >log
	run "$CQE" --from log
	assert_contains "$out" "qp 67 (0x43): bug"
	assert_contains "$out" "IB_WC_REM_ACCESS_ERR: remote access error; flushes: 2"
	assert_match "$out" '^  > .* wc_status=10 '
	flat=$(tr -s '\n ' ' ' <"$OUT")
	assert_match "$flat" 'was it meant.*keys, range, access flags.*only then the device'
	assert_contains "$flat" "MTU and burst size before the retry timers"
	assert_eq "$(tail -n 1 "$OUT")" "1 bug, 1 load"
}

test_every_status_has_a_name_and_a_place_to_look() {
	run "$CQE" --statuses --format json
	assert_json 'select(.status_name != "" and .look_first != "") | .status' \
		"$(seq 0 21 && echo 191)"
}

test_reads_a_mailed_log_from_standard_input() {
	completions 0x11 0 13 5 | sed 's/^/> /; s/ vendor/\n> vendor/; s/$/\r/' >mail
	triage - <mail
	assert_status 0
	assert_json '[.verdict, .flushes]' '["load",1]'
}

test_completion_that_cannot_be_read_is_reported_not_guessed() {
	for case in 's/2 byte_len.*//:expected_error' 's/wc_status.*//:wc_status' \
		's/=12/=twelve/:wc_status' 's/=0x11/=0x1111111111/:qp_num' \
		's/qp_num.*/& &/:qp_num'; do
		{ completions 0x11 0 && completions 0x11 12 | sed "${case%:*}"; } >log
		triage log
		assert_status 3
		assert_contains "$err" "skipped a completion whose ${case#*:} is"
		assert_json .verdict ok
	done
}

test_log_text_stays_text() {
	completions 0x11 10 | sed 's/$/ "\x01\xff\x1b]0;/' >log
	triage log
	assert_json '.entry.text | contains("\"\u0001")' true
	run "$CQE" --from log
	assert_contains "$out" '"\x01\xff\x1b]0;'
}

test_source_without_completions_is_a_failure() {
	entry "link up" >log
	triage log
	assert_status 1
	assert_contains "$err" "no completions"
	triage no-such-file
	assert_status 1
	assert_contains "$err" no-such-file
}

test_bad_arguments_are_usage_errors() {
	triage log --context many
	assert_status 2
	triage log --format xml
	assert_status 2
}

test_every_source_that_is_given_counts() {
	for qp in 1 2; do
		echo "00 01700000000:00000$qp 3 - 0000 ffffffffc0a01010  qp_num=$qp wc_status=0 expected_error=0" >"log$qp"
	done
	run "$CQE" --from log1 --from log2
	assert_status 0
	assert_contains "$out" '2 ok'
}

test_analyser_builds_out_of_the_tree_against_an_installed_dbf() {
	need_command "${CC:-cc}"
	env -u MAKEFLAGS make -sC "$TOP" -o tools install O="$BUILD" DESTDIR="$PWD/root" \
		prefix=/usr libdir=/usr/lib WITHOUT=man
	cp -R "$TOP/samples/cqe/analyser" .
	CPATH=root/usr/include LIBRARY_PATH=root/usr/lib "${CC:-cc}" analyser/*.c -ldbf
	run env LD_LIBRARY_PATH=root/usr/lib ./a.out --from "$CASES/completions/completions.txt"
	assert_contains "$out" ': bug'
	"$CQE" --from "$CASES/completions/completions.txt" | assert_output
}

run_tests
