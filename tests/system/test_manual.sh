#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The guides' examples, taken from their pages and run as they stand.

. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/install/helpers.sh"

# shellcheck disable=SC2094  # an example and its file have one name
setup_file() {
	for name in read-overview read-narrow read-detail read-probe read-save \
		read-files level-under-lockdown; do
		example $name >$name
	done
	example first-session | sed -n '/^# modprobe/d; s/^# //p' >first-session
	example json-feed | sed 's|/run/|/examples/|' >service
	cp "$TOP/tests/system/manual-in-guest.sh" .
	"$GUEST" --modules "$TOP/samples/template" --file "$PWD:/examples" \
		--program "$TOP/tests/system/only-syslog.c" --out "$PWD/out" \
		manual-in-guest.sh
}

# printed NAME: what that step of manual-in-guest.sh printed.
printed() {
	cat "$FILE_SCRATCH/out/$1.out"
}

without_chance() {
	sed 's/^[-0-9T:.]*Z //; s/cpu[0-9]*/cpu/; s/+0x[0-9a-f]*//'
}

test_first_session_prints_what_the_page_shows() {
	assert_eq "$(printed first-session | without_chance)" \
		"$(example first-session | grep -v '^# ' | without_chance)"
}

test_overview_lists_and_shows() {
	assert_match "$(printed read-overview)" '^mydriver-mydevice-data +5 +1 +4 +20 '
	assert_eq "$(printed read-overview | grep -v incident | grep -c 'is too long')" 3
}

test_each_filter_finds_the_error() {
	assert_eq "$(printed read-narrow | grep -v incident | grep -c '21 bytes is too long')" 4
}

test_level_and_pages_are_raised() {
	assert_match "$(printed after-detail)" '^mydriver-mydevice-events +6 +4 +64 '
}

test_saved_file_and_view_hold_the_entries() {
	assert_contains "$(printed read-save)" "21 bytes is too long"
	assert_match "$(printed read-files)" ' 1 \* .*21 bytes is too long$'
}

test_log_of_an_unloaded_driver_lingers_at_the_preset_level() {
	assert_contains "$(printed after-probe)" 'text="probe'
}

test_feed_ships_new_entries_with_only_its_capability() {
	need_command jq
	assert_eq "$(printed service | jq -r '.text // empty' | uniq)" \
		"$(printf '%s\n' 'command of 4 bytes' '21 bytes is too long')"
	assert_eq "$(printed service | head -n 1 | jq -c keys_unsorted)" \
		"$(example json-lines | head -n 1 | jq -c keys_unsorted)"
	assert_eq "$({ printed service && example json-lines; } |
		sh -c "$(example alert-filter)" | jq -r '.text // .lost')" \
		"$(printf '%s\n' '21 bytes is too long' 120)"
}

test_table_of_entries_in_a_page_follows_from_the_format() {
	example entries-in-a-page | awk '/^[0-9]/ { print "_Static_assert((4096 - " \
		"sizeof(struct dbf_page_header)) / (sizeof(struct dbf_slot) + " $1 \
		") == " $2 ", \"\");" }' >table.c
	assert_eq "$(wc -l <table.c)" 5 rows
	cc -fsyntax-only -include "$TOP/include/uapi/dbf_format.h" table.c
}

test_lockdown_allows_and_refuses_what_the_page_says() {
	for mode in integrity confidentiality; do
		run printed "$mode"
		assert_output <<-EOF
			works: dbf list
			works: dbf show
			works: dbf status
			works: dbf save $mode.dbf
			works: dbf extract $mode
			works: cat mydriver/sprintf
			works: dbf stop
			works: dbf start
			works: sh -e level-under-lockdown
			refused: dbf level mydriver-mydevice-events 1
			refused: dbf pages mydriver-mydevice-events 1
			refused: dbf flush mydriver-mydevice-events
			refused: dbf mark --no-ftrace
			refused: cat mydriver/level
			refused: cat mydriver/pages
			refused: insmod mydriver.ko
		EOF
	done
	assert_contains "$(printed follow-locked)" "command of 4 bytes"
	assert_contains "$(printed dmesg)" "unsigned module loading is restricted"
}

test_module_is_signed_by_hand() {
	need_command openssl modinfo
	cp "$("$TOP/scripts/build-modules" -k 6.12 | grep /dbf.ko)" dbf.ko
	example sign-by-hand >sign
	KDIR=$(kernel_file 6.12 headers) sh -e sign
	assert_eq "$(modinfo -F signer ./dbf.ko)" "Module signing"
}

run_tests
