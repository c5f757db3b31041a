#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Writers in every context, against everything that can happen to their log.
# timeout: 1800
. "$(dirname "$0")/helpers.sh"
. "$(dirname "$0")/sizes.sh"

STRESS=/sys/module/dbf_test_stress/parameters
REPORT=/proc/dbf_test_stress
BUF_SIZE=24
QUOTA=100
CPUS=$(nproc --all)
# With $PER_CPU, the last CPU has no threads of the stress module, and comes and goes.
SPARE_CPU=/sys/devices/system/cpu/cpu$((CPUS - 1))/online
if [ -n "${PER_CPU:-}" ] && echo 0 >"$SPARE_CPU"; then CPUS=$((CPUS - 1)); else SPARE_CPU=; fi

# stress_log LOG PAGES AREAS BUF_SIZE [VIEW...]
stress_log() {
	new_log "$@"
	echo "${PER_CPU:-0}" >"$EXTRAS/$1/per_cpu"
}

# start_stress PAGES [PARAMETER...]: with a checker that follows the log.
start_stress() {
	use_all_cpus
	stress_log stress "$1" 3 "$BUF_SIZE" hex_ascii sprintf
	shift
	exec 3<"$EXTRAS/stress/records"
	stress-check "$BUF_SIZE" <&3 >checked &
	checker=$!
	exec 3<&-
	load_module dbf_test_stress share=stress "$@"
}

# Leaves the writers' accounts in "written", dbf's in "stats", and the checker's
# in "checked".
finish_stress() {
	echo 0 >"$STRESS/running"
	cat "$REPORT" >written
	rmmod dbf_test_stress
	cat "$EXTRAS/stress/stats" >stats
	drive unregister stress
	wait "$checker" || fail "the checker found a fault"
}

quota_reached() {
	# This view logs once for each entry that it prints.
	for cpu in $(seq 0 $((CPUS - 1))); do
		taskset -c "$cpu" head -n "$QUOTA" "$VIEWS/stress/reentrant" >/dev/null
	done
	awk -v all=$((QUOTA * CPUS)) '$2 < all { print "waiting for " $0; exit 1 }' "$REPORT"
}

# One run in a log that holds it all, for the tests of each context.
setup_file() {
	load_module dbf_test
	start_stress 64 "quota=$QUOTA"
	exec 4<"$EXTRAS/stress/records"
	wait_until 30 quota_reached
	finish_stress
	cat <&4 >stream
}

# need_context CONTEXT
need_context() {
	grep -q "^$1 " "$FILE_SCRATCH/written" || case $1/$(uname -m) in
	nmi/x86_64 | nmi/i?86) fail "the module could not take NMIs" ;;
	nmi/*) skip "only on x86 can a module send an NMI" ;;
	rcu_idle/*) skip "the kernel takes no cpuidle driver" ;;
	*) fail "the module could not enter the context $1" ;;
	esac
}

assert_context_works() {
	need_context "$1"
	assert_fields "$FILE_SCRATCH/checked" "$1=$((QUOTA * CPUS))" lost=0
}

test_logs_from_a_process() {
	assert_context_works process
}

test_logs_under_a_raw_spinlock() {
	assert_context_works raw_lock
}

test_logs_from_a_softirq() {
	assert_context_works softirq
}

test_logs_from_a_hardirq() {
	assert_context_works hardirq
}

test_logs_from_an_nmi() {
	assert_context_works nmi
}

test_logs_from_the_idle_task() {
	assert_context_works idle
}

test_logs_where_rcu_is_not_watching() {
	assert_context_works rcu_idle
}

test_logs_from_a_view_callback() {
	assert_context_works view
}

# assert_checker_finds FAULT OFFSET: with that byte of the first record changed.
assert_checker_finds() {
	cp "$FILE_SCRATCH/stream" stream
	printf '\376' | dd of=stream bs=1 seek="$2" conv=notrunc
	run stress-check "$BUF_SIZE" <stream
	assert_status 1
	assert_contains "$err" "$1"
}

test_checker_finds_a_changed_byte() {
	stress-check "$BUF_SIZE" <"$FILE_SCRATCH/stream"
	assert_checker_finds unaccounted 8
	assert_checker_finds mislabelled 48
	# Any entry may come first, and this byte is no padding in the shortest.
	assert_checker_finds torn 59
}

# assert_waits_for CONTEXT_NUMBER COMMAND...: COMMAND starts while a writer is
# stalled on another CPU, and must not return before the stall is over.
assert_waits_for() {
	local context="$1"

	shift
	stress_log stress 1 1 16
	stress_log other 1 1 16
	load_module dbf_test_stress share=stress quota=0
	echo "$context" >"$STRESS/stall"
	value=0
	while [ "$value" = 0 ]; do get "$STRESS/stall_phase"; done
	"$@"
	assert_value "$STRESS/stall_phase" 2
}

resize_other() {
	echo "$1" >"$VIEWS/other/pages"
}

RAW_LOCK=1 RCU_IDLE=6

test_resize_waits_for_a_writer() {
	assert_waits_for "$RAW_LOCK" resize_other 2
}

test_unregister_waits_for_a_writer() {
	assert_waits_for "$RAW_LOCK" drive unregister other
}

test_resize_waits_for_a_writer_that_rcu_does_not_see() {
	need_context rcu_idle
	assert_waits_for "$RCU_IDLE" resize_other '2 keep'
}

check_views() {
	until [ -e finished ]; do
		stress-check -v <"$VIEWS/stress/sprintf" || fail "the view was wrong"
		sleep 0.3
	done
}

plug_and_unplug() {
	until [ -e finished ]; do
		for online in 1 0; do
			echo "$online" >"$SPARE_CPU"
			sleep 0.5
		done
		echo >>plugged
	done
}

# Every slot that a writer took has been read, or reported as lost.
assert_accounts_balance() {
	field checked read
	local read="$value" slots=0 context entries taken nested

	field checked lost
	note "slots: $read read, $value lost"
	assert_ge "$read" 1000 "the slots read"
	assert_ge "$value" 1 "the slots lost"
	assert_fields stats "written=$((read + value))"

	while read -r context entries taken nested; do
		field checked "$context"
		note "$context: $entries written, $nested inside another call, $value read"
		assert_le "$value" "$entries" "entries read from $context"
		slots=$((slots + taken))
	done <written
	# The client logs twice a load. A dropped call took one to five slots.
	field disturbed reload
	slots=$((slots + 2 * value))
	field stats dropped
	local dropped="$value"

	note "$dropped calls dropped"
	field stats written
	assert_ge "$value" "$slots" "the slots that dbf counted"
	assert_le "$value" $((slots + 5 * dropped)) "the slots that dbf counted"
}

# Interrupts must also have come in the middle of another call.
all_contexts_have_written() {
	awk '!$2 || /^(hardirq|nmi) / && !$4 { exit 1 }' "$REPORT"
}

test_no_entry_is_torn_repeated_misplaced_or_silently_lost() {
	start_stress 2 churn=1
	check_views >viewed &
	viewer=$!
	[ -z "$SPARE_CPU" ] || { plug_and_unplug & }
	plugger=$!
	(cd "$VIEWS/stress" && stress-disturb "$DURATION" "$ROUNDS") >disturbed
	wait_until 120 all_contexts_have_written
	: >finished
	wait "$viewer"
	if [ -n "$SPARE_CPU" ]; then
		wait "$plugger"
		note "a CPU came and went $(wc -l <plugged) times"
	fi
	get "$STRESS/churned"
	note "$(tr '\n' ' ' <disturbed)unregister $value"
	assert_ge "$value" 1 "the number of unregistered logs and views"
	finish_stress
	assert_accounts_balance
	assert_match "$(cat viewed)" '^[1-9]'
}

run_tests
