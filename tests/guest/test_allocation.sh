#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Each allocation fails in turn: a clean error, no leak, and the entries intact.
# kernels: test
# slow: it tries some hundreds of faults, under kmemleak
WATCH_LEAKS=1
. "$(dirname "$0")/helpers.sh"
. "$(dirname "$0")/memory.sh"
. "$(dirname "$0")/sizes.sh"

setup_file() {
	load_module dbf_test
	load_module dbf_test_memory
	for kind in failslab fail_page_alloc; do
		echo N >"$DEBUGFS/$kind/ignore-gfp-wait"
		echo 0 >"$DEBUGFS/$kind/verbose"
	done
	echo 0 >"$DEBUGFS/fail_usercopy/verbose"
	echo N >"$DEBUGFS/fail_page_alloc/ignore-gfp-highmem"
	echo 0 >"$DEBUGFS/fail_page_alloc/min-order"
}

setup() {
	new_log old 1 2 16 sprintf
	shout old 1
	say old 2
}

# fail_each CHECK OPERATION...: attempts OPERATION with its first allocation
# failing, then its second, and so on until there is no other. After each, CHECK
# finds "ok" or the error in $result, and sets $refused if the operation failed.
fail_each() {
	local check="$1" nth=0 refusals=0 reached=hit

	shift
	[ -p turn ] || mkfifo turn outcome
	fail-each "$@" <turn >outcome &
	exec 3>turn 4<outcome
	while [ "$reached" = hit ]; do
		nth=$((nth + 1)) refused=0
		echo >&3
		read -r reached result <&4
		echo "allocation $nth: $reached, $result"
		case $result in
		ok) ;;
		'Cannot allocate memory' | 'Bad address') refused=1 ;;
		*) fail "allocation $nth of '$*' gave: $result" ;;
		esac
		"$check"
		refusals=$((refusals + refused))
	done
	exec 3>&- 4<&-
	wait $!
	assert_eq "$refused" 0 "the refusal without any fault"
	assert_ge "$refusals" 1 "the number of refusals"
	note "$((nth - 1)) faults, $refusals refusals: $*"
}

assert_old_entries() {
	drive dump old in_buf 100 forward
	{ read -r _ && read -r first && read -r second; } </proc/dbf_test
	assert_eq "$first $second" 'in_buf=number 1 in_buf=number 2'
}

check_register() {
	[ "$result" = ok ] || return 0
	get /proc/dbf_test
	if [ "$value" = ok ]; then
		say new 1
		drive unregister new
	else
		refused=1
	fi
	assert_files "$VIEWS" old
	assert_files "$EXTRAS" old .incidents .kmsg .mark .status
}

test_register_gives_null_or_a_working_log() {
	census
	fail_each check_register write /proc/dbf_test 'register new 2 2 16'
	assert_dbf_pages "$dbf_pages"
	assert_old_entries
}

check_view() {
	[ "$result" = ok ] || return 0
	get /proc/dbf_test
	refused=$((value != 0))
	expect "$value" unview old value
	assert_files "$VIEWS/old" flush level pages sprintf
}

test_register_view_fails_or_can_be_undone() {
	fail_each check_view write /proc/dbf_test 'view old value'
}

check_resize() {
	assert_value "$VIEWS/old/pages" $((refused ? 1 : 3))
	[ "$refused" = 1 ] || echo '1 keep' >"$VIEWS/old/pages"
}

check_keeping_resize() {
	check_resize
	assert_old_entries
}

test_keeping_resize_loses_nothing() {
	census
	fail_each check_keeping_resize write "$VIEWS/old/pages" '3 keep'
	assert_dbf_pages "$dbf_pages"
}

check_emptying_resize() {
	check_resize
	if [ "$refused" = 0 ]; then
		shout old 1
		say old 2
	fi
	assert_old_entries
}

test_failed_resize_does_not_empty_the_log() {
	census
	fail_each check_emptying_resize write "$VIEWS/old/pages" 3
	assert_dbf_pages "$dbf_pages"
}

test_reading_fails_or_gives_everything() {
	for file in "$VIEWS/old/sprintf" "$VIEWS/old/level" "$EXTRAS/old/records" \
		"$EXTRAS/old/stats"; do
		fail_each true read "$file"
	done
	assert_old_entries
}

check_dump() {
	[ "$result" = ok ] || return 0
	get /proc/dbf_test
	case $value in 32) ;; -12) refused=1 ;; *) fail "debug_dump() gave $value" ;; esac
}

test_dump_fails_or_gives_everything() {
	fail_each check_dump write /proc/dbf_test 'dump old in_buf 100 reverse'
}

check_unregister() {
	[ "$result" = ok ] || return 0
	assert_files "$VIEWS"
	new_log old 1 2 16 sprintf
}

test_unregister_cannot_fail() {
	reload_dbf linger=1
	new_log old 1 2 16 sprintf
	fail_each check_unregister write /proc/dbf_test 'unregister old'
}

test_load_fails_cleanly_or_works() {
	unload dbf_test dbf
	nth=0 refusals=0 value=Y
	while [ "$value" = Y ]; do
		nth=$((nth + LOAD_FAULT_STEP))
		fail_next_init "$nth"
		result=$(attempt load /modules/dbf.ko 'logs=a*:6:2,b:- dump_on_oops=1')
		echo "allocation $nth: $result"
		if [ "$result" = ok ]; then
			rmmod dbf
		else
			assert_eq "$result" 'Cannot allocate memory'
			refusals=$((refusals + 1))
		fi
		for directory in "$VIEWS" "$SYSCTL" "$EXTRAS"; do
			assert_not [ -e "$directory" ]
		done
		get "$MEMORY/failed"
	done
	assert_eq "$result" ok "the load without any fault"
	assert_ge "$refusals" 1 "the number of refusals"
	note "$((nth / LOAD_FAULT_STEP - 1)) faults, $refusals refusals"
	assert_dbf_pages 0
	reload_dbf
}

test_all_of_the_above_leaked_no_object() {
	unload dbf_test dbf
	assert_kmemleak_finds_nothing
	load_dbf
}

run_tests
