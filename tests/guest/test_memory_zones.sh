#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Memory that the kernel cannot use, and readers who must pay for theirs.
# guest: --memory 1024 --append movablecore=75%
# kernels: stock
. "$(dirname "$0")/helpers.sh"

CGROUPS=/tmp/cgroups

setup() {
	mib=$((1024 * 1024 / PAGE_SIZE))
	mark_kernel_log
}

assert_no_oom() {
	assert_no_match "$(dmesg)" 'oom-killer|allocation failure'
}

# full_log LOG MIB: of 1,000-byte slots, of which there are then $slots.
full_log() {
	new_log "$1" $(($2 * mib)) 1 1000 sprintf
	slots_a_page 1000
	slots=$((slots * $2 * mib))
	expect "$slots" burst "$1" sprintf 1 "$slots"
}

# hold_open COUNT FILE: in as many processes, which are then in $holders.
hold_open() {
	for _ in $(seq "$1"); do
		exec 3<"$2"
		sleep 1000 <&3 &
		holders="${holders:-} $!"
		exec 3<&-
	done
}

teardown() {
	for holder in ${holders:-}; do kill "$holder" && wait "$holder"; done
	restore_defaults
}

free_mib() {
	field /proc/meminfo MemFree:
	value=$((${value% kB} / 1024))
}

test_movable_memory_is_not_taken_for_room() {
	grep -q 'zone *Movable' /proc/buddyinfo || skip "the kernel made no movable zone"
	refused=0
	for log in $(seq 12); do new_log "log$log" 0 1 16; done
	for log in $(seq 12); do
		for size in 200 100 50 20 10 5 2 1; do
			if { echo $((size * mib)) >"$VIEWS/log$log/pages"; } 2>/dev/null; then break; fi
			refused=$((refused + 1))
		done
	done
	assert_ge "$refused" 12 "the number of refusals"
	dd if=/dev/zero of=file bs=1M count=2
	assert_no_oom
}

test_many_readers_of_a_large_log_do_not_each_pin_it() {
	full_log a 20
	free_mib
	before=$value
	hold_open 24 "$VIEWS/a/sprintf"
	free_mib
	assert_le $((before - value)) 70 "the MiB that 24 readers take"
	assert_numbers a "0:1-$slots"
	assert_no_oom
}

test_reader_without_a_copy_is_told_what_writers_took_from_it() {
	full_log a 4
	hold_open 2 "$VIEWS/a/sprintf"
	exec 3<"$VIEWS/a/sprintf" 4<"$EXTRAS/a/records"
	dd bs=56 count=1 <&4 >stream 2>/dev/null
	expect 100 burst a sprintf $((slots + 1)) 100

	run cat <&3
	assert_status 1
	assert_contains "$err" 'Stale'
	assert_eq "$(wc -l <"$OUT")" $((slots - 100)) "the number of lines"
	cat <&4 >>stream
	assert_eq "$(print-records <stream | grep -v ^message)" "gap 0 1+99${NL}end"
}

test_reader_pays_for_its_copy() {
	need_config MEMCG
	mkdir "$CGROUPS"
	mount -t cgroup2 none "$CGROUPS"
	echo +memory >"$CGROUPS/cgroup.subtree_control"
	mkdir "$CGROUPS/reader"
	full_log a 4
	full_log b 32
	echo $((16 * 1024 * 1024)) >"$CGROUPS/reader/memory.max"
	echo 0 >"$CGROUPS/reader/cgroup.procs"

	hold_open 1 "$VIEWS/a/sprintf"
	get "$CGROUPS/reader/memory.current"
	assert_ge "$value" $((4 * 1024 * 1024)) "the bytes charged"
	# This one's copy is beyond the cgroup's means, so it is read without.
	assert_numbers b "0:1-$slots"
	assert_no_oom
}

run_tests
