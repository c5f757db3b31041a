#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# dbf timeline: calibration, counters that wrap, and the reports.
. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/tools/timeline.sh"

setup() {
	need_command jq
	lines a '0.000000 sync=0' '1.000000 id=1' '2.000000 id=2' '10.000000 sync=1'
	lines b '5.000000 sync=0' '6.000020 id=1' '7.000040 id=2' '15.000000 sync=1'
}

test_shared_capture_gives_its_truth() {
	cp -r "$CASES"/timeline/* .
	chmod -R u+w .
	mv s390dbf driver
	all_five timeline
	not_warned
	assert_near '.clocks[1:][].drift_ppm' \
		"$(awk '/^clock/ { print $4 + 0 }' truth.txt | jq -s .)" 0.1
	assert_near '.boundaries[] | .n, .median_us, .max_us' \
		"$(grep ^latency truth.txt | grep -o '=[0-9.]*' | tr -d = | jq -s .)" 0.99
	assert_missing "$(seq -f 'ftrace:%g:collection' -s ' ' 150 156) app:277:absent"
	assert_json .undecided null
}

test_five_clocks_give_drift_latency_and_both_kinds_of_loss() {
	generate
	all_five timeline
	not_warned
	assert_json keys_unsorted '["clocks","boundaries","missing"]'
	assert_near '.clocks[].drift_ppm' '[0, -20, 40, -10, 15]' 0.1
	assert_near '.clocks[].offset_s' '[0, 10, 5000, 1700000000, 4000]' 1e-6
	assert_json '[.boundaries[] | [.from, .to, .n]]' \
		'[["analyzer","firmware",300],["firmware","ftrace",295],["ftrace","driver",295],["driver","app",299]]'
	assert_near '.boundaries[].median_us' '[7, 40, 12, 100]' 1
	assert_near '.boundaries[].max_us' '[9, 42, 14, 102]' 1
	assert_missing "$(seq -f 'ftrace:%g:collection' -s ' ' 101 105) app:203:absent"
}

test_drift_that_changes_halfway_is_followed() {
	generate -v bend=50 -v bend_at=30
	all_five timeline
	assert_near '.clocks[4].drift_ppm' '[40]' 0.1
	assert_near '.boundaries[3] | .median_us, .max_us' '[100, 102]' 1
	assert_near '.boundaries[3].uncertainty_us' '[0]' 3

	# With the inner markers gone, one line has to do.
	sed -i '/sync=[123]/d' app.log
	all_five timeline
	assert_near '.boundaries[3].median_us' '[-275]' 10
}

test_error_bar_covers_a_drift_that_changes_between_markers() {
	for second in 3 22 29 37 58; do
		generate -v bend=50 -v bend_at=$second
		all_five timeline --events
		assert_json '[.events[] | select(.source == "app") |
			.error = (.latency_us - 98 - .id % 5 | fabs) |
			[.error > 20, .error > .uncertainty_us + 2]] |
			transpose | map(any)' '[true,false]'
	done
}

test_late_marker_widens_the_uncertainty() {
	lines a '0.000000 sync=0' '1.000000 id=1' '2.000000 sync=1' '4.000000 sync=2'
	lines b '0.000000 sync=0' '1.000100 id=1' '2.000000 sync=1' '4.000000 sync=2'
	timeline a=a b=b
	assert_near '.clocks[1].uncertainty_us' '[1.5]' 0.01
	sed -i 's/2.000000/2.000010/' b
	timeline a=a b=b
	assert_near '.clocks[1].uncertainty_us' '[20.5]' 0.01
}

test_coarse_clock_widens_the_uncertainty() {
	lines coarse '5.000 sync=0' '6.002 id=1' '15.000 sync=1'
	timeline a=a b=coarse
	assert_near '.clocks[1].uncertainty_us' '[1000]' 1
	timeline a=a b=b,resolution=4ms
	assert_near '.clocks[1].uncertainty_us' '[4000]' 1
}

test_median_and_p99_are_exact() {
	awk 'BEGIN { for (i = 0; i <= 201; i++) {
		tag = (i % 201 ? "id=" : "sync=") i
		printf "%.6f %s\n", i, tag >"a"
		printf "%.6f %s\n", i + (i % 201 ? 2010 - 10 * i : 0) / 1e6, tag >"b" } }'
	timeline a=a b=b
	assert_near '.boundaries[0] | .n, .median_us, .p99_us, .max_us' \
		'[200, 1005, 1980, 2000]' 0.001
}

test_known_marker_delay_is_taken_off() {
	for delay in 7us 0.007ms 7000ns 7e-6; do
		timeline a=a b=b,latency=$delay
		assert_near '.boundaries[0].median_us' '[37]' 0.001
	done
	timeline a=a,latency=7us b=b
	assert_near '.boundaries[0].median_us' '[23]' 0.001
}

test_source_without_a_marker_is_refused_by_name() {
	grep -v sync b >bare
	refused 1 'dbf: second: no sync= marker in bare' first=a second=bare
	refused 1 'dbf: first: no sync= marker in bare' first=bare second=a
	sed 's/sync=/sync=1/' b >other
	refused 1 'second: none of its sync= markers is in first' first=a second=other
}

test_single_marker_gets_a_warning_and_a_wide_uncertainty() {
	sed -i /sync=1/d b
	timeline a=a b=b
	warned 'warning: b: a single marker gives no drift'
	assert_json '.clocks[1].drift_ppm' null
	assert_near '.clocks[1].uncertainty_us' '[401.5]' 0.1
	assert_json '[.undecided[].id]' '[1,2]'
}

test_events_outside_the_markers_get_a_warning_and_a_wider_uncertainty() {
	echo '30.000000 id=3' >>a
	echo '35.000100 id=3' >>b
	timeline a=a b=b --events
	warned 'warning: b: 1 event lies outside its markers'
	assert_near '.events[] | select(.source == "b") | .uncertainty_us' \
		'[1.5, 1.5, 27.5]' 0.01
}

test_two_close_markers_do_not_set_the_slope_beyond_them() {
	printf '%s\n' '10.001000 sync=2' '12.000000 id=3' >>a
	printf '%s\n' '15.001002 sync=2' '17.000100 id=3' >>b
	timeline a=a b=b
	assert_near '.boundaries[0].max_us' '[100]' 3
}

test_markers_in_another_order_are_refused() {
	sed -i 's/sync=0/sync=2/' b
	echo '11.000000 sync=2' >>a
	refused 1 'b: line 4: sync=1 is out of order' a=a b=b
}

test_wrong_rate_is_reported() {
	timeline a=a b=b,hz=2
	warned 'b: its clock runs 0.5 times as fast as that of a'
}

test_order_within_the_uncertainty_is_undecided() {
	sed -i 's/6.000020/5.999999/' b
	timeline a=a b=b --events
	not_warned
	assert_json .undecided '[{"id":1,"from":"a","to":"b","latency_us":-1,"uncertainty_us":2}]'
	assert_json '[.events[] | select(.undecided) | [.source, .id]]' '[["b",1],["a",1]]'
}

test_event_that_clearly_comes_too_early_is_reported() {
	timeline b=b a=a
	warned 'a: saw id=1 20.00 us before b did, and 2 in all too early'
}

test_duplicate_id_is_reported_and_the_first_is_used() {
	sed -i '3a 8.000000 id=1' b
	timeline a=a b=b
	warned 'b: line 4: duplicate id=1; the first, at line 2, is used'
	assert_near '.boundaries[0] | .n, .max_us' '[2, 40]' 0.001
}

test_time_running_backwards_is_reported() {
	sed -i '3a 6.500000 id=3' b
	timeline a=a b=b
	warned 'b: line 4: time runs backwards, by 0.50004 s'
}

test_boundary_without_a_common_event_has_no_figures() {
	sed -i 's/id=/id=1/' b
	timeline a=a b=b
	warned 'b: shares no id= event with a'
	assert_json '.boundaries[0] | [.n, .median_us]' '[0,null]'
}

test_ids_that_do_not_count_up_are_neighbours_by_time() {
	lines a '0.0 sync=0' '1.0 id=90' '2.0 id=7' '3.0 id=50' '4.0 id=8' '5.0 id=3' '9.0 sync=1'
	lines b '0.0 sync=0' '1.5 id=90' 'gone=1' '3.5 id=50' '5.5 id=3' '9.0 sync=1'
	timeline a=a b=b,lost=gone
	assert_missing 'b:7:collection b:8:absent'
}

test_more_ids_missing_than_lost_is_reported() {
	lines b '0.0 sync=0' 'gone=1' '10.0 sync=1'
	timeline a=a b=b,lost=gone
	warned 'b: 2 ids are missing where it lost only 1'
}

# A counter of 16 bits at 10 kHz wraps every 6.5536 s. Each event takes 1 ms.
counter=t=t,field=t,hz=1e4,bits=16

# count_like FILE: write the counter's log of FILE's entries.
count_like() {
	awk '{ printf "t=%d %s\n", ($1 * 1e4 + 60000 + 10 * /id/) % 65536, $2 }' "$1" >t
}

test_laps_hidden_in_gaps_are_resolved() {
	lines a '0.0000 sync=0' '1 id=1' '21 id=2' '22 id=3' '30 sync=1' '70 sync=2' '71 id=4' '72 sync=3'
	count_like a
	timeline a=a $counter
	not_warned
	assert_near '.clocks[1].drift_ppm, (.boundaries[0] | .n, .median_us, .max_us)' \
		'[0, 4, 1000, 1000]' 0.01
}

test_reference_that_wraps_is_resolved_by_another_source() {
	lines a '0.0000 sync=0' '1 id=1' '21 id=2' '30 sync=1'
	count_like a
	timeline $counter a=a
	assert_near '.clocks[1].drift_ppm, .boundaries[0].max_us' '[0, -1000]' 0.01
}

test_lap_that_could_lie_in_two_gaps_is_refused() {
	lines a '0.0000 sync=0' '1 id=1' '11 id=2' '12 id=3' '13 sync=1'
	count_like a
	sed -i /id=2/d a
	refused 1 't: line 2 to 4: a gap may hide a wrap of the counter (every 6.5536 s)' a=a $counter
}

test_lap_hidden_beyond_the_last_marker_is_refused() {
	lines a '0.0000 sync=0' '1 sync=1' '11 id=1'
	count_like a
	refused 1 'no marker on its other side' a=a $counter
}

test_counter_that_fits_no_number_of_laps_is_refused() {
	count_like a
	refused 1 'check hz= and bits=' a=a t=t,field=t,hz=1.3e4,bits=16
	refused 1 't: line 1: 60000 does not fit a counter of bits=8' a=a t=t,field=t,hz=1e4,bits=8
}

test_wrong_width_that_happens_to_fit_the_markers_is_reported() {
	count_like a
	timeline a=a t=t,field=t,hz=1e4,bits=17
	warned 't: line 2 and 1 more: the latency is half a lap'
}

test_counter_that_steps_back_is_not_taken_for_a_lap() {
	lines a '0.0000 sync=0' '2 id=1' '1 id=2' '3 sync=1'
	count_like a
	timeline a=a $counter
	warned 't: line 3: time runs backwards, by 1 s'
	assert_near '.boundaries[0].max_us' '[1000]' 0.01
}

test_clocks_that_all_wrap_get_a_warning() {
	count_like a
	timeline $counter u=t,field=t,hz=1e4,bits=16
	warned 't: every clock wraps'
}

test_text_report_lists_events_clocks_boundaries_and_missing_ids() {
	sed -i 's/6.000020/6.000001/' b
	sed -i '3a 3.000000 id=3\n4.000000 id=4' a
	run "$DBF" timeline --events probe=a device=b
	assert_status 0
	assert_output <<EOF
          time s uncertainty us  source cpu  event        latency us
     0.000000000           0.50  probe    -  sync=0                -
     1.000000000           0.50  probe    -  id=1                  -  undecided
     1.000001000           1.50  device   -  id=1               1.00  undecided
     2.000000000           0.50  probe    -  id=2                  -
     2.000040000           1.50  device   -  id=2              40.00
     3.000000000           0.50  probe    -  id=3                  -
     4.000000000           0.50  probe    -  id=4                  -
    10.000000000           0.50  probe    -  sync=1                -

clock  type     events markers    lost           offset s  drift ppm uncertainty us
probe  log           4       2       -          +0.000000  reference           0.50
device log           2       2       -          +5.000000      +0.00           1.50

boundary                n  median us     p99 us     max us uncertainty us undecided
probe -> device         2      20.50      40.00      40.00           2.00         1

undecided: the order lies within the uncertainty
  id 1: probe -> device +1.000 us, give or take 2.000

missing
  ids 3..4 in device: absent (it reported no loss there)
EOF
}

test_perfetto_draws_an_arrow_along_each_path() {
	lines c '0.000000 sync=0' '1.000100 id=1' '10.000000 sync=1'
	run "$DBF" timeline --format perfetto a=a b=b 'c"=c'
	assert_status 0
	assert_json '[.traceEvents[] | select(.ph == "M") | .args.name]' '["a","b","c\""]'
	assert_json '[.traceEvents[] | select(.name == "id=1") | [.ph, .tid, .ts]]' \
		'[["X",1,1000000],["s",1,1000000],["X",2,1000020],["t",2,1000020],["X",3,1000100],["f",3,1000100]]'
	assert_json '[.traceEvents[] | select(.id == "0x2") | .ph]' '["s","f"]'
}

test_perfetto_arrows_follow_time_where_a_latency_is_negative() {
	lines c '0.000000 sync=0' '0.999900 id=1' '10.000000 sync=1'
	run "$DBF" timeline --format perfetto a=a b=b c=c
	assert_json '[.traceEvents[] | select(.id == "0x1") | [.ph, .tid, .ts]]' \
		'[["s",3,999900],["t",1,1000000],["f",2,1000020]]'
}

test_bad_arguments_are_usage_errors() {
	refused 2 'at least two sources' a=a
	refused 2 'b.log: a source is NAME=PATH' a=a b.log
	refused 2 'a source is NAME=PATH' a=a b=
	refused 2 'a: two sources have this name' a=a a=b
	refused 2 'a reads standard input already' a=- b=-
	refused 2 'no format xml' --format xml a=a b=b
	refused 2 'b: no option herz=' a=a b=b,herz=5
	refused 2 'hz=0: give the ticks' a=a b=b,hz=0
	refused 2 'bits=65: give the' a=a b=b,bits=65
	refused 2 'latency=5: give a time with its unit' a=a b=b,latency=5
	refused 2 'cannot share the tag sync' a=a b=b,id=sync
}

test_mark_prints_a_line_that_timeline_reads() {
	for option in '' '--id 0x10' '--sync 7'; do
		# shellcheck disable=SC2086  # an option and its value
		"$DBF" mark --no-dbf --no-ftrace $option >>marks
	done
	assert_match "$(cat marks)" '^mono_ns=[0-9]+ id=16 latency_ns=0$'
	timeline a=marks,field=mono_ns b=marks,field=mono_ns
	not_warned
	assert_json '[.clocks[1].drift_ppm, .boundaries[0].n]' '[0,1]'
}

test_mark_refuses_bad_arguments() {
	for arguments in '--id x' '--id -1' '--id 1 --sync 2' '--log ../x' 5; do
		# shellcheck disable=SC2086  # options and their values
		run "$DBF" mark --no-dbf --no-ftrace $arguments
		assert_status 2
		assert_output </dev/null
	done
}

run_tests
