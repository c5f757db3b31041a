#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# dbf timeline on real captures, of samples/sensor and ftrace in a guest.
. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/tools/timeline.sh"

setup_file() {
	need_command jq trace-cmd
	cat >script <<'EOF'
set -eu
tracing=/sys/kernel/tracing
insmod /modules/dbf_sensor.ko
mkdir /tmp/capture
cd /tmp/capture
/capture

# Once more with nobody draining ftrace, and a log that loses events too: an
# area of one page takes the burst. The driver never gets id 590.
rmmod dbf_sensor
insmod /modules/dbf_sensor.ko
echo 1 >/sys/kernel/debug/s390dbf/sensor/pages
: >$tracing/trace
mark() { dbf mark --sync "$1" >>burst.log; }
mark 0
sensor-app 1 589 >>burst.log
mark 1
echo id=590 >$tracing/trace_marker
sensor-app 591 600 >>burst.log
mark 2
cat $tracing/trace >burst.trace
trace-cmd extract -o burst.dat
dbf save burst.dbf
dbf timeline --format json app=burst.log,field=mono_ns \
	driver=/sys/kernel/debug >live.json
guest-save ./*
EOF
	"$GUEST" --modules "$TOP/samples/sensor" --program "$BUILD/sensor-app" \
		--program "$(command -v trace-cmd)" \
		--file "$TOP/samples/sensor/capture:/capture" --out . script
}

setup() {
	cp "$FILE_SCRATCH"/*.* .
}

# missing_from SOURCE CAUSE: the ids in the last run's report, one a line.
missing_from() {
	jq ".missing[] | select(.source == \"$1\" and .cause == \"$2\") | .id" "$OUT"
}

# ids_not_in FILE: those of 1 to 600 that FILE lacks.
ids_not_in() {
	sed -n 's/.* id=\([0-9]*\)$/\1/p' "$1" >present
	seq 600 | grep -vxFf present
}

capture_timeline() {
	timeline ftrace=trace.txt driver=sensor.dbf app=app.log,field=mono_ns
}

test_events_that_ftrace_lost_are_put_down_to_collection() {
	capture_timeline
	ids_not_in trace.txt >lost
	lost=$(wc -l <lost)
	assert_ge "$lost" 100 "events lost"
	missing_from ftrace collection | assert_same - lost
	assert_json '[.boundaries[].n, (.missing | length)]' "[$((600 - lost)),600,$lost]"
}

# ftrace and the application read the same clock here, so the truth is known,
# and calibration can be off by no more than a marker took.
test_calibration_finds_the_true_latency() {
	capture_timeline
	slack=$(sed -n 's/.*latency_ns=\([0-9]*\).*/\1/p' app.log | sort -n | tail -n 1)
	assert_near '.clocks[2].offset_s * 1e9' '[0]' "$((slack + 1000))"

	timeline ftrace=trace.txt app=app.log,field=mono_ns
	truth=$(awk -F '[ =:]+' '
		/result/ { done[$NF] = $2 / 1000 }
		/request/ { print done[$NF] - $(NF - 4) * 1e6 }' app.log trace.txt |
		jq -s 'sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2')
	assert_near '.boundaries[0].median_us' "[$truth]" "$((slack / 1000 + 2))"
}

test_overrun_is_understood_in_trace_and_in_trace_cmd_report() {
	trace-cmd report burst.dat >plain
	trace-cmd report -t -l burst.dat >latency
	ids_not_in burst.trace >lost
	assert_ge "$(wc -l <lost)" 100 "events lost"
	for text in burst.trace plain latency; do
		timeline ftrace=$text app=burst.log,field=mono_ns
		missing_from ftrace collection | assert_same - lost
		assert_eq "$(missing_from app absent)" 590
	done
}

test_overwritten_dbf_entries_differ_from_an_event_that_never_came() {
	timeline ftrace=burst.trace driver=burst.dbf app=burst.log,field=mono_ns
	"$DBF" show --from burst.dbf sensor >shown
	ids_not_in shown | grep -vx 590 >lost
	assert_ge "$(wc -l <lost)" 100 "entries overwritten"
	missing_from driver collection | assert_same - lost
	assert_eq "$(missing_from driver absent)" 590

	run cat live.json
	missing_from driver collection | assert_same - lost
}

run_tests
