# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2034  # the test files use the variables
#
# What the tests of dbf.ko share. A fork is slow under emulation, so most helpers
# leave their result in a variable. modules/driver/main.c lists the commands.

# shellcheck source=../harness/lib.sh
. "$(dirname "$0")/../harness/lib.sh"

DEBUGFS=/sys/kernel/debug
EXTRAS=$DEBUGFS/dbf
COREDUMPS=/sys/class/devcoredump
PARAMETERS=/sys/module/dbf/parameters
NL='
'

# get FILE: its first line, in $value.
get() {
	IFS= read -r value <"$1" || [ -n "$value" ] || fail "cannot read $1"
}

# field FILE KEY: the rest of the line that starts with KEY, in $value.
field() {
	local key

	while read -r key value; do
		[ "$key" != "$2" ] || return 0
	done <"$1"
	fail "$1 has no $2"
}

assert_value() {
	get "$1"
	assert_eq "$value" "$2" "$1"
}

# assert_fields FILE KEY=VALUE...
assert_fields() {
	local file="$1" pair text

	text=$NL$(cat "$file")$NL
	shift
	for pair; do
		assert_contains "$text" "$NL${pair%%=*} ${pair#*=}$NL"
	done
}

# assert_lines TEXT [LINE...]: TEXT consists of exactly these lines.
assert_lines() {
	local actual="$1" IFS="$NL"

	shift
	assert_eq "$actual" "$*" text
}

# --- The machine ---

# Sets $VIEWS, $SYSCTL, $PAGE_SIZE and $WORD_SIZE.
learn_layout() {
	field "$EXTRAS/.status" root
	VIEWS=$DEBUGFS/$value SYSCTL=/proc/sys/$value
	field "$EXTRAS/.status" page_size
	PAGE_SIZE=$value
	field "$EXTRAS/.status" word_size
	WORD_SIZE=$value
}

# slots_a_page BUF_SIZE: in $slots.
slots_a_page() {
	slots=$(((PAGE_SIZE - 32) / (16 + ($1 + 3) / 4 * 4)))
}

# use_cpus MASK: for this shell and its children.
use_cpus() {
	get /proc/self/stat
	taskset -p "$1" "${value%% *}" >/dev/null
}

use_all_cpus() {
	use_cpus ff
}

# mark_kernel_log, then kernel_log: what dbf has printed since, in $messages.
mark_kernel_log() {
	dmesg -c >/dev/null
}

kernel_log() {
	messages=$(dmesg | sed -n 's/^\[[ 0-9.]*\] dbf: //p')
}

has_no_coredump() {
	set -- "$COREDUMPS"/devcd*
	[ ! -e "$1" ]
}

discard_coredumps() {
	local path

	for path in "$COREDUMPS"/devcd*/data; do
		[ ! -e "$path" ] || echo 1 >"$path"
	done
	wait_until 60 has_no_coredump
}

# --- Modules ---

unload() {
	local module

	for module; do
		[ ! -d "/sys/module/$module" ] || rmmod "$module"
	done
}

unload_clients() {
	unload dbf_test_client dbf_test_double dbf_test_sized dbf_test_stress \
		dbf_test_hotplug
}

# load_dbf [PARAMETER...]: on top of those that this kernel needs.
load_dbf() {
	# shellcheck disable=SC2086  # one word a parameter
	load_module dbf ${DBF_PARAMS:-} "$@"
}

# reload_dbf [PARAMETER...]: dbf and dbf_test afresh.
# shellcheck disable=SC2120  # the parameters are optional
reload_dbf() {
	unload_clients
	unload dbf_test dbf
	load_dbf "$@"
	load_module dbf_test
	learn_layout
}

# --- The test driver ---

# drive COMMAND...: the first line of the reply is left in $reply.
drive() {
	printf '%s\n' "$*" >/proc/dbf_test || fail "dbf_test refused: $*"
	read -r reply </proc/dbf_test || reply=
}

# expect REPLY COMMAND...
expect() {
	local wanted="$1"

	shift
	drive "$@"
	assert_eq "$reply" "$wanted" "the reply to '$*'"
}

# new_log LOG PAGES AREAS BUF_SIZE [VIEW...]
new_log() {
	expect ok register "$@"
}

# say LOG N..., shout LOG N: "number N" at level 1, as events or as an exception.
say() {
	local log="$1" number

	shift
	for number; do expect 1 event "$log" 1 sprintf "$number"; done
}

shout() {
	expect 1 exception "$1" 1 sprintf "$2"
}

# --- Views and controls ---

# view LOG/VIEW: its text in $text, with each exact default header shortened to
# area, level and flag.
view() {
	text=$(sed -E "s/^([0-9]{2,4}) [0-9]{11}:[0-9]{6} ([0-6] [-*]) [0-9]{4} \
[0-9a-f]{$((WORD_SIZE * 2))}  /\1 \2 /" "$VIEWS/$1") || fail "cannot read $1"
}

# assert_view LOG/VIEW [LINE...]
assert_view() {
	view "$1"
	shift
	assert_lines "$text" "$@"
}

# assert_numbers LOG [AREA:FIRST[-LAST]...]: the sprintf view holds these runs of
# "number N", and nothing else.
assert_numbers() {
	local log="$1" runs

	shift
	runs=$(awk '
		function end_run() {
			if (NR > 1) print area ":" first (last > first ? "-" last : "")
		}
		$7 != "number" { print "stray line: " $0 }
		NR == 1 || $1 + 0 != area || $8 != last + 1 {
			end_run(); area = $1 + 0; first = $8 + 0
		}
		{ last = $8 + 0 }
		END { NR++; if (NR > 1) end_run() }' "$VIEWS/$log/sprintf")
	assert_lines "$runs" "$@"
}

# assert_files DIRECTORY [NAME...]: it holds just these, given in order.
assert_files() {
	local directory="$1" path names=

	shift
	for path in "$directory"/* "$directory"/.[!.]*; do
		[ ! -e "$path" ] || names=${names:+$names }${path##*/}
	done
	assert_eq "$names" "$*" "the files in $directory"
}

# assert_refused FILE VALUE [ERROR]
assert_refused() {
	if { echo "$2" >"$1"; } 2>"$ERR"; then fail "$1 took '$2'"; fi
	get "$ERR"
	assert_contains "$value" "${3:-Invalid argument}"
}

# assert_unreadable ERROR: reading standard input fails so.
assert_unreadable() {
	run cat
	assert_status 1
	assert_contains "$err" "$1"
}

# assert_pass [LINE...]: the next pass of the records on standard input.
assert_pass() {
	assert_lines "$(print-records)" "$@"
}

# --- Around the tests ---

setup_file() {
	load_module dbf_test
}

restore_defaults() {
	unload_clients
	[ ! -e /proc/dbf_test ] || drive reset
	echo 1 >"$SYSCTL/debug_stoppable"
	echo 1 >"$SYSCTL/debug_active"
}

teardown() {
	restore_defaults
}

# Under emulation each of these makes a fork three times as fast: no interrupt
# has to reach another CPU, and no allocation is tracked that nobody asks about.
use_cpus 1
if [ -z "${WATCH_LEAKS:-}" ] && [ -e "$DEBUGFS/kmemleak" ]; then
	echo off >"$DEBUGFS/kmemleak"
fi
[ ! -e "$EXTRAS/.status" ] || learn_layout
