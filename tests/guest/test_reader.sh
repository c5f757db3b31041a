#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The dbf command on a running kernel.
. "$(dirname "$0")/helpers.sh"

setup_file() {
	need_command dbf
	reload_dbf linger=2
}

teardown() {
	[ -z "${follower:-}" ] || kill -9 "$follower"
	restore_defaults
}

# short FILE: "LOG TEXT" or "LOG lost N" for each line of JSON, in $text.
short() {
	text=$(sed -E 's/^\{"log":"([^"]*)".*"(text":"(.*)"|(lost)":(.*))\}$/\1 \3\4\5/
		s/ lost/ lost /' "$1")
}

# assert_shown LOG [LINE...]
assert_shown() {
	dbf show --format json "$1" >shown
	shift
	short shown
	assert_lines "$text" "$@"
}

follow() {
	dbf show --follow --format json "$@" >followed 2>follow.err &
	follower=$!
}

await() {
	wait_until 120 grep -q "\"number $1\"" followed
}

# So that the follower is sure to fall behind.
pause() {
	kill -STOP "$follower"
	wait_until 120 grep -q '^State:.T' "/proc/$follower/status"
}

stop_following() {
	kill "$follower"
	wait "$follower" || fail "the follower ended with $?" "$(cat follow.err)"
	follower=
}

clock_is_known() {
	field "$EXTRAS/.status" alive_time
	[ "${value%?????????}" -le "$(date +%s)" ]
}

test_show_merges_logs_with_callers_and_gaps() {
	size=$((PAGE_SIZE > 4096 ? 4000 : 1000))
	slots=$((PAGE_SIZE / size))
	new_log one 1 2 32 sprintf hex_ascii
	new_log two 1 1 "$size" sprintf
	say two 1 2
	shout one 3
	set -- 'two lost 1' 'two number 2' 'one number 3'
	for number in $(seq 4 $((slots + 2))); do
		say two "$number"
		set -- "$@" "two number $number"
	done
	say one 99
	assert_shown '[ot][nw][eo]' "$@" 'one number 99'
	assert_match "$(cat shown)" '"symbol":"log_[a-z]+\+0x[0-9a-f]+ \[dbf_test\]"'
	assert_match "$(dbf list two)" "^two +3 +1 +1 +[0-9]+ +$slots +1 .* sprintf\$"
}

test_saved_and_extracted_logs_equal_the_views() {
	new_log kept 1 2 8 sprintf hex_ascii value
	expect 1 exception kept 1 length 20
	expect 1 event kept 2 string 'a\nb'
	dbf save file
	dbf extract file tree
	for view in sprintf hex_ascii value level pages; do
		cmp "tree/kept/$view" "$VIEWS/kept/$view"
	done
}

test_boot_clock_agrees_with_dmesg() {
	new_log clock 1 1 32 sprintf
	echo 'dbf test: before' >/dev/kmsg
	say clock 1
	echo 'dbf test: after' >/dev/kmsg
	{ dmesg | grep 'dbf test: ' && dbf show --clock boot clock; } | tr -d '[]' |
		awk '{ t[NR] = $1 } END { exit t[3] < t[1] - 0.1 || t[3] > t[2] + 0.1 }' ||
		fail "$(dmesg | tail -n 2)" "$(dbf show --clock boot clock)"
}

test_clock_step_is_reported_and_keeps_the_order() {
	new_log step 1 4 32 sprintf
	shout step 1
	date -s "@$(($(date +%s) - 3600))"
	# The module learns of it in a worker.
	wait_until 60 clock_is_known
	say step 2
	assert_shown step 'step number 1' 'step number 2' 2>notes
	assert_match "$(cat notes)" 'step: the clock stepped back by 3[56][0-9]{2}\.'
	assert_match "$(dbf show step --tail 1)" 'number 2$'
	assert_eq "$(dbf show step --since 30min | grep -c number)" 2 "entries of the last half hour"
}

test_drivers_view_is_shown_with_gaps_callers_and_contexts() {
	new_log own 1 1 4 value
	slots_a_page 4
	expect $((slots + 2)) burst own int 1 $((slots + 2))
	for option in --no-pager --view=value; do
		dbf show own --verbose $option >shown
		assert_match "$(head -n 1 shown)" ' -- 2 slots lost in area 0 \(overwritten\) --$'
		assert_eq "$(sed -n 's/.* task .* \[dbf_test\]: value=//p' shown)" "$(seq 3 $((slots + 2)))"
	done
}

test_single_log_is_stopped_and_started() {
	new_log s1 1 1 32 sprintf
	new_log s2 1 1 32 sprintf
	dbf stop s1
	expect 0 event s1 1 sprintf 1
	say s2 2
	assert_match "$(dbf list s1)" ' \(stopped\)$'
	assert_contains "$(dbf start 2>&1)" 's1: it stays stopped'
	dbf start 's[12]'
	say s1 3
	assert_shown 's[12]' 's2 number 2' 's1 number 3'
}

test_first_exception_is_kept_and_listed() {
	new_log first 1 2 32 sprintf
	assert_eq "$(dbf keep-first first on)" 'first on'
	for number in 1 2 3; do shout first "$number"; done
	assert_match "$(dbf list first)" ' \(keep-first, area 0 kept\)$'
	assert_numbers first 0:1 1:2-3
}

test_log_is_switched_to_rings_per_cpu() {
	new_log spread 1 1 32 sprintf
	say spread 1
	dbf per-cpu spread on
	use_cpus 2
	say spread 2
	use_cpus 1
	say spread 3
	assert_match "$(dbf list spread)" ' \(per-cpu: [0-9]+ rings per area\)$'
	assert_shown spread 'spread number 1' 'spread number 2' 'spread number 3'
}

test_follower_beside_a_lapping_writer_accounts_for_every_entry() {
	use_all_cpus
	new_log lap 1 1 32 sprintf
	say lap 0
	follow lap
	await 0
	drive writer lap sprintf 1 -1 200
	wait_until 120 grep -q '"lost"' followed
	wait_until 120 awk 'END { exit NR < 1500 }' followed
	drive writer_stop
	last=$((reply + 1))
	say lap "$last"
	await "$last"
	stop_following
	short followed
	# Each number must be the one that the entries and gaps before it add up to.
	assert_eq "$(echo "$text" | awk '
		$2 == "lost" { at += $3; next }
		$3 != at++ { print "out of place: " $0; exit }
		END { print at }')" $((last + 1)) 'entries read or lost'
}

test_follower_survives_resize_flush_and_unregister() {
	new_log f1 1 2 32 sprintf
	say f1 1 2
	follow 'f[0-9]' --tail 1
	await 2
	pause
	say f1 3
	dbf pages f1 2
	say f1 4
	kill -CONT "$follower"
	await 4
	pause
	say f1 5 6
	dbf flush f1
	say f1 7
	drive unregister f1
	new_log f1 1 1 32 sprintf
	say f1 8
	kill -CONT "$follower"
	await 8
	# It comes and goes between two looks, and is found because it lingers.
	pause
	new_log f2 1 1 32
	say f2 9
	drive unregister f2
	kill -CONT "$follower"
	await 9
	stop_following
	short followed
	assert_lines "$text" 'f1 number 2' 'f1 number 3' 'f1 number 4' 'f1 lost 2' \
		'f1 number 7' 'f1 number 8' 'f2 number 9'
	assert_eq "$(cat follow.err)" ''
}

test_level_sets_every_log_that_matches() {
	new_log l1 1 1 32
	new_log l2 1 1 32
	assert_lines "$(dbf level 'l[12]' 6)" 'l1 6' 'l2 6'
	assert_value "$VIEWS/l2/level" 6
	dbf level l1 off
	assert_lines "$(dbf level 'l[12]')" 'l1 off' 'l2 6'
}

test_pages_keeps_the_entries_unless_told_to_discard() {
	new_log p 1 1 32 sprintf
	say p 1
	dbf pages p 3
	assert_value "$VIEWS/p/pages" 3
	assert_numbers p 0:1
	run dbf pages p 2000000000
	assert_status 1
	assert_contains "$err" 'was refused'
	dbf pages p 2 --discard
	assert_numbers p
}

test_flush_empties_one_area_or_all() {
	new_log many 1 12 32 sprintf
	for number in 0 1 2 3 4 5 6 7 8 9 10; do shout many "$number"; done
	dbf flush many 10
	assert_numbers many 0:0 1:1 2:2 3:3 4:4 5:5 6:6 7:7 8:8 9:9
	dbf flush many
	assert_numbers many
}

test_stop_and_start_are_read_back() {
	dbf stop
	assert_value "$SYSCTL/debug_active" 0
	assert_match "$(dbf status)" '^stopped by: +sysctl$'
	assert_eq "$(dbf show | tail -n 1)" '-- logging stopped by sysctl --'
	assert_contains "$(dbf list 2>&1)" 'logging stopped by sysctl'
	dbf start
	assert_value "$SYSCTL/debug_active" 1
	echo 0 >"$SYSCTL/debug_stoppable"
	run dbf stop
	[ ! -e /proc/sys/s390dbf ] || echo 1 >/proc/sys/s390dbf/debug_active
	assert_status 1
	assert_contains "$err" 'debug_stoppable is 0'
}

test_user_is_told_to_run_as_root() {
	run without root dbf list
	assert_status 1
	assert_eq "$err" "dbf: $DEBUGFS: permission denied (run as root)"
}

test_without_cap_syslog_the_views_are_read() {
	new_log plain 1 1 32 sprintf
	say plain 1
	run without syslog dbf show plain
	assert_status 0
	assert_match "$out" ' 0{8,16}: number 1$'
	assert_contains "$err" CAP_SYSLOG
}

test_native_s390dbf_is_read_and_controlled() {
	native=$DEBUGFS/s390dbf/cio_trace
	[ "$VIEWS" != "$DEBUGFS/s390dbf" ] || skip 'this kernel has no s390dbf of its own'
	dbf level cio_trace off
	sort -k2,2 -s "$native/hex_ascii" >sorted
	assert [ -s sorted ]
	dbf show cio_trace --format s390dbf | cmp - sorted
	dbf pages cio_trace 20
	assert_value "$native/pages" 20
	assert_ne "$(cat "$native/hex_ascii")" ''
	dbf flush cio_trace
	assert_eq "$(cat "$native/hex_ascii")" ''
}

test_debugfs_is_found_through_the_mount_table() {
	new_log moved 1 1 32
	mkdir 'other place'
	umount "$DEBUGFS"
	run dbf list
	unmounted=$err
	mount -t debugfs none 'other place'
	run dbf level moved
	umount 'other place'
	mount -t debugfs none "$DEBUGFS"
	assert_contains "$unmounted" 'debugfs is not mounted (as root: mount -t debugfs'
	assert_eq "$out" 'moved 3'
}

run_tests
