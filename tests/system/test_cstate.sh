#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Real idle events: through dbf_cstate.ko, ftrace and trace-cmd.
# kernels: 6.12
# slow kernels: 6.1
# slow: it checks a sample, whose analyser has tests in tools/
. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/tools/analysers.sh"

record_script() {
	cat <<-'EOF'
		record() { dbf-cstate record --format json --id "$@" >"$1.json" 2>"$1.err"; }
		naps='i=0; while [ $((i += 1)) -le 80 ]; do usleep 2000; done'
		cpufreq=/synthetic/devices/system/cpu/cpu0/cpufreq
		mkdir -p $cpufreq
		echo schedutil >$cpufreq/scaling_governor

		record unloaded true || true
		insmod /modules/dbf_cstate.ko
		record real sleep 0.3
		record pairs --sysfs /synthetic --pairs 2 --governors powersave,performance sleep 0.1
		dbf-cstate compare --format json --id pairs runs.csv >compare.json 2>/dev/null
		record flushed --sysfs /synthetic sh -c 'sleep 0.1; dbf flush cstate'
		record stepped --sysfs /synthetic sh -c 'date -s @$(($(date +%s) + 60))'
		dbf pages cstate 1
		record overrun --sysfs /synthetic sh -c "$naps"
		dbf pages --discard cstate 8
		until dbf show --format json cstate | grep -q '"lost"'; do sh -c "$naps"; done
		record after --sysfs /synthetic sleep 0.02
		rmmod dbf_cstate
	EOF
}

# The log and ftrace see the same events, the log for a little longer.
trace_script() {
	cat <<-'EOF'
		tracing=/sys/kernel/tracing
		insmod /modules/dbf_cstate.ko
		echo 1 >$tracing/events/power/cpu_idle/enable
		echo governor=powersave >$tracing/trace_marker
		sleep 0.3
		echo 0 >$tracing/tracing_on
		dbf save /sys/kernel/debug log.dbf
		cat $tracing/trace >trace.txt
		trace-cmd extract -o trace.dat >/dev/null 2>&1

		echo 4 >$tracing/buffer_size_kb
		echo 1 >$tracing/events/power/cpu_idle/enable
		echo 1 >$tracing/tracing_on
		for i in $(seq 800); do echo "governor=powersave $i"; done >$tracing/trace_marker
		sleep 0.1
		echo 0 >$tracing/tracing_on
		cat $tracing/trace >lost.txt
		trace-cmd extract -o lost.dat >/dev/null 2>&1
	EOF
}

setup_file() {
	need_cstate
	need_command trace-cmd
	"$GUEST" -k "${KERNEL:-6.12}" --modules "$TOP/samples/cstate" \
		--program "$CSTATE" --program "$(command -v trace-cmd)" \
		--out saved -c "set -e; cd /tmp
			$(record_script)
			$(trace_script)
			guest-save ./*"
}

setup() {
	cd "$FILE_SCRATCH/saved" || exit
}

import() {
	run "$CSTATE" import --format json "$@"
}

need_libtracecmd() {
	import trace.dat
	case $err in *"no libtracecmd"*) skip "built without libtracecmd" ;; esac
}

test_record_sees_real_idle_events() {
	assert_json '[.residencies, .idle_events > 0, .metric >= 0.3]' \
		'[{"C1":100},true,true]' real.json
	assert_contains "$(cat real.err)" "no cpufreq driver"
	assert_json .excluded "no governor" real.json
	note "the guest has no cpufreq driver: governors are tested on a synthetic sysfs"
}

test_recorded_pairs_can_be_compared() {
	assert_json '[(.groups[] | .name, .n), .excluded, .deep_state.n]' \
		'["powersave",2,"performance",2,0,4]' compare.json
}

test_overrun_flush_and_clock_step_flag_the_run() {
	assert_json .excluded "lost events" overrun.json
	assert_contains "$(cat overrun.err)" "dbf pages cstate"
	assert_json .excluded "lost events" flushed.json
	assert_json .excluded "clock step" stepped.json
}

test_loss_before_the_run_does_not_flag_it() {
	assert_json '[.excluded, .idle_events > 0]' '[null,true]' after.json
}

test_record_asks_for_the_module() {
	assert_contains "$(cat unloaded.err)" "dbf_cstate.ko"
}

test_log_misses_no_event_that_ftrace_saw() {
	import trace.txt
	assert_json .idle_events "$(grep -c cpu_idle trace.txt)"
	in_ftrace=$(jq .idle_events "$OUT")
	import --from log.dbf
	assert_status 0
	assert_ge "$(jq .idle_events "$OUT")" "$in_ftrace"
}

test_dat_file_and_its_texts_give_one_row() {
	need_libtracecmd
	trace-cmd report trace.dat >"$SCRATCH/report.txt"
	figures='[.governor, .excluded, .residencies, .idle_events, .transitions]'
	import trace.txt
	assert_json '[.governor, .excluded]' '["powersave",null]'
	expected=$(jq -c "$figures" "$OUT") seconds=$(jq .metric "$OUT")
	for trace in trace.dat "$SCRATCH/report.txt"; do
		import "$trace"
		assert_json "$figures" "$expected"
		assert_near .metric "$seconds" 0.00001
	done
}

test_overrun_of_ftraces_buffer_flags_the_run() {
	need_libtracecmd
	for trace in lost.txt lost.dat; do
		import $trace
		assert_json .excluded "lost events"
	done
}

test_cut_off_dat_file_is_reported() {
	need_libtracecmd
	trace-cmd convert -i trace.dat -o "$SCRATCH/old.dat" --file-version 6 \
		--compression none
	for trace in trace.dat "$SCRATCH/old.dat"; do
		head -c -2000 "$trace" >"$SCRATCH/cut.dat"
		import "$SCRATCH/cut.dat"
		assert_status 3
		assert_contains "$err" "cut off"
	done
}

run_tests
