# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2034  # the test files use the variables
# What the tests of the reader share. fixtures/reader/README says what is there.

# shellcheck source=../harness/lib.sh
. "$(dirname "$0")/../harness/lib.sh"

FIXTURES=$TOP/tests/tools/fixtures/reader
PASTE=$FIXTURES/paste.txt
SAVED=$FIXTURES/saved-v1.dbf
TREE=$FIXTURES/debugfs/s390dbf
# No test may reach the debugfs or sysfs of the machine that runs it.
export DBF_DEBUGFS=/nonexistent DBF_SYSFS=/nonexistent

# entry SECOND TEXT [FLAG [AREA]]: a line of a view.
entry() {
	printf '%s %011d:000000 3 %s 0000 ffffffffc0a01010  %s\n' \
		"${4:-00}" "$((1700000000 + $1))" "${3:--}" "$2"
}

# json SOURCE [ARGUMENT...]: run `dbf show` for JSON.
json() {
	run "$DBF" show --format json --from "$@"
}

# assert_jq FILTER EXPECTED: of the last run's lines, the results joined by "|".
assert_jq() {
	assert_eq "$(jq -r "$1" "$OUT" | paste -sd '|')" "$2" "$1"
}

# assert_shows EXPECTED SOURCE [ARGUMENT...]: the records in short, and success.
assert_shows() {
	expected=$1
	shift
	json "$@"
	assert_status 0
	assert_jq '.text // .data // "lost \(.lost)" | gsub("\n"; "/")' "$expected"
}

# drop_end: of the last run's notes, forget the one that says how logging ended.
drop_end() {
	sed -i '/^dbf: logging /d' "$ERR"
	err=$(cat "$ERR")
}

# assert_error STATUS TEXT: the last run failed with one line that has TEXT.
assert_error() {
	drop_end
	assert_status "$1"
	assert_contains "$err" "$2"
	assert_eq "$(wc -l <"$ERR")" 1 "lines on standard error"
}

# on_terminal COMMAND: run a shell command with a terminal as its output.
on_terminal() {
	need_command script
	run env -u NO_COLOR -u DBF_PAGER SHELL=/bin/sh TERM=xterm PAGER=cat \
		script -qec "$1" /dev/null
}

# with_small_files COMMAND...: run it with a limit of a few KiB on each file,
# which must not cut the counters of a build for coverage.
with_small_files() {
	run env GCOV_PREFIX=/dev/null sh -c 'ulimit -f 4; exec "$@"' sh "$@"
}

# many COUNT [TEXT]: so many lines of a view, a second apart.
many() {
	seq -f "00 017%08.0f:000000 3 - 0000 ffffffffc0a01010  ${2:-x}" "$1"
}

# poke FILE OFFSET OCTAL: overwrite one byte.
poke() {
	printf '%b' "\\0$3" | dd of="$1" bs=1 seek="$2" conv=notrunc 2>/dev/null
}

# copy_tree DIR: the fixture's views alone, which are read as text.
copy_tree() {
	mkdir -p "$(dirname "$1")"
	cp -R "$TREE" "$1"
}

# synthesise <<END: make or extend the running system; see debugfs.py.
synthesise() {
	DBF_DEBUGFS=$PWD/debugfs
	python3 "$TOP/tests/tools/debugfs.py" debugfs
}

# follow ARGUMENT...: a follower in the background, writing JSON to "followed".
follow() {
	"$DBF" show --follow --format json "$@" >followed 2>follow.err &
	follower=$!
}

await() {
	wait_until 60 grep -q -e "$1" followed
}

# stop_following: then $OUT holds what it printed.
stop_following() {
	kill "$follower"
	wait "$follower" || fail "the follower ended with $?" "$(cat follow.err)"
	follower=
	cp followed "$OUT"
}

teardown() {
	[ -z "${follower:-}" ] || kill "$follower"
}
