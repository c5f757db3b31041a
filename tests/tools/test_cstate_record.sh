#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# dbf-cstate record, on a synthetic sysfs and debugfs: guests have no cpufreq
# driver, and the governors of the machine that runs the tests are not ours.
. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/tools/analysers.sh"

CPUS=sys/devices/system/cpu
GOVERNOR0=$CPUS/cpu0/cpufreq/scaling_governor
GOVERNOR1=$CPUS/cpu1/cpufreq/scaling_governor
LOG=debug/s390dbf/cstate

setup_file() {
	need_cstate
}

setup() {
	for cpu in 0 1; do
		mkdir -p $CPUS/cpu$cpu/cpufreq
		echo schedutil >$CPUS/cpu$cpu/cpufreq/scaling_governor
		echo "performance powersave schedutil " \
			>$CPUS/cpu$cpu/cpufreq/scaling_available_governors
	done
	mkdir -p $CPUS/cpu2 $LOG
	echo 3 >$LOG/level
	echo 1024 >$LOG/pages
	echo "00 01700000000:000000 3 - 0000 ffffffffc0001000  cpu_idle: state=1 cpu_id=7" \
		>$LOG/sprintf
}

record() {
	run "$CSTATE" record --sysfs sys --from debug --id bench "$@"
}

# column N: that cell of each row, on one line.
column() {
	awk -F', ' -v n="$1" 'NR > 1 { printf "%s%s", sep, $n; sep = "|" }' runs.csv
}

assert_governors() {
	assert_eq "$(cat $GOVERNOR0) $(cat $GOVERNOR1)" "$1"
}

test_row_has_time_governor_wall_seconds_and_id() {
	before=$(date +%s)
	record -- sleep 0.2
	assert_status 0
	assert_match "$out" '^[-0-9]{10}T[:0-9]{8}Z, schedutil, [0-9.]+, 0, \{\}, bench$'
	assert_eq "$(sed 1d runs.csv)" "$out"
	assert_ge "$(date -d "$(column 1)" +%s)" "$before"
	assert jq -en "$(column 3) >= 0.2"
}

test_residencies_are_those_of_the_run_under_the_names_in_sysfs() {
	state=0
	for name in POLL C1E C6; do
		mkdir -p $CPUS/cpu0/cpuidle/state$state
		echo $name >$CPUS/cpu0/cpuidle/state$state/name
		state=$((state + 1))
	done
	# Four CPUs fall asleep together: three in C6. The last is after the run.
	cat >bench <<-'EOF'
		entry() { echo "00 0$1 3 - 0000 ffffffffc0001000  cpu_idle: state=$2 cpu_id=$3"; }
		now=$(date +%s:%6N)
		entry $now 1 0; entry $now 2 1; entry $now 2 2; entry $now 2 3
		entry 9000000000:000000 0 4
	EOF
	record -- sh -c "sh bench >>$LOG/sprintf"
	assert_eq "$(column 5)" "{POLL=0%,C1E=25%,C6=75%}"
}

test_pairs_alternate_and_each_cpu_gets_its_governor_back() {
	echo powersave >$GOVERNOR1
	record --pairs 2 --governors powersave,performance -- \
		sh -c "cat $GOVERNOR0 $GOVERNOR1 | xargs >>seen"
	assert_status 0
	assert_eq "$(column 2)" "powersave|performance|powersave|performance"
	assert_eq "$(column 7)" "|||"
	assert_same seen - <<-EOF
		powersave powersave
		performance performance
		powersave powersave
		performance performance
	EOF
	assert_governors "schedutil powersave"
}

test_failing_command_is_flagged_and_ends_the_series() {
	record --pairs 3 --governors powersave,performance -- sh -c 'exit 7'
	assert_status 1
	assert_contains "$err" "sh exited with status 7"
	assert_eq "$(column 7)" "command failed"
	assert_governors "schedutil schedutil"
}

test_missing_command_adds_no_row_and_restores_the_governor() {
	record --governors powersave,performance -- ./no-such-benchmark
	assert_status 1
	assert_contains "$err" "cannot run ./no-such-benchmark"
	assert_eq "$(column 2)" ""
	assert_governors "schedutil schedutil"
}

test_signal_reaches_the_command_and_the_governor_is_restored() {
	# shellcheck disable=SC2016  # for the benchmark's shell
	record --pairs 3 --governors powersave,performance -- \
		sh -c 'sleep 60 & trap "kill $!; touch told" TERM; kill $PPID; wait'
	assert_status 143
	assert test -e told
	assert_eq "$(column 2)" ""
	assert_governors "schedutil schedutil"
}

test_unknown_governor_is_refused_before_any_run() {
	record --governors powersave,turbo -- touch ran
	assert_status 1
	assert_contains "$err" "no governor turbo (there are: performance powersave schedutil)"
	assert_not test -e ran
	assert_governors "schedutil schedutil"
}

test_governor_change_is_flagged_even_if_undone() {
	record -- sh -c "echo powersave >$GOVERNOR1; echo schedutil >$GOVERNOR1"
	record -- sh -c "echo powersave >$GOVERNOR1"
	assert_eq "$(column 7)" "governor change|governor change"
	assert_contains "$err" "1 added, of which compare will leave out 1"
}

test_cpus_under_different_governors_are_flagged() {
	echo powersave >$GOVERNOR1
	record -- true
	assert_eq "$(column 7)" "mixed governors"
}

test_without_cpufreq_the_run_is_flagged_and_pairs_are_refused() {
	rm -r $CPUS/cpu?/cpufreq
	record -- true
	assert_status 0
	assert_contains "$err" "no cpufreq driver"
	assert_eq "$(column 2) $(column 7)" "none no governor"
	record --pairs 1 --governors powersave,performance -- touch ran
	assert_status 1
	assert_not test -e ran
}

test_log_that_is_missing_or_off_is_refused_before_the_run() {
	echo - >$LOG/level
	record -- touch ran
	assert_status 1
	assert_contains "$err" "dbf level cstate 3"
	mv $LOG debug/s390dbf/other
	record -- touch ran
	assert_status 1
	assert_contains "$err" "load dbf_cstate.ko"
	assert_not test -e ran
}

test_table_that_cannot_be_written_is_refused_before_the_run() {
	record -o missing/runs.csv -- touch ran
	assert_status 1
	assert_contains "$err" "missing/runs.csv: No such file"
	assert_not test -e ran
}

test_json_is_kept_apart_from_the_commands_output() {
	record --format json -- echo noise
	assert_json '[.governor, .id, .excluded]' '["schedutil","bench",null]'
	assert_eq "$err" noise
}

test_bad_arguments_are_usage_errors() {
	for arguments in "" "--pairs 2 true" "--governors a,a true" \
		"--pairs 0 --governors a,b true"; do
		# shellcheck disable=SC2086  # one word an argument
		record $arguments
		assert_status 2
	done
}

run_tests
