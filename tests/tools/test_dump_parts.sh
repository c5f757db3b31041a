#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# One dump in several files.

# shellcheck source=../harness/dump/helpers.sh
. "$(dirname "$0")/../harness/dump/helpers.sh"

setup() {
	use_fixture v1-x86_64
	"$DBF" show --from "$FIXTURE" --format json >whole 2>/dev/null
}

# split_kdump STEP...: into part1, part2 and part3.
split_kdump() {
	for part in 1 2 3; do
		dumpedit "$FIXTURE" part$part 'move 0x200000' 'format kdump' "part $part 3" "$@"
	done
}

# assert_joined FILE...
assert_joined() {
	for file; do
		shift
		set -- "$@" --from "$file"
	done
	run "$DBF" show --format json "$@"
	assert_status 0
	assert_same "$OUT" whole
}

test_parts_of_a_split_kdump_are_joined_in_any_order() {
	split_kdump
	assert_joined part1 part2 part3
	gzip part1
	assert_joined part3 part1.gz part2
}

test_split_kdump_of_32_bit_arm_is_joined() {
	use_fixture v1-i386
	"$DBF" show --from "$FIXTURE" --format json >whole 2>/dev/null
	split_kdump padded
	assert_joined part1 part2 part3
}

# Its second header, which says that it is split, lies at 64 KiB.
test_split_kdump_of_64k_pages_is_joined() {
	PYTHONPATH=$TOP/tests/harness/dump python3 -S - "$FIXTURE" <<-'EOF'
		import sys, containers, dumpedit
		containers.BLOCK = 65536
		(at, ram), = containers.runs(dumpedit.Dump(sys.argv[1]).packed(0x200000))
		ram += bytes(-len(ram) % containers.BLOCK)
		for n in 1, 2: containers.kdump(open(f"part{n}", "wb"), {at: ram}, "<", 64, part=(n, 2))
	EOF
	assert_joined part1 part2
	gzip part1 part2
	assert_joined part2.gz part1.gz
}

test_missing_part_is_named_as_the_cause() {
	split_kdump
	run "$DBF" show --from part1 --from part3
	assert_status 3
	assert_contains "$err" 'parts of it are missing'

	split_kdump 'zero *'
	run "$DBF" show --from part2
	assert_status 1
	assert_contains "$err" 'parts of it are missing'
	assert_not_contains "$err" 'was dbf.ko loaded'
}

test_parts_of_different_dumps_are_refused() {
	split_kdump
	overwrite part2 100 1 101
	run "$DBF" show --from part1 --from part2 --from part3
	assert_status 1
	assert_contains "$err" 'part1 and part2 are parts of different dumps'
}

test_pieces_of_any_dump_are_joined_in_the_order_given() {
	for steps in 'format elf' 'format kdump' 'format raw'; do
		edit 'move 0x200000' 'ram 0+3' "$steps"
		size=$(($(wc -c <dump) > 0x200000 ? 0x210001 : 20001))
		head -c $size dump >one
		tail -c +$((size + 1)) dump | zstd -q >two
		assert_joined one two
		assert_contains "$err" 'pieces of one dump'
	done
}

run_tests
