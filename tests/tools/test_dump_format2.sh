#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# What memory format 2 adds, in the pages of real guests. In the log "spread", CPU 0
# wrote the numbers 3-24 and 27 to a ring of 18 slots, and CPU 1 all others.

# shellcheck source=../harness/dump/helpers.sh
. "$(dirname "$0")/../harness/dump/helpers.sh"

MACHINES='x86_64 i386 s390x'

setup() {
	use_fixture v2-x86_64
}

# query DUMP LOG FILTER: what jq makes of each record, joined by blanks.
query() {
	"$DBF" show --from "$1" --format json "$2" 2>/dev/null | jq -r "$3" | paste -sd' '
}

# on_each_machine FUNCTION
on_each_machine() {
	for machine in $MACHINES; do
		use_fixture "v2-$machine"
		"$1"
	done
}

check_rings() {
	"$DBF" show --from "$FIXTURE" --format s390dbf spread >shown
	assert_eq "$(numbers shown)" '1-2 8-28'
	assert_eq "$(query "$FIXTURE" spread '.lost // .cpu' | cut -d' ' -f1-4)" '1 1 5 0'
}

test_rings_are_merged_by_time_and_each_counts_its_own_loss() {
	on_each_machine check_rings
}

test_lost_page_of_one_ring_spares_the_other() {
	edit 'drop_ring spread 0 0'
	assert_whole_but dump spread
	assert_eq "$(numbers tree/spread/sprintf)" '1-2 25-26 28'
	assert_contains "$err" 'log spread: 18 slots missing'
}

test_rings_are_rebuilt_without_their_table() {
	for step in 'drop spread/table' 'set spread/table nr_rings 0xffffffff'; do
		edit "$step"
		extract dump 3
		assert_same tree/spread/sprintf "$SAVED/spread/sprintf"
	done
}

check_clock() {
	assert_eq "$(query "$FIXTURE" stepped .text)" 'number 1 number 2'
	# shellcheck disable=SC2046  # two times
	set -- $(query "$FIXTURE" stepped '.time[:19] + "Z" | fromdate')
	assert_ge $(($1 - $2)) 3599 'the step'
	assert_le $(($1 - $2)) 3601 'the step'
}

test_step_of_the_clock_changes_times_and_not_the_order() {
	on_each_machine check_clock
}

check_context() {
	assert_eq "$(query "$FIXTURE" stepped .context)" 'task task'
	assert_eq "$(query "$FIXTURE" halted .context)" hardirq
}

test_entries_have_their_context() {
	on_each_machine check_context
}

check_switches() {
	assert_eq "$("$DBF" list --from "$FIXTURE" --format json 2>/dev/null | jq -r '
		if .stopped then "\(.log) stopped"
		elif .per_cpu then "\(.log) has \(.rings) rings"
		elif .keep_first then "\(.log) keeps \(.kept_area)" else empty end' | paste -sd,)" \
		'first keeps 0,halted stopped,spread has 2 rings'
}

test_logs_have_their_switches_and_kept_area() {
	on_each_machine check_switches
}

check_incident() {
	run "$DBF" status --from "$FIXTURE" --format json
	assert_eq "$(jq -r '"\(.host) \(.taint) \(.stop_reason) \(.stop_time != null)"' "$OUT")" \
		"$(saved_status "$SAVED/.." host) $(saved_status "$SAVED/.." taint) oops true"
	edit incidents
	run "$DBF" status --from dump --format json
	assert_eq "$(jq -r '.stop, .end | [.reason, .cpu, .pid, .context, .task, .symbol, .words] |
		join(",")' "$OUT")" "$(printf '%s\n' 'oops,1,77,hardirq,worker,poll+0x1a [net],bad page' \
		'panic,0,77,hardirq,worker,poll+0x1a [net],the end')"
}

test_status_tells_the_machine_and_the_incident() {
	on_each_machine check_incident
}

check_pids() {
	edit 'pids wrapped'
	assert_whole dump
	assert_eq "$(query dump wrapped 'select(.text == "number 60") | .pid')" 1005
}

test_pid_is_taken_from_the_end_of_its_slot() {
	on_each_machine check_pids
}

check_fields() {
	edit 'fields areas'
	assert_eq "$(query dump areas 'select(.level == 3) | .fields | tojson')" \
		'{"low":65280,"kind":"top"}'
}

test_records_are_decoded_by_their_fields() {
	on_each_machine check_fields
}

test_records_whose_fields_are_lost_show_as_hex() {
	edit 'fields areas' 'set areas/log first_field 0x123'
	run "$DBF" show --from dump areas
	assert_status 3
	assert_contains "$err" 'description of its fields'
	assert_contains "$out" '00 ff 7f 0a'
}

test_log_of_the_kernel_shows_only_if_asked_for() {
	edit 'set kept/log flags 0x20'
	run "$DBF" list --from dump
	assert_not grep "^kept " "$OUT"
	run "$DBF" show --from dump --dmesg --format json stepped
	assert_eq "$(jq -r 'select(.kernel) | .text[7:]' "$OUT" | paste -sd' ')" '1 2 3 4 5'
}

test_shortages_are_told() {
	edit 'set anchor shortages 0x9'
	run "$DBF" status --from dump --format json
	assert_eq "$(jq '.shortages | length' "$OUT")" 2
}

test_without_the_anchor_times_count_from_the_boot_and_keep_their_order() {
	edit 'move 0x200000' 'zero anchor'
	run "$DBF" show --from dump stepped
	assert_status 3
	assert_contains "$err" 'times count from the boot'
	assert_match "$(query dump stepped '"\(.time[:10]) \(.text)"')" \
		'^1970-01-01 number 1 1970-01-01 number 2$'
}

# --- Which instance ---

test_instance_that_ran_last_beats_one_that_was_loaded_later() {
	edit 'move 0x200000' earlier_boot 'other load_time 0x7000000000000000'
	assert_whole dump
	assert_contains "$err" '--instance 00ea51e5'
}

test_instance_without_an_anchor_is_said_to_be_undated() {
	edit 'move 0x200000' 'earlier_boot 0x400000' 'zero anchor' 'ram 0+6'
	truncate -s -1 dump
	run "$DBF" list --from dump
	assert_status 3
	assert_contains "$err" 'may be older or newer'
	run "$DBF" list --from dump --instance "$(sed -n 's/.*--instance \(.*\) reads.*/\1/p' "$ERR")"
	assert_match "$out" '^wrapped '
}

test_another_instance_can_be_chosen() {
	for version in 1 2; do
		use_fixture "v$version-x86_64"
		edit 'move 0x200000' earlier_boot 'release 9.9.9'
		run "$DBF" list --from dump --instance 00ea51e5
		assert_status 0
		assert_match "$out" '^WRAPPED '
	done
	run "$DBF" list --from dump --instance 12345678
	assert_status 1
	assert_contains "$err" 'no instance 12345678'
	assert_contains "$err" '--instance 00ea51e5'
	run "$DBF" list --from dump --instance first
	assert_status 2
	assert_contains "$err" '8 hex digits'
}

test_count_of_a_reserved_region_beats_the_clock() {
	edit 'move 0x200000' 'set anchor loads 8' earlier_boot 'other loads 7' \
		'other alive_time 0x7000000000000000'
	assert_whole dump
	run "$DBF" list --from dump --previous
	assert_status 0
	assert_match "$out" '^WRAPPED '
}

test_previous_boot_is_refused_without_a_reserved_region() {
	edit 'move 0x200000' earlier_boot
	run "$DBF" list --from dump --previous
	assert_status 1
	assert_contains "$err" 'no logs of the previous boot'
}

run_tests
