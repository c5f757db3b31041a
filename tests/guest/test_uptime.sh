#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Very many call sites, and very many loads of one driver.
# guest: --modules tests/guest/sites
# kernels: stock
# slow: it builds a driver of 10,000 call sites
. "$(dirname "$0")/helpers.sh"
. "$(dirname "$0")/sizes.sh"

teardown() {
	unload dbf_test_large dbf_test_huge
	restore_defaults
}

# assert_all_named COUNT: the log "sites" has so many callers, each by its name.
assert_all_named() {
	assert_fields "$EXTRAS/sites/stats" "written=$1" unknown_callers=0
	assert_eq "$(print-records -o <"$EXTRAS/sites/records" |
		awk '$5 ~ /^sites_/ && !seen[$5]++ { n++ } END { print n }')" "$1" callers
	assert_fields "$EXTRAS/.status" shortages=0
}

first_address() {
	print-records -o <"$EXTRAS/sites/records" | awk 'NR == 1 { print $4 }'
}

test_reloads_at_new_addresses_cost_no_more_than_one_load() {
	load_module dbf_test_large
	field "$EXTRAS/.status" dictionary_bytes
	bytes=$value address=$(first_address) moves=0
	for number in $(seq -w 1001 $((1000 + CYCLES))); do
		rmmod dbf_test_large
		sed "s/filler_0000/filler_$number/g" /modules/dbf_filler_0000.ko >filler.ko
		insmod filler.ko
		load_module dbf_test_large
		before=$address address=$(first_address)
		[ "$address" = "$before" ] || moves=$((moves + 1))
	done
	note "$CYCLES reloads, $moves of them at another address"
	assert_ge "$moves" 2 "the number of moves"
	assert_fields "$EXTRAS/.status" "dictionary_bytes=$bytes"
	assert_all_named 500
}

test_ten_thousand_sites_are_all_named_from_their_first_call() {
	load_module dbf_test_huge
	assert_all_named 10000
}

run_tests
