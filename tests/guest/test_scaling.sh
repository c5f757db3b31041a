#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Nothing gets slower with many logs or many loads. The guest's clock counts
# instructions, so the speed and load of the host do not matter.
# guest: --icount --memory 1024
# kernels: stock
# timeout: 3600
# slow: it is about long runs, and counts instructions, which slows a guest
. "$(dirname "$0")/helpers.sh"
. "$(dirname "$0")/memory.sh"
. "$(dirname "$0")/sizes.sh"

# assert_no_slower WHAT EARLY LATE: by more than a quarter.
assert_no_slower() {
	note "$1: $2 instructions, then $3"
	assert_ge "$2" 1 "the first cost of $1"
	assert_le "$3" $(($2 * 5 / 4)) "the last cost of $1"
}

test_calls_cost_the_same_among_many_logs() {
	for command in "crowd $LOGS" disperse; do
		drive "$command"
		cat /proc/dbf_test
	done >costs
	assert_eq "$(wc -l <costs)" 3 "the number of costs"
	while read -r call early late; do
		assert_no_slower "$call" "$early" "$late"
	done <costs
}

# assert_loads_stay_cheap MODULE [PARAMETER...]: compares the cheapest of the first
# five runs of its init function with that of the last five.
assert_loads_stay_cheap() {
	local left="$CYCLES"

	while [ $((left -= 1)) -ge 0 ]; do
		load_module "$@"
		get "$MEMORY/init_ns"
		echo "$value"
		rmmod "$1"
	done >costs
	assert_no_slower "loading $1" "$(head -n 5 costs | sort -n | head -n 1)" \
		"$(tail -n 5 costs | sort -n | head -n 1)"
}

test_last_load_costs_no_more_than_the_first() {
	load_module dbf_test_memory
	assert_loads_stay_cheap dbf_test_client
	unload dbf_test dbf
	# shellcheck disable=SC2086  # one word a parameter
	assert_loads_stay_cheap dbf ${DBF_PARAMS:-}
	load_dbf
}

run_tests
