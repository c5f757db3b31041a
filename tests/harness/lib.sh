# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2034  # the test files use the variables
#
# What every shell test sources, on the host (dash) and in a guest (BusyBox).
#
#	. "$(dirname "$0")/../harness/lib.sh"
#
#	test_unknown_command_is_a_usage_error() {
#		run "$DBF" frobnicate
#		assert_status 2
#		assert_contains "$err" frobnicate
#	}
#
#	run_tests
#
# Each test_* function runs in a subshell under "set -eu", in an empty directory
# of its own ($SCRATCH), with no standard input. Its output is shown if it fails.
# A file may define setup and teardown, which run around each test, and
# setup_file, which runs once and leaves what the tests share in $FILE_SCRATCH.

TOP=${TOP:-$(cd "$(dirname "$0")/../.." && pwd)}
BUILD=${BUILD:-$TOP/build}
DBF=${DBF:-$BUILD/dbf}
CASES=$TOP/tests/cases
GUEST=$TOP/scripts/guest
export LC_ALL=C

setup_file() { :; }
setup() { :; }
teardown() { :; }

# --- Verdicts. They are files, so that one given in a pipeline is not lost. ---

# fail MESSAGE...
fail() {
	printf '%s\n' "$@" >>"$t_state.failed"
	exit 1
}

# skip REASON
skip() {
	echo "$*" >"$t_state.skipped"
	exit 0
}

# note TEXT: show TEXT even though the test passes.
note() {
	echo "# $*" >>"$t_state.notes"
}

# need_command NAME...: skip the test without them.
need_command() {
	for t_command; do
		command -v "$t_command" >/dev/null ||
			skip "$t_command is not installed"
	done
}

# --- Running the thing under test ---

# run COMMAND...: set $status, and $out and $err without their final newlines.
# The exact bytes are in the files $OUT and $ERR.
run() {
	t_ran=$*
	status=0
	"$@" >"$OUT" 2>"$ERR" || status=$?
	# A build for coverage complains where it cannot write its counters.
	[ -z "${GUEST_COVERAGE:-}${GCOV_PREFIX:-}" ] || sed -i '/^profiling:/d' "$ERR"
	out='' err=''
	[ ! -s "$OUT" ] || out=$(cat "$OUT")
	[ ! -s "$ERR" ] || err=$(cat "$ERR")
}

# wait_until SECONDS COMMAND...: fail unless COMMAND succeeds in time.
wait_until() {
	t_tries=$(($1 * 10))
	shift
	until "$@"; do
		t_tries=$((t_tries - 1))
		[ "$t_tries" -gt 0 ] || fail "gave up waiting for: $*"
		sleep 0.1
	done
}

# --- Assertions. The actual value comes first; WHAT names it in a failure. ---

# assert COMMAND..., assert_not COMMAND...
assert() {
	"$@" || fail "failed: $*"
}

assert_not() {
	if "$@"; then fail "should have failed: $*"; fi
}

# assert_status N: of the last "run".
assert_status() {
	[ "$status" -eq "$1" ] ||
		fail "$t_ran" "exit status $status, expected $1" \
			"stdout: $out" "stderr: $err"
}

# assert_eq ACTUAL EXPECTED [WHAT], and likewise assert_ne.
assert_eq() {
	[ "$1" = "$2" ] ||
		fail "${3:-value} differs" "  actual: $1" "expected: $2"
}

assert_ne() {
	[ "$1" != "$2" ] || fail "${3:-value} should not be: $1"
}

# assert_le ACTUAL LIMIT [WHAT], and likewise assert_ge: integers.
assert_le() {
	[ "$1" -le "$2" ] || fail "${3:-value} is $1, expected at most $2"
}

assert_ge() {
	[ "$1" -ge "$2" ] || fail "${3:-value} is $1, expected at least $2"
}

# assert_contains TEXT PART, and likewise assert_not_contains: literally.
assert_contains() {
	case $1 in *"$2"*) ;; *) fail "'$2' is missing from:" "$1" ;; esac
}

assert_not_contains() {
	case $1 in *"$2"*) fail "'$2' should not be in:" "$1" ;; esac
}

# assert_match TEXT ERE, and likewise assert_no_match: against each line.
assert_match() {
	printf '%s\n' "$1" | grep -Eq -e "$2" || fail "no line matches /$2/ in:" "$1"
}

assert_no_match() {
	t_grep=0
	printf '%s\n' "$1" | grep -Eq -e "$2" || t_grep=$?
	[ "$t_grep" -eq 1 ] || fail "no line should match /$2/ in:" "$1"
}

# assert_same ACTUAL EXPECTED: files or trees; "-" is standard input.
assert_same() {
	t_diff=$(diff -ru "$2" "$1" 2>&1) || fail "$1 differs from $2" "$t_diff"
}

# assert_output <<EOF: the exact standard output of the last "run".
assert_output() {
	assert_same "$OUT" -
}

# --- In a guest only ---

# allow_splat PATTERN: the rest of this test may make the kernel complain.
# PATTERN is "oops", "warning" (a WARN()) or an ERE for the report's headline.
allow_splat() {
	guest-allow "$1"
}

# load_module NAME [PARAMETER...]: one of the project's, from /modules.
load_module() {
	t_module=$1
	shift
	insmod "/modules/$t_module.ko" "$@"
}

# need_config OPTION: skip the test unless the kernel has CONFIG_OPTION.
need_config() {
	grep -q "^CONFIG_$1=" /boot/config || skip "the kernel lacks CONFIG_$1"
}

# --- The driver ---

# t_call NAME FUNCTION: run FUNCTION as tests are run, and set $t_status.
t_call() {
	t_state=$t_root/$1
	SCRATCH=$t_state.d OUT=$t_state.out ERR=$t_state.err
	mkdir "$SCRATCH"
	[ -z "${GUEST_KERNEL:-}" ] || guest-scope "$1"
	# Not "( ... ) || ...", which would switch "set -e" off inside.
	(
		set -eu
		cd "$SCRATCH"
		"$2" "$1"
	) </dev/null >"$t_state.log" 2>&1
	t_status=$?
}

t_one_test() {
	trap t_teardown EXIT
	setup
	"$1"
}

t_teardown() {
	t_exit=$?
	set +e
	teardown
	exit "$t_exit"
}

t_failed() {
	[ "$t_status" -ne 0 ] || [ -e "$t_state.failed" ]
}

# t_report NUMBER NAME
t_report() {
	if t_failed; then
		echo "not ok $1 - $2"
		[ -e "$t_state.failed" ] ||
			echo "a command failed with status $t_status" \
				>"$t_state.failed"
		{
			tail -n 40 "$t_state.log"
			head -n 100 "$t_state.failed"
		} | awk '{ print "# " $0 }'
	elif [ -e "$t_state.skipped" ]; then
		read -r t_reason <"$t_state.skipped"
		echo "ok $1 - $2 # SKIP $t_reason"
	else
		echo "ok $1 - $2"
	fi
	[ ! -e "$t_state.notes" ] || cat "$t_state.notes"
}

# run_tests: run this file's tests in order, or those that match the ERE $ONLY.
run_tests() {
	set +e
	t_tests=$(sed -n 's/^\(test_[A-Za-z0-9_]*\) *().*/\1/p' "$0" |
		grep -E -e "${ONLY:-.}")
	t_root=$(mktemp -d "${TMPDIR:-/tmp}/dbf-test.XXXXXX") || exit 1
	trap 'rm -rf "$t_root"' EXIT
	trap 'exit 1' HUP INT TERM
	# Tests that change user must be able to reach their directory.
	chmod 755 "$t_root"
	FILE_SCRATCH=$t_root/setup_file.d

	# shellcheck disable=SC2086  # one word a test
	set -- $t_tests
	echo "1..$#"
	[ $# -gt 0 ] || return 0
	t_call setup_file setup_file
	t_ready=true t_number=0 t_result=0
	# A skip or a failure of setup_file is that of every test.
	if t_failed || [ -e "$t_state.skipped" ]; then t_ready=false; fi
	for t_test; do
		t_number=$((t_number + 1))
		if $t_ready; then t_call "$t_test" t_one_test; fi
		t_report "$t_number" "${t_test#test_}"
		if t_failed; then t_result=1; fi
	done
	return "$t_result"
}
