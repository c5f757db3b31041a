#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# dbf-cstate import, on synthetic text. Real traces, .dat files among them, are
# in tests/system/test_cstate.sh.
. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/tools/analysers.sh"

AWAKE=4294967295
ROW='2024-02-12T10:15:33Z, performance, 10, 0, {C1=25%,C2=75%}'

setup_file() {
	need_cstate
}

# Seconds, event, CPU and state. CPU 0 spends 3 s in C1 and 3 s in C2. CPU 1
# starts in an unknown state, and then has 6 s of C2, the last 4 s open-ended.
events() {
	cat <<-EOF
		100 cpu_idle 0 1
		101 cpu_idle 0 $AWAKE
		101 cpu_idle 1 $AWAKE
		102 cpu_idle 0 2
		102 cpu_idle 1 2
		103 cpu_idle 0 $AWAKE
		103 cpu_frequency 0 2400000
		104 cpu_idle 0 1
		104 cpu_idle 1 $AWAKE
		106 cpu_idle 0 $AWAKE
		106 cpu_idle 1 2
		108 cpu_idle 0 2
		110 cpu_idle 0 $AWAKE
	EOF
}

ftrace_text() {
	events | awk '{ printf "  <idle>-0  [00%d] d..1.  %d.000000: %s: state=%s cpu_id=%d\n",
		$3, $1, $2, $4, $3 }'
}

bpftrace_text() {
	echo "Attaching 2 probes..."
	events | awk '{ print $1 "000000000 " $2 ": state=" $4 " cpu_id=" $3 }'
}

marker() {
	echo "  sh-99  [000] .....  $1.000000: tracing_mark_write: governor=$2"
}

import() {
	run "$CSTATE" import --time 2024-02-12T10:15:33Z "$@"
}

# assert_row ROW: from the trace on standard input.
assert_row() {
	import --governor performance -
	assert_status 0
	assert_eq "$(grep -v '^#' "$OUT")" "$1"
}

test_ftrace_text_gives_the_row() {
	ftrace_text | assert_row "$ROW"
}

test_trace_cmd_report_gives_the_row() {
	{ echo cpus=2 && ftrace_text | sed 's/ d..1. //; s/: state/:     state/'; } |
		assert_row "$ROW"
}

test_bpftrace_text_gives_the_row() {
	bpftrace_text | assert_row "$ROW"
	bpftrace_text | sed "s/$AWAKE/-1/; s/ cpu_\\([if].*\\):/ tracepoint:power:cpu_\\1/; s/cpu_id=/cpu=/" |
		assert_row "$ROW"
}

test_maps_of_the_bpftrace_script_give_the_row() {
	cat >maps <<-EOF
		Attaching 2 probes...

		@asleep[1, 2]: 106000000000
		@end_ns: 110000000000
		@idle_events: 12
		@idle_ns[1]: 3000000000
		@idle_ns[2]: 5000000000
		@last[0]: 3
		@start_ns: 100000000000
		@transitions[2, 1]: 1
		@transitions[1, 2]: 2
	EOF
	assert_row "$ROW" <maps
	assert_contains "$out" "# 12 idle events"
	assert_contains "$out" "C1 -> C2: 2 (66.7%)"
	sed -i 's/_ns\[2/_ns[99/' maps
	import maps
	assert_status 1
	assert_contains "$err" "line 7: this map does not have the form"
}

test_dbf_source_gives_the_row_with_its_own_time() {
	events | awk '{ printf "00 0%d:000000 3 - 000%d ffffffffc0001000  %s: state=%s cpu_id=%d\n",
		1707732833 + $1, $3, $2, $4, $3 }' >pasted.txt
	run "$CSTATE" import --governor performance --from pasted.txt
	assert_status 0
	assert_contains "$out" "$ROW"
	import pasted.txt
	assert_status 1
	assert_contains "$err" "for a dbf log, use --from"
}

test_transitions_are_ranked() {
	ftrace_text >trace
	import --governor performance --format json trace
	assert_json '[.transitions[] | "\(.from) \(.to) \(.count)"]' \
		'["C1 C2 2","C2 C1 1","C2 C2 1"]'
	assert_json '[.idle_events, .frequency_events, .residencies.C2]' '[12,1,75]'
	import --governor performance trace
	assert_contains "$out" "C1 -> C2: 2 (50.0%)"
}

test_options_name_the_states_metric_and_benchmark() {
	ftrace_text >trace
	import --governor powersave --states POLL,C1E,C6 --metric 5.62 --id gzip trace
	assert_contains "$out" ", powersave, 5.62, 0, {POLL=0%,C1E=25%,C6=75%}, gzip"
}

test_lost_events_flag_the_run() {
	for loss in 'CPU:1 [LOST 7 EVENTS]' 'CPU:0 [3 EVENTS DROPPED]' \
		'# entries-in-buffer/entries-written: 13/99   #P:2'; do
		{ echo "$loss" && ftrace_text; } | assert_row "$ROW, , lost events"
	done
	{ bpftrace_text && echo "Lost 12 events"; } | assert_row "$ROW, , lost events"
}

test_run_without_a_governor_is_flagged() {
	ftrace_text >trace
	import trace
	assert_contains "$out" ", none, 10, 0, {C1=25%,C2=75%}, , no governor"
	assert_contains "$err" "give --governor"
}

test_markers_name_the_governor_and_show_a_change() {
	{ marker 100 performance && ftrace_text; } >trace
	import --format json trace
	assert_json '[.governor, .excluded]' '["performance",null]'
	import --governor powersave trace
	assert_status 1
	assert_contains "$err" "recorded under performance, not powersave"
	marker 110 powersave >>trace
	import --format json trace
	assert_json .excluded "governor change"
}

test_clock_that_counts_ticks_needs_a_metric() {
	ftrace_text | sed 's/\.000000:/000:/' >trace
	import trace
	assert_status 1
	assert_contains "$err" "counts ticks"
	import --governor performance --metric 10 trace
	assert_contains "$out" "$ROW"
}

test_event_that_makes_no_sense_is_named_by_line() {
	for case in '4s/ cpu_id=0//:needs state=N and cpu_id=N' \
		'4s/state=2/state=77/:no such idle state' \
		'4s/cpu_id=0/cpu_id=99999999/:no such CPU' \
		'4s/102/99/:time runs backwards' '4s/.*000//:neither an ftrace event'; do
		ftrace_text | sed "${case%%:*}" >trace
		import trace
		assert_status 1
		assert_match "$err" "trace: line 4: .*${case#*:}"
	done
}

test_file_without_idle_events_is_refused() {
	echo "Dear diary" >trace
	import -o runs.csv trace
	assert_status 1
	assert_contains "$err" "no cpu_idle events"
	assert_not test -e runs.csv
}

test_appended_rows_are_flagged_by_the_runs_so_far_and_can_be_compared() {
	ftrace_text >trace
	for metric in 5.1 5.2 5.3 5.4 9; do
		import --governor powersave --metric $metric -o runs.csv trace
	done
	assert_contains "$(tail -n 1 runs.csv)" ", powersave, 9, 1, {"
	import --governor performance trace
	cat "$OUT" >>runs.csv
	import -o runs.csv trace
	run "$CSTATE" compare --format json runs.csv
	assert_json '[.groups[].n, .excluded, .flag_mismatches]' '[5,1,1,0]'
}

test_append_ends_an_open_line_first() {
	ftrace_text >trace
	printf %s "$ROW" >runs.csv
	import --governor performance -o runs.csv trace
	printf '%s\n' "$ROW" "$ROW" | assert_same runs.csv -
}

test_table_in_another_dialect_is_not_appended_to() {
	ftrace_text >trace
	echo "$ROW" | sed 's/, /;/g' >semicolons.csv
	printf 'metric,governor\n5,powersave\n' >reordered.csv
	echo "$ROW" | iconv -t UTF-16 >wide.csv
	echo "Dear diary" >notes.txt
	for table in semicolons.csv reordered.csv wide.csv notes.txt; do
		cp $table before
		import -o $table trace
		assert_status 1
		assert_contains "$err" "rows cannot be added"
		assert cmp $table before
	done
}

test_id_that_would_break_the_row_is_refused() {
	for id in 'a,b' '=SUM(A1)' ''; do
		import --id "$id" trace
		assert_status 2
	done
}

test_marker_is_found_with_the_options_that_add_to_its_name() {
	for more in '+0x8c/0x190' ' <ffffffff8118a2dc>' '+0x8c/0x190 <ffffffff8118a2dc>'; do
		{
			marker 1 powersave | sed "s,tracing_mark_write,&$more,"
			echo '  <idle>-0 [000] d..1.  2.000000: cpu_idle: state=1 cpu_id=0'
		} >trace
		import --format json trace
		assert_json .governor powersave
	done
}

test_second_source_is_refused() {
	import --from a --from b
	assert_status 2
	assert_contains "$err" 'give --from once'
}

run_tests
