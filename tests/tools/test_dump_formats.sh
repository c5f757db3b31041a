#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# The pages of real guests, put into every container that a dump comes in.

# shellcheck source=../harness/dump/helpers.sh
. "$(dirname "$0")/../harness/dump/helpers.sh"

MACHINES='v1-x86_64 v1-i386 v1-s390x v2-x86_64 v2-i386 v2-s390x v3-x86_64 v3-i386 v3-s390x'

setup() {
	use_fixture v1-x86_64
}

# on_every_machine STEP...
on_every_machine() {
	for machine in v1-x86_64 v2-i386 v2-s390x; do
		use_fixture "$machine"
		edit "$@"
		assert_whole dump
	done
}

# assert_refused STATUS TEXT: "dump" gets one line, and no output.
assert_refused() {
	run "$DBF" show --from dump
	assert_status "$1"
	assert_contains "$err" "$2"
	assert_eq "$(wc -l <"$ERR")" 1 "the number of lines in '$err'"
	assert_eq "$out" ''
}

test_every_fixture_gives_what_its_debugfs_showed() {
	assert_ge "$(find "$FIXTURES" -name vmcore.gz | wc -l)" 9 'the number of fixtures'
	for fixture in "$FIXTURES"/*/; do
		use_fixture "$(basename "$fixture")"
		assert_whole "$FIXTURE"
		gunzip <"$FIXTURE" >dump
		assert_whole dump
	done
}

test_messages_equal_snprintf_for_every_word_size_and_byte_order() {
	for machine in $MACHINES; do
		assert_renderers_agree "$FIXTURES/$machine/vmcore.gz" "$FIXTURES/$machine"
	done
}

test_status_gives_kernel_machine_format_and_stop() {
	for machine in $MACHINES; do
		assert_status_as_saved "$FIXTURES/$machine/vmcore.gz" "$FIXTURES/$machine"
	done
}

test_callers_have_names_even_from_an_unloaded_module() {
	run "$DBF" show --from "$FIXTURE" --format json --grep goodbye
	assert_match "$(jq -r .symbol "$OUT")" '^say\+0x[0-9a-f]+ \[dbf_test_client\]$'
}

test_log_without_a_built_in_view_comes_out_as_hex_ascii() {
	"$DBF" extract "$FIXTURE" tree
	assert_eq "$(messages tree/odd-custom/hex_ascii)" '41 42 43 44 | ABCD'
}

test_pointers_are_not_hashed() {
	run "$DBF" show --from "$FIXTURE" odd-pointer
	assert_contains "$out" '0000000012345678 0000000012345678'
}

test_lingering_log_shows_and_a_dropped_one_does_not() {
	run "$DBF" show --from "$FIXTURE"
	assert_contains "$out" lingers
	assert_not_contains "$out" forgotten
	assert_not_contains "$out" haunts
}

test_overwritten_slots_are_counted_and_flushed_ones_are_not() {
	run "$DBF" show --from "$FIXTURE" --format json wrapped flushed split
	assert_status 0
	# Three entries of 3 slots and one of 2 went into 7 slots; two are left.
	assert_eq "$(jq -r 'select(.lost) | "\(.log) \(.lost)"' "$OUT" | sort)" \
		"$(printf 'split 6\nwrapped 6')"
}

test_compressed_kdump() {
	on_every_machine 'format kdump'
}

test_kdump_compressed_with_lzo_snappy_or_zstd() {
	for method in 2 4 32; do
		edit "format kdump $method"
		assert_whole dump
	done
}

test_lime_image() {
	on_every_machine 'format lime'
	assert_whole_from_pipe dump
	truncate -s -1 dump
	extract dump 3
	assert_contains "$err" truncated
}

test_lime_image_that_is_a_zlib_stream() {
	edit 'format lime'
	for window in 11 15; do
		python3 -c 'import sys, zlib
packer = zlib.compressobj(wbits=int(sys.argv[1]))
sys.stdout.buffer.write(packer.compress(sys.stdin.buffer.read()) + packer.flush())' \
			$window <dump >packed
		assert_whole packed
	done
}

test_dump_of_a_xen_guest() {
	for index in pfn p2m; do
		edit "format xen $index"
		assert_whole dump
		assert_not_contains "$err" guessed
		assert_whole_from_pipe dump
	done
}

test_xen_dump_that_has_lost_its_frame_numbers_is_truncated_and_still_read() {
	edit 'move 0x200000' 'format xen'
	truncate -s -200 dump
	assert_whole dump 3
	assert_contains "$err" truncated
}

test_image_that_holds_memory_in_another_form_is_named_with_the_way_out() {
	while IFS='|' read -r at magic text; do
		head -c 8192 /dev/zero >dump
		printf '%b' "$magic" | dd of=dump bs=1 seek="$at" conv=notrunc status=none
		assert_refused 1 "$text"
	done <<-'EOF'
		0|AVML\02|avml-convert
		0|Xen saved domain|xl dump-core
		0|\0177VirtualBox SavedState|dumpvmcore
		0|EVF\t\r\n\0377|ewfexport
		0|QFI\0373|copy the dump out
		4086|S1SUSPEND|hibernation
	EOF
}

test_bytes_that_were_not_understood_are_not_said_to_hold_no_logs() {
	edit
	tr '\0-\377' '\0\2-\377\1' <dump >encoded
	# An ELF file of a kind that has its memory elsewhere.
	head -c 56 dump | cat - /dev/zero | head -c 8192 >elf
	for file in encoded elf; do
		cp $file dump
		assert_refused 1 'unpack it first'
		assert_no_match "$err" 'no (dbf )?logs'
	done
}

test_stand_alone_dump_of_s390() {
	use_fixture v1-s390x
	for form in plain extended; do
		edit 'move 0x200000' "format standalone $form"
		assert_whole dump
		assert_whole_from_pipe dump
		truncate -s -17 dump
		extract dump 3
		assert_contains "$err" truncated
	done
}

test_stand_alone_dump_that_needs_zgetdump_says_so() {
	use_fixture v1-s390x
	for form in compressed volume; do
		edit 'move 0x200000' "format standalone $form"
		assert_refused 1 'zgetdump DEVICE'
	done
}

test_second_header_of_a_32_bit_kdump_may_be_padded() {
	use_fixture v1-i386
	for padding in padded 'format kdump'; do
		edit 'format kdump' "$padding" 'release 9.9.9'
		run "$DBF" show --from dump
		assert_contains "$err" 'no dbf logs of kernel 9.9.9'
	done
}

test_proc_kcore_is_never_swept() {
	edit 'move 0x200000' 'ram 0+64' 'format kcore'
	assert_whole dump
	edit 'move 0x200000' 'ram 0+64' 'drop wrapped/entries/1' 'format kcore'
	assert_whole_but dump wrapped
	edit 'move 0x200000' 'ram 0+64' 'zero *' 'format kcore'
	assert_refused 1 'in the running kernel'
}

test_flattened_kdump() {
	on_every_machine 'format kdump' flatten
}

test_flattened_elf() {
	on_every_machine flatten
}

test_raw_memory_from_address_zero() {
	on_every_machine 'move 0x200000' 'format raw' 'ram 0+4'
}

test_raw_memory_that_starts_higher_up() {
	edit 'move 0x40200000' 'format raw' 'ram 1024+4'
	assert_whole dump
}

test_raw_memory_that_starts_with_the_text_of_a_view() {
	edit 'move 0x200000' 'format raw' 'ram 0+4'
	cat "$SAVED"/*/sprintf "$SAVED"/*/hex_ascii | head -c 100000 | dd of=dump conv=notrunc status=none
	assert_whole dump
	mkdir crash
	mv dump crash
	assert_whole crash
}

test_raw_memory_with_the_hole_below_4_gib_left_out() {
	edit 'spread 0x100100000' 'format raw' 'ram 0+2048 4096+4'
	assert_whole dump
}

test_elf_with_more_segments_than_its_header_can_count() {
	edit 'move 0x200000' 'pad 66000'
	assert_whole dump
	assert_whole_from_pipe dump
}

test_every_container_is_read_compressed_and_from_a_pipe() {
	for steps in 'format elf' 'format kdump' flatten 'format raw'; do
		edit 'move 0x200000' 'ram 0+3' "$steps"
		assert_whole_from_pipe dump
		for compress in gzip xz zstd; do
			"$compress" -1 <dump >packed
			assert_whole packed
		done
		assert_whole_from_pipe packed
	done
}

test_elf_and_raw_streams_need_no_temporary_file() {
	for format in elf raw; do
		edit 'move 0x200000' 'ram 0+3' "format $format"
		gzip -1 <dump >packed
		TMPDIR=/nonexistent assert_whole packed
	done
}

test_anchor_off_its_boundary_is_found_by_a_scan() {
	for format in elf kdump raw; do
		edit 'move 0x201000' 'ram 0+3' "format $format"
		assert_whole dump
	done
}

test_large_dump_is_listed_from_under_a_hundredth_of_its_bytes() {
	for format in elf raw; do
		edit 'move 0xc0000000' 'ram 0+4096' "format $format"
		assert_le "$(bytes_read "$DBF" list --from dump)" $((4096 * 1048576 / 100)) \
			"the number of bytes read of $format"
		assert grep -q wrapped "$OUT"
	done
}

test_unknown_page_compression_gets_advice() {
	edit 'move 0x200000' 'format kdump 64'
	assert_refused 1 'compressed with an unknown method'
	assert_contains "$err" 'makedumpfile -c'
}

test_newer_memory_format_is_refused_by_name() {
	edit 'set * version 99'
	assert_refused 1 'format version 99'
}

test_dump_without_logs_says_so() {
	for format in elf kdump; do
		edit 'zero *' "format $format"
		assert_refused 1 'no dbf logs in this dump'
	done
}

test_file_that_is_no_dump_says_so() {
	head -c 100000 /dev/zero >dump
	assert_refused 1 'not a dump'
	cp "$DBF" dump
	assert_refused 1 'not a dump'
}

test_migration_image_gets_the_virsh_option_that_makes_a_dump() {
	printf LibvirtQemudSave >dump
	truncate -s 8192 dump
	assert_refused 1 'virsh dump --memory-only'
}

run_tests
