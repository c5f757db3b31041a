#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What stopped logging, the kernel's messages, contexts and steps of the clock.
. "$(dirname "$0")/reader.sh"

STOP='logging stopped by oops in irq+0x41b [drv], cpu1, hardirq'

setup() {
	synthesise <"$TOP/tests/tools/incident.py"
}

# shows EXPECTED ARGUMENT...: of the running system, the records in short.
shows() {
	expected=$1
	shift
	json debugfs "$@"
	assert_status 0
	assert_jq '.fields.kind // .text // "lost"' "$expected"
}

test_one_command_tells_the_story_live_and_from_a_saved_file() {
	"$DBF" save file
	for source in debugfs file "$FIXTURES/saved-v2.dbf"; do
		# The mirror of that release knew a line's CPU, and not its level.
		case $source in *v2*) who='   cpu1 hardirq' ;; *) who='1 ' ;; esac
		run "$DBF" show --from "$source" --dmesg --verbose
		assert_status 0
		assert_output <<-END
			2023-11-14T22:13:20.500000Z setup  -- 5 slots lost in area 0 (overwritten) --
			2023-11-14T22:13:20.500000Z setup  3  cpu0 task    probe+0x10 [drv]: probed
			2023-11-14T22:13:21.000000Z io     3  cpu0 task    pid71 probe+0x10 [drv]: kind=submit queue=1 opcode=0x2
			2023-11-14T22:13:22.000000Z io     3  cpu1 hardirq pid0 irq+0x1b [drv]: kind=complete queue=1 opcode=0x2
			2023-11-14T21:13:23.000000Z io     3* cpu0 softirq pid0 expire+0x8 [drv]: kind=timeout queue=3 opcode=0x100
			2023-11-14T21:13:24.000000Z kernel $who printk: BUG: kernel NULL pointer dereference
			-- $STOP --
		END
	done
}

test_saved_version_2_keeps_status_and_logs() {
	for command in status list; do
		"$DBF" $command --format json | jq -c 'del(.source, .kind, .format_version)' >expected
		"$DBF" $command --format json --from "$FIXTURES/saved-v2.dbf" |
			jq -c 'del(.source, .kind, .format_version)' | assert_same - expected
	done
}

test_several_sources_are_merged_each_with_its_own_story() {
	cp "$FIXTURES/saved-v2.dbf" new
	cp "$SAVED" old
	"$DBF" save --from old --from new both
	for sources in --from=both '--from=old --from=new'; do
		# shellcheck disable=SC2086  # one word an argument
		run "$DBF" show --format json $sources 'io*' gone
		assert_jq .log 'io~2|io~2|io~2|io|io|io|gone'
	done
	assert_contains "$err" "dbf: new: $STOP"
	assert_contains "$err" 'dbf: old: logging stopped by oops'
	json old --from new --follow
	assert_error 2 '--follow takes one source'
}

test_status_names_host_taint_clock_and_the_oops() {
	run "$DBF" status
	for line in 'host: +box' 'taint: +12416 \(DOE\)' 'clock: +counter .*' \
		'  in: +irq\+0x41b \[drv\]' '  cpu: +1' '  context: +hardirq' \
		'  task: +swapper/1 \(pid 0\)' '  reason: +Oops: 0002'; do
		assert_match "$out" "^$line\$"
	done
	run "$DBF" status --format json
	assert_jq '[.host, .taint, .clock, .shortages[], .stop.ip, .stop.context, .end] | @csv' \
		'"box",12416,"counter","linger","ffffffffc000141b","hardirq",'
}

test_formats_for_programs_get_the_stop_on_standard_error() {
	for format in json csv s390dbf perfetto; do
		run "$DBF" show --format $format
		assert_eq "$(tail -n 1 "$ERR")" "dbf: $STOP"
		assert_not_contains "$out" 'logging stopped'
	done
}

test_panic_is_told_with_its_words() {
	echo 'status(active=0, stop_reason=4, stop_monotonic=1, stop_cpu=0,
		stop_context=0, stop_words="out of patience")' | synthesise
	assert_eq "$("$DBF" show | tail -n 1)" \
		'-- logging stopped by panic, cpu0, task: out of patience --'
}

test_oops_and_a_later_panic_are_both_told() {
	dumps=$TOP/tests/harness/dump
	python3 -BS "$dumps/dumpedit.py" "$dumps/fixtures/v2-x86_64/vmcore.gz" dump incidents
	"$DBF" save dump file
	for source in dump file; do
		for command in show list; do
			assert_match "$("$DBF" $command --from $source 2>&1 | tail -n 1)" \
				'logging stopped by oops in .*, cpu1, hardirq; later came the panic in .*: the end'
		done
	done
}

test_list_and_show_say_what_is_stopped_and_what_ran_out() {
	for command in list show; do
		run "$DBF" $command
		assert_contains "$out$err" "$STOP"
		assert_contains "$err" 'ran out of room for closed logs'
		assert_match "$out$err" 'setup.*stopped'
	done
	echo 'status()' | synthesise
	for command in list show; do
		run "$DBF" $command io
		assert_no_match "$out$err" 'stopped by|was stopped|ran out'
	done
}

test_list_shows_kept_areas_rings_and_what_survives() {
	run "$DBF" list
	assert_match "$out" '^io .* fields \(keep-first, area 0 kept, survives a reset\)$'
	assert_match "$out" '^setup .* sprintf \(stopped, per-cpu: 2 rings per area\)$'
	run "$DBF" list --format json
	assert_jq '[.rings, .kept_area, .stopped, .keep_first, .per_cpu, .pid, .persistent] | @csv' \
		'1,0,false,true,false,true,true|2,,true,false,true,false,false'
}

test_kernel_messages_stay_out_unless_asked_for() {
	shows 'lost|probed|submit|complete|timeout'
	assert_not_contains "$("$DBF" list)" kernel
	"$DBF" extract tree
	assert_eq "$(echo tree/*)" 'tree/io tree/setup'
	json debugfs kernel
	assert_error 1 "no such log 'kernel'"
}

test_kernel_messages_pass_all_filters_but_time_and_grep() {
	bug='BUG: kernel NULL pointer dereference'
	shows "timeout|$bug" io -k --exceptions --context softirq --where queue=3
	shows "$bug" io -k --level 0 --view hex
	shows submit io -k --grep submit
	shows "timeout|$bug" io -k --since 1s
	assert_jq .kernel 'null|true'
	assert_match "$("$DBF" show -k --format csv)" "^kernel,,2023.*Z,1,,,,,$bug,\$"
	assert_match "$("$DBF" show -k --format s390dbf)" " 1 - [0-9]+ <printk>  $bug\$"
}

test_message_is_continued_only_on_its_own_cpu() {
	# A log of printk's pieces, as dumps hold one. A hidden log's id is its file.
	synthesise <<-'END'
		log("kernel", flags=0x20, id="records")
		say("a", end="", at=9); say("b", end="", at=9.1); say("c", at=9.2, cpu=1)
	END
	shows 'ab|c' io -k --tail 2
}

test_source_without_kernel_messages_says_so() {
	json "$SAVED" --dmesg
	assert_error 1 "holds none of the kernel's messages"
	rm debugfs/dbf/.kmsg
	run "$DBF" show --dmesg
	assert_error 1 CAP_SYSLOG
}

test_context_pid_and_caller_filter() {
	shows 'complete' io --context hardirq
	shows 'complete|timeout' io --context hardirq --context softirq
	shows 'lost|complete|timeout' --pid 0
	shows 'complete' io --caller irq
	shows 'submit|timeout' io --caller 'pro*' --caller 'expire+0x8 [drv]'
	json debugfs setup io
	assert_jq '"\(.context) \(.pid)"' 'null null|task null|task 71|hardirq 0|softirq 0'
}

test_filter_that_a_source_cannot_answer_is_refused() {
	for option in --context=task --pid=1 '--caller=*'; do
		json "$PASTE" "$option"
		assert_error 1 "(leave out ${option%=*})"
	done
}

test_context_is_a_column_on_a_terminal_but_not_in_a_pipe() {
	assert_contains "$("$DBF" show)" ' 3  cpu1 irq+0x1b'
	on_terminal "NO_COLOR=1 '$DBF' show"
	assert_contains "$out" ' 3  cpu1 hardirq pid0 irq+0x1b'
	assert_match "$("$DBF" show --format csv --verbose)" ',data,context,pid$'
	assert_match "$("$DBF" show --format csv --verbose)" '0000,task,71$'
}

test_newest_entries_are_the_last_after_the_clock_went_back() {
	rm -r debugfs
	synthesise <<-'END'
		log("net")
		say("old", at=10); say("older exception", exception=True)
		step(wall=-3600); say("new", area=1, at=1000)
	END
	shows new --tail 1
	assert_error 0 'net: the clock stepped back by 3600.000 s, to 2023-11-14T21:30:00'
	shows new --since 5min
	shows 'old|older exception' --since 2023-11-14T22:00
	run "$DBF" show --format perfetto
	assert_jq '[.traceEvents[].ts // empty] | . == sort' true
}

test_boot_clock_is_that_of_printk_across_a_suspend_and_a_step() {
	rm -r debugfs
	synthesise <<-'END'
		log("net"); say("before", at=8.6)
		step(wall=30, printk=2); say("after", at=9); status()
	END
	json debugfs --clock boot
	assert_jq '.uptime * 10' '86|110'
	assert_error 0 'stepped forward by 30.000 s'
}

test_perfetto_times_fit_a_double() {
	run "$DBF" show --from "$SAVED" gone --format perfetto
	assert_jq '.metadata.origin, .traceEvents[1].args.time' \
		'2026-12-25T00:00:00.000000000Z|2026-12-25T10:10:18.998930726Z'
	assert_jq '.traceEvents[1].ts' 36618998930.726
}

test_single_logs_are_stopped_and_switched() {
	"$DBF" stop io 'set*'
	"$DBF" keep-first setup on
	assert_eq "$("$DBF" per-cpu io on)" 'io on'
	assert_eq "$(cd debugfs/dbf && cat ./*/active setup/keep_first io/per_cpu | paste -sd ,)" 0,0,1,1
	run "$DBF" start io
	assert_error 0 'while all logging is stopped'
	assert_eq "$(cat debugfs/dbf/io/active)" 1
	assert_eq "$("$DBF" keep-first --from "$FIXTURES/saved-v2.dbf" '*' | paste -sd ,)" \
		'io on,setup off'
}

test_switch_that_a_log_lacks_is_refused() {
	echo 'log("one", areas=1)' | synthesise
	run "$DBF" keep-first one on
	assert_error 1 'it has one area'
	copy_tree native/s390dbf
	run env DBF_DEBUGFS=native "$DBF" stop net
	assert_error 1 's390dbf has no switch'
}

test_previous_and_instance_are_never_ignored() {
	for command in list show status 'level x' 'save file' 'extract dir'; do
		# shellcheck disable=SC2086  # one word an argument
		run "$DBF" $command --previous
		assert_error 1 'no logs of the last boot'
	done
	json "$SAVED" --previous
	assert_error 2 'leave out --previous'
	json debugfs --instance 00ea51e5
	assert_error 2 'leave out --instance'
}

test_previous_boot_that_never_ended_has_no_word_since() {
	echo 'status()' | synthesise
	"$DBF" save last
	mv last debugfs/dbf/.previous
	"$DBF" save --previous file
	for source in --previous --from=file; do
		assert_match "$("$DBF" status $source)" '^no word since: +2023-11-14T22:30:00'
		assert_eq "$("$DBF" show $source | tail -n 1)" \
			'-- logging never stopped: no word from that boot since 2023-11-14T22:30:00Z --'
	done
	run "$DBF" level --previous io 6
	assert_error 2 'leave out --previous'
}

test_no_word_since_is_not_before_the_last_entry() {
	echo 'status(); resume(".kmsg"); step(wall=3600); say("stuck", at=1007)' | synthesise
	"$DBF" save last
	mv last debugfs/dbf/.previous
	assert_match "$("$DBF" status --previous)" '^no word since: +2023-11-14T23:30:07'
	assert_contains "$("$DBF" show --previous io)" 'since 2023-11-14T23:30:07Z'
}

test_no_word_since_is_not_an_older_entry_of_a_clock_that_was_ahead() {
	echo 'status(); resume("setup"); step(wall=9000); say("ahead", at=5)' | synthesise
	"$DBF" save file
	assert_match "$("$DBF" status --from file 2>&1)" '^no word since: +2023-11-14T22:30:00'
}

test_columns_stay_in_line_beside_a_long_name() {
	echo 'log("mydriver-0000:19:00.1-completions"); say("done", at=2)' | synthesise
	assert_eq "$("$DBF" show | awk '/cpu[01] / { print index($0, "cpu") }' | sort -u)" 66
}

run_tests
