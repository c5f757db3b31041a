#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# tests/run and tests/harness/lib.sh: nothing that went wrong is counted as passed.

# shellcheck source=../harness/lib.sh
. "$(dirname "$0")/../harness/lib.sh"

# counts STATUS SUMMARY: of tests/run on the script on standard input.
counts() {
	cat >test_sample.sh
	run "$TOP/tests/run" test_sample.sh
	assert_eq "$(tail -n 1 "$OUT")" "$2"
	assert_status "$1"
}

# with_library BODY...: a test file with one test for each BODY.
with_library() {
	echo ". '$TOP/tests/harness/lib.sh'"
	number=0
	for body; do
		number=$((number + 1))
		echo "test_$number() { $body; }"
	done
	echo run_tests
}

test_skip_is_not_a_pass() {
	with_library true 'skip why' 'need_command no-such-command' |
		counts 0 '1 passed, 0 failed, 2 skipped'
}

test_every_assertion_can_fail() {
	with_library 'assert false' 'assert_not true' 'run false; assert_status 0' \
		'assert_eq a b' 'assert_ne a a' 'assert_le 2 1' 'assert_ge 1 2' \
		'assert_le x 1' 'assert_contains abc "*"' 'assert_not_contains abc b' \
		'assert_match abc ^b' 'assert_no_match abc b' 'assert_no_match a "("' \
		'echo a >a; assert_same a missing' 'run echo a; echo b | assert_output' \
		'wait_until 0 false' | counts 1 '0 passed, 16 failed'
}

test_failed_command_fails_the_test() {
	with_library 'false; true' true | counts 1 '1 passed, 1 failed'
}

test_failure_in_a_pipeline_is_not_lost() {
	with_library 'fail inside | cat' | counts 1 '0 passed, 1 failed'
}

test_failed_setup_file_fails_every_test() {
	with_library true true | sed '$i setup_file() { false; }' |
		counts 1 '0 passed, 2 failed'
}

test_short_stream_fails() {
	echo 'echo 1..2; echo ok 1' | counts 1 '1 passed, 1 failed'
}

test_stream_without_a_plan_fails() {
	echo 'echo ok 1' | counts 1 '1 passed, 1 failed'
}

test_crash_after_the_last_test_fails() {
	echo 'echo 1..1; echo ok 1; kill -KILL $$' | counts 1 '1 passed, 1 failed'
}

test_file_that_hangs_fails() {
	printf '# timeout: 1\n%s\n' 'echo 1..1; exec sleep 600' |
		counts 1 '0 passed, 1 failed'
}

test_run_of_no_test_fails() {
	with_library | counts 1 '0 passed, 0 failed'
}

test_slow_run_keeps_to_the_kernels_that_a_file_names() {
	printf '# %s\n' 'kernels: a' 'slow kernels: b' >test_sample.sh
	echo 'echo 1..1; echo ok 1' >>test_sample.sh
	assert_eq "$(SLOW='' "$TOP/tests/run" test_sample.sh | grep -o '\[.\]')" '[a]'
	assert_eq "$("$TOP/tests/run" -j1 --slow -k a -k b -k c test_sample.sh |
		grep -o '\[.\]' | xargs)" '[a] [b]'
}

test_slow_file_runs_only_if_it_is_named_or_all_are_wanted() {
	mkdir -p tests/harness tests/suite
	cp "$TOP/tests/run" tests
	cp "$TOP"/tests/harness/*.py tests/harness
	echo 'echo 1..1; echo ok 1' >tests/suite/test_quick.sh
	printf '%s\n' '#!/bin/sh' '# slow: why' 'echo 1..1; echo ok 1' >tests/suite/test_long.sh
	assert_eq "$(tests/run | tail -n 1)" '1 passed, 0 failed'
	assert_eq "$(tests/run --slow | tail -n 1)" '2 passed, 0 failed'
	assert_eq "$(tests/run suite | tail -n 1)" '2 passed, 0 failed'
}

test_kunit_cases_are_counted_one_by_one() {
	cat >results <<-EOF
		KTAP version 1
		1..1
		    KTAP version 1
		    # Subtest: ring
		    1..3
		    ok 1 wraps
		        KTAP version 1
		        # Subtest: sizes
		        ok 1 small
		        not ok 2 large
		    not ok 2 sizes
		    ok 3 wide # SKIP needs 64 bits
		not ok 1 ring
		    # Subtest: log
		not ok 1 log
	EOF
	echo "awk -f '$TOP/tests/harness/ktap.awk' '$SCRATCH/results'" |
		counts 1 '1 passed, 2 failed, 1 skipped'
}

run_tests
