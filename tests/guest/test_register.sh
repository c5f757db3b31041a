#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Registering and unregistering logs: names, limits, modes and open files.
. "$(dirname "$0")/helpers.sh"

# assert_rejected CAUSE REGISTRATION...: NULL, and one message that matches CAUSE.
assert_rejected() {
	local cause="$1"

	shift
	mark_kernel_log
	expect NULL register "$@"
	kernel_log
	assert_not_contains "$messages" "$NL"
	assert_match "$messages" "$cause"
}

# assert_modes LOG 'FILE MODE'...
assert_modes() {
	local log="$1"

	shift
	assert_lines "$(cd "$VIEWS/$log" && stat -c '%n %a' -- *)" "$@"
}

test_new_log_has_its_controls_and_nothing_else() {
	new_log a 2 3 20
	assert_files "$VIEWS" a
	assert_files "$VIEWS/a" flush level pages
	assert_files "$EXTRAS/a" active keep_first mark per_cpu records stats
	assert_value "$VIEWS/a/level" 3
	assert_value "$VIEWS/a/pages" 2
	expect 'a 3 2 3 20' info a
}

test_pages_are_not_rounded_to_a_power_of_two() {
	new_log a 5 1 4
	assert_value "$VIEWS/a/pages" 5
}

test_unregister_removes_every_file() {
	new_log a 1 1 4 hex_ascii value
	drive unregister a
	assert_files "$VIEWS"
	assert_files "$EXTRAS" .incidents .kmsg .mark .status
}

test_logs_do_not_share_entries_or_levels() {
	new_log a 1 2 16 sprintf
	new_log b 1 2 16 sprintf
	drive level a 6
	shout a 1
	say b 2
	assert_numbers a 0:1
	assert_numbers b 0:2
	assert_value "$VIEWS/b/level" 3
}

test_log_without_pages_takes_nothing_until_a_resize() {
	new_log a 0 2 16 sprintf
	assert_value "$VIEWS/a/pages" 0
	expect 0 event a 0 sprintf 1
	expect 0 exception a 0 int 1
	echo - >"$VIEWS/a/flush"
	assert_numbers a
	assert_pass end <"$EXTRAS/a/records"
	echo 1 >"$VIEWS/a/pages"
	say a 2
	assert_numbers a 0:2
}

test_bad_sizes_give_null_and_name_the_cause() {
	assert_rejected page a -1 1 4
	assert_rejected area a 1 0 4
	assert_rejected area a 1 -1 4
	assert_rejected area a 1 1025 4
	assert_rejected buf_size a 1 1 0
	assert_rejected buf_size a 1 1 -4
	assert_rejected buf_size a 1 1 4001
	assert_files "$VIEWS"
}

test_missing_name_gives_null_and_names_the_cause() {
	assert_rejected name a= 1 1 4
	assert_rejected name a=NULL 1 1 4
}

test_log_takes_at_most_a_quarter_of_ram() {
	field /proc/meminfo MemTotal:
	quarter=$((${value% kB} / (PAGE_SIZE / 1024) / 4))
	assert_rejected 'RAM|memory' a $((quarter / 2 + 1)) 2 4
	# The product of these wraps to 0 in 32 bits.
	assert_rejected 'RAM|memory' a 4194304 1024 4
	assert_rejected 'RAM|memory' a 2147483647 1024 4
}

test_smallest_and_largest_entries_work() {
	new_log small 1 1 1 hex_ascii
	drive event small 1 text x
	assert_view small/hex_ascii '00 1 - 78 | x'
	new_log large 1 1 4000 hex_ascii
	drive event large 1 length 4000
	view large/hex_ascii
	assert_eq ${#text} $((7 + 4000 * 3 + 2 + 4000)) "the length of the line"
	assert_eq "$(echo "$text" | tail -c 24)" zabcdefghijklmnopqrstuv "the end of the line"
}

test_all_of_1024_areas_are_used() {
	new_log a 1 1024 16 sprintf
	area=0
	while [ "$area" -lt 1023 ]; do
		echo exception a 1 sprintf 0
		area=$((area + 1))
	done >/proc/dbf_test
	shout a 1023
	say a 1024
	view a/sprintf
	assert_contains "$text" "${NL}00 1 - number 1024${NL}01 "
	assert_eq "$(echo "$text" | tail -n 1)" '1023 1 * number 1023'
}

test_name_is_cut_at_63_bytes() {
	name=$(printf '%063d' 0)
	new_log "a=${name}123" 1 1 4
	new_log "b=${name}456" 1 1 4
	assert_files "$VIEWS" "$name" "${name%00}~2"
	expect "$name 3 1 1 4" info a
}

test_duplicate_name_gets_a_number() {
	new_log a=twin 1 1 16 sprintf
	new_log b=twin 1 1 16 sprintf
	new_log c=twin 1 1 16 sprintf
	say b 2
	assert_files "$VIEWS" twin twin~2 twin~3
	assert_numbers twin
	assert_numbers twin~2 0:2
	drive unregister a
	assert_files "$VIEWS" twin~2 twin~3
}

test_slash_in_a_name_becomes_an_exclamation_mark() {
	new_log a=../bus/0.1 1 1 16 sprintf
	say a 1
	assert_numbers '..!bus!0.1' 0:1
}

test_names_that_debugfs_or_dbf_use_still_get_files() {
	for name in . .. .status .mark 'two\nlines' 'a\x20blank'; do
		new_log "a=$name" 1 1 16 sprintf
		say a 1
		drive info a
		name=${reply% 3 1 1 16}
		assert_numbers "$name" 0:1
		assert_fields "$EXTRAS/$name/stats" "name=$name"
		drive unregister a
	done
	assert_files "$EXTRAS" .incidents .kmsg .mark .status
}

test_files_are_private_by_default() {
	new_log a 1 1 4 all hex_ascii input none
	assert_modes a 'all 600' 'flush 200' 'hex_ascii 400' 'input 200' \
		'level 600' 'none 0' 'pages 600'
}

test_mode_of_a_file_follows_its_callbacks() {
	expect ok register_mode a 1 1 4 0777 0 0
	for name in all format header input prolog; do expect 0 view a "$name"; done
	assert_modes a 'all 666' 'flush 222' 'format 444' 'header 444' \
		'input 222' 'level 666' 'pages 666' 'prolog 444'
}

test_owner_other_than_root_is_ignored_with_a_warning() {
	mark_kernel_log
	expect ok register_mode a 1 1 4 0640 1000 1000
	kernel_log
	assert_match "$messages" 'root|owner'
	assert_eq "$(stat -c '%u %g %a' "$VIEWS/a/level")" '0 0 640'
}

test_open_files_give_eio_after_unregister() {
	new_log a 1 1 16 sprintf all
	say a 1 2
	exec 3<"$VIEWS/a/sprintf" 4<"$VIEWS/a/level" 5>"$VIEWS/a/pages" \
		6>"$VIEWS/a/all" 7<"$VIEWS/a/sprintf"
	read -r _ <&7
	drive unregister a
	for fd in 3 4 7; do assert_unreadable 'Input/output error' <&"$fd"; done
	for fd in 5 6; do
		if { echo 1 >&"$fd"; } 2>"$ERR"; then fail "descriptor $fd took a write"; fi
		assert_contains "$(cat "$ERR")" 'Input/output error'
	done
}

test_name_is_free_while_old_files_are_open() {
	new_log a 1 1 16 sprintf
	say a 1
	exec 3<"$VIEWS/a/sprintf" 4<"$EXTRAS/a/records"
	cd "$VIEWS/a"
	drive unregister a
	new_log a 1 1 16 sprintf
	say a 2
	assert_files "$VIEWS" a
	assert_numbers a 0:2
	assert_unreadable 'Input/output error' <&3
}

test_unregister_does_not_deadlock_against_writes_to_controls() {
	use_all_cpus
	for control in level pages flush; do
		until [ -e finished ]; do
			! echo 1 >"$VIEWS/a/$control" || : >"reached_$control"
		done 2>/dev/null &
	done
	rounds=0
	until [ "$rounds" -ge 30 ] && [ -e reached_level ] &&
		[ -e reached_pages ] && [ -e reached_flush ]; do
		new_log a 1 2 4
		drive unregister a
		rounds=$((rounds + 1))
	done
	: >finished
	wait
	assert_files "$VIEWS"
}

run_tests
