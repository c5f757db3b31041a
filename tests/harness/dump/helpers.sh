# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2034  # the test files use the variables
#
# What the tests of dumps share.

# shellcheck source=tests/harness/lib.sh
. "${TOP:-$(dirname "$0")/../..}/tests/harness/lib.sh"

FIXTURES=$TOP/tests/harness/dump/fixtures
export PYTHONDONTWRITEBYTECODE=1

# crash_guest [OPTION...]: run scenario.sh, which leaves its files in saved/.
crash_guest() {
	"$GUEST" --modules "$TOP/tests/guest/modules" --modules "$TOP/tests/harness/dump/formats" \
		--allow oops --out saved "$@" "$TOP/tests/harness/dump/scenario.sh"
}

# dumpedit IN OUT [STEP...]
dumpedit() {
	python3 -S "$TOP/tests/harness/dump/dumpedit.py" "$@"
}

# use_fixture NAME: the dump for edit, in $FIXTURE, and its views, in $SAVED.
use_fixture() {
	FIXTURE=$FIXTURES/$1/vmcore.gz SAVED=$FIXTURES/$1/views
}

# edit STEP...: make the file "dump" from the fixture.
edit() {
	dumpedit "$FIXTURE" dump "$@"
}

# overwrite FILE OFFSET COUNT [OCTAL_BYTE]
overwrite() {
	head -c "$3" /dev/zero | tr '\0' "\\${4:-0}" |
		dd of="$1" bs=4096 seek="$2" oflag=seek_bytes conv=notrunc status=none
}

# With $OTHER_LOGS, the dump may hold any number of logs that were not saved.
drop_unsaved_logs() {
	rm -rf tree/odd-*
	[ -z "${OTHER_LOGS:-}" ] || for log in tree/*; do
		[ -d "$SAVED/${log#tree/}" ] || rm -r "$log"
	done
}

# extract DUMP STATUS: into "tree", leaving out the logs that were not saved.
extract() {
	rm -rf tree
	run "$DBF" extract "$1" tree
	assert_status "$2"
	drop_unsaved_logs
}

# assert_whole DUMP [STATUS]: it gives exactly the views in $SAVED.
assert_whole() {
	extract "$1" "${2:-0}"
	assert_same tree "$SAVED"
}

assert_whole_from_pipe() {
	rm -rf tree
	# shellcheck disable=SC2002  # a redirected file could be sought in
	cat "$1" | "$DBF" extract - tree 2>"$ERR"
	drop_unsaved_logs
	assert_same tree "$SAVED"
}

# assert_whole_but DUMP LOG: it is damaged, but all other logs are as saved.
assert_whole_but() {
	extract "$1" 3
	diff -r -x "$2" -x 'unnamed-*' "$SAVED" tree || fail "another log than $2 has suffered"
}

# assert_survivors: every line in "tree" was saved, in that order.
assert_survivors() {
	if diff -rN "$SAVED" tree | grep '^>'; then fail "these lines were never logged"; fi
}

# numbers FILE: the messages "number N" of a sprintf view, as in "1-3 7".
numbers() {
	awk '$NF != last + 1 || NR == 1 { printf "%s%s%d", end, (NR > 1 ? " " : ""), $NF; end = "" }
		$NF == last + 1 && NR > 1 { end = "-" $NF }
		{ last = $NF }
		END { print end }' "$1"
}

# messages FILE: a sprintf view without its headers.
messages() {
	sed -E 's/^[0-9]+ [0-9]+:[0-9]+ [0-6] [-*] [0-9]+ [0-9a-f]+  //' "$1"
}

# assert_renderers_agree DUMP DIRECTORY: with snprintf(), as scenario.sh saved it.
assert_renderers_agree() {
	messages "$2/views/formats/sprintf" | assert_same - "$2/snprintf"
	"$DBF" show --from "$1" --format s390dbf formats >shown
	messages shown | assert_same - "$2/snprintf"

	# A message that the kernel had rendered at the call would prove nothing.
	# In formats 1 and 2, 32-bit kernels did that for the one case with "%tx".
	dumpedit "$1" bare 'drop texts'
	run "$DBF" show --from bare --format s390dbf formats
	assert_ge "$(grep -c 'lost format' "$OUT")" $(($(wc -l <"$2/snprintf") - 1)) \
		"the number of messages that libdbf rendered"
}

# saved_status DIRECTORY KEY
saved_status() {
	sed -n "s/^$2 //p" "$1/status"
}

# assert_status_as_saved DUMP DIRECTORY
assert_status_as_saved() {
	run "$DBF" status --from "$1"
	assert_status 0
	assert_contains "$out" "$(saved_status "$2" release)"
	assert_match "$out" "^arch.* $(saved_status "$2" arch)\$"
	assert_match "$out" "^format.* $(saved_status "$2" version)\$"
	assert_contains "$out" oops
	stop_time=$(saved_status "$2" stop_time)
	assert_contains "$out" "$(date -u -d "@$((stop_time / 1000000000))" +%T)"
}

# Only a dump tells why an entry was not finished, and it has no text of a driver's view.
comparable() {
	jq -c 'select(.log // "" | test("^(odd-|dying)") | not)'
}

# assert_entries_as_saved DUMP DIRECTORY: as "dbf show" printed them in the guest.
assert_entries_as_saved() {
	comparable <"$2/entries" >expected
	assert_ge "$(wc -l <expected)" 100 'the number of saved entries'
	"$DBF" show --from "$1" --format json 2>/dev/null | comparable | assert_same - expected
}

# bytes_read COMMAND...: a shell's count includes that of its finished children.
bytes_read() {
	sh -c '"$@" >"$0" && sed -n "s/^rchar: //p" /proc/$$/io' "$OUT" "$@"
}
