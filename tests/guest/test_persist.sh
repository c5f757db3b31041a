#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Logs in a reserved region, as far as one boot can show.
# guest: --append 'reserve_mem=4M:2M:dbf reserve_mem=512K:64K:tiny'

# shellcheck source=helpers.sh
. "$(dirname "$0")/helpers.sh"

# reload_with REGION: what dbf says about it is left in $messages.
reload_with() {
	mark_kernel_log
	reload_dbf "persist=$1"
	kernel_log
	messages=$(echo "$messages" | grep persist= || :)
}

need_reserve_mem() {
	grep -q ' reserve_mem_find_by_name$' /proc/kallsyms || skip 'the kernel lacks reserve_mem='
}

use_region() {
	need_reserve_mem
	reload_with dbf
	assert_match "$messages" '^persist=dbf: 4096 KiB at 0x[0-9a-f]+, without logs of the last boot$'
}

# assert_persistent LOG 0|1
assert_persistent() {
	field "$EXTRAS/$1/stats" flags
	assert_eq $((value >> 6 & 1)) "$2" "whether $1 survives a reset"
}

# assert_region_refused REGION REASON
assert_region_refused() {
	reload_with "$1"
	assert_match "$messages" "^persist=$1: .*$2.*; logs will not survive a reset\$"
	assert_not_contains "$messages" "$NL"
	new_log log 1 1 16 sprintf
	say log 1 2
	assert_numbers log 0:1-2
	assert_persistent log 0
	assert_fields "$EXTRAS/.status" region_bytes=0 shortages=0
	run dbf show --previous
	assert_status 1
	assert_match "$err" "persist= was refused: .*$2"
}

test_without_a_region_previous_names_the_parameter() {
	run dbf show --previous
	assert_status 1
	assert_contains "$err" 'loaded without persist='
}

test_missing_region_is_refused() {
	assert_region_refused nothing 'no region has this name'
}

test_small_region_is_refused() {
	need_reserve_mem
	assert_region_refused tiny 'too small'
}

test_address_that_is_not_reserved_is_refused() {
	ram=$(awk -F '[- ]' '/^[0-9a-f].*System RAM/ { start = $1 } END { print start }' /proc/iomem)
	assert_region_refused "4M@0x$ram" 'this is System RAM'
	assert_region_refused 4M@0xb0000000 'not reserved memory'
	assert_region_refused 4M@here 'expected a name, or SIZE@ADDRESS'
}

test_log_that_does_not_fit_works_and_leaves_the_room_to_others() {
	use_region
	new_log large $((0x200000 / PAGE_SIZE)) 1 16 sprintf
	new_log small 2 2 16 sprintf
	say large 1 2
	assert_numbers large 0:1-2
	run dbf list
	assert_match "$out" '^small .*\(survives a reset\)$'
	assert_no_match "$out" '^large .*survives'
	assert_contains "$err" 'ran out of reserved memory'
}

test_resize_moves_a_log_out_of_the_region_and_back() {
	use_region
	new_log log 1 1 16 sprintf
	say log 1 2 3
	field "$EXTRAS/.status" region_room
	room=$value
	echo "$((0x200000 / PAGE_SIZE)) keep" >"$VIEWS/log/pages"
	assert_persistent log 0
	echo 1 keep >"$VIEWS/log/pages"
	assert_persistent log 1
	assert_numbers log 0:1-3
	assert_fields "$EXTRAS/.status" "region_room=$room"
}

test_log_that_fits_but_for_its_table_takes_nothing() {
	use_region
	field "$EXTRAS/.status" region_room
	pages=$((value / PAGE_SIZE))
	# 200 areas need two pages of table.
	[ "$PAGE_SIZE" = 4096 ] || skip 'the sizes are for pages of 4 KiB'
	new_log filler $((pages - 201 - 2)) 1 16 sprintf
	assert_fields "$EXTRAS/.status" "region_room=$((201 * PAGE_SIZE))"
	new_log log 1 200 16 sprintf
	assert_persistent log 0
	assert_fields "$EXTRAS/.status" "region_room=$((200 * PAGE_SIZE))"
}

run_tests
