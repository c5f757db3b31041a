#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# The built-in s390dbf, from the pages of real s390x guests that lead to it.

# shellcheck source=../harness/dump/native/helpers.sh
. "$(dirname "$0")/../harness/dump/native/helpers.sh"

KERNELS='6.1 6.12 7.2'

# use_kernel NAME: its dump is in $FIXTURE, and what the guest showed in saved/.
use_kernel() {
	FIXTURE=$NATIVE/fixtures/$1/vmcore.gz
	rm -rf saved
	mkdir saved
	tar -xzf "$NATIVE/fixtures/$1/saved.tar.gz" -C saved
}

setup() {
	use_kernel 6.1
}

# change STEP...: make the file "dump" from the fixture.
change() {
	PYTHONPATH=$NATIVE/.. python3 -S "$NATIVE/edit.py" "$FIXTURE" dump "$@"
}

# assert_refused TEXT
assert_refused() {
	run "$DBF" show --from dump
	assert_status 1
	assert_contains "$err" "$1"
	assert_eq "$out" ''
}

test_every_kernel_gives_what_its_views_showed() {
	for kernel in $KERNELS; do
		use_kernel "$kernel"
		assert_native "$FIXTURE" saved
	done
}

test_callers_have_the_names_that_kallsyms_gave() {
	for kernel in $KERNELS; do
		use_kernel "$kernel"
		assert_ge "$(grep -c '+0x' saved/callers)" 20 'the number of named callers'
		callers "$FIXTURE" | assert_same - saved/callers
	done
	use_kernel 6.1
	assert grep -q 'fill_logs+0x.* \[native_client\]' saved/callers
}

test_longest_name_of_a_function_is_printed_as_it_is() {
	change 'lengthen fill_logs 509'
	run "$DBF" show --from dump --format s390dbf
	assert_status 0
	assert grep -aqE '1234 x x{509} \[native_client\] schedule' "$OUT"
}

test_kernel_messages_are_those_of_dmesg() {
	for kernel in $KERNELS; do
		use_kernel "$kernel"
		assert_dmesg "$FIXTURE" saved
	done
}

test_kernel_messages_fall_in_among_the_entries() {
	for kernel in $KERNELS; do
		use_kernel "$kernel"
		"$DBF" show --from "$FIXTURE" --dmesg --format json cio_msg 2>/dev/null |
			jq -r 'select(.text) | .text' >shown
		assert_eq "$(grep -oE '^(Linux version|snsid|Run /init|sysrq: Trigger)' shown |
			uniq | paste -sd,)" 'Linux version,snsid,Run /init,sysrq: Trigger' \
			"the order on $kernel"
	done
}

test_status_gives_kernel_and_machine() {
	use_kernel 6.12
	run "$DBF" status --from "$FIXTURE" --format json
	assert_eq "$(jq -r '"\(.release) \(.arch) \(.active)"' "$OUT")" \
		"$(cat saved/release) s390x false"
}

test_area_that_has_wrapped_starts_with_its_oldest_entry() {
	run "$DBF" show --from "$FIXTURE" --format s390dbf client_areas
	assert_eq "$(numbers "$OUT")" 62-302
	run "$DBF" show --from "$FIXTURE" --format json client_areas
	assert_eq "$(jq -c 'select(has("lost")) | [.area, .lost]' "$OUT")" '[0,null]'
}

test_every_container_is_read_and_from_a_pipe_too() {
	for kernel in 6.1 7.2; do
		use_kernel "$kernel"
		for format in kdump raw 'standalone plain' 'standalone extended'; do
			change "format $format"
			assert_native dump saved
		done
	done
	use_kernel 6.1
	for format in elf raw; do
		change "format $format"
		# shellcheck disable=SC2002  # a redirected file could be sought in
		cat dump | assert_native - saved
	done
}

test_saved_file_keeps_logs_and_messages() {
	"$DBF" save "$FIXTURE" saved.dbf
	assert_native saved.dbf saved
	assert_dmesg saved.dbf saved
}

test_dump_with_both_kinds_of_log_gives_both() {
	dumpedit "$FIXTURES/v1-s390x/vmcore.gz" own 'move 0x40000000'
	change 'add own' "release $(saved_status "$FIXTURES/v1-s390x" release)"
	run "$DBF" list --from dump
	assert_status 0
	assert_match "$out" '^wrapped '
	assert_match "$out" '^cio_trace '
}

test_other_layouts_are_refused_by_name() {
	change version_2
	assert_refused 'are of version 2'
	change larger_lock
	assert_refused 'lock debugging'
}

test_lost_page_of_entries_is_a_gap() {
	change 'drop_entries client_areas 1'
	run "$DBF" show --from dump --format s390dbf client_areas
	assert_status 3
	assert_contains "$err" 'log client_areas: 120 of its slots are missing'
	assert_eq "$(numbers "$OUT")" '62-120 241-302'
}

test_broken_list_is_damage() {
	change 'set client_formats 0 0x12345678'
	run "$DBF" list --from dump
	assert_status 3
	assert_contains "$err" "list of s390dbf's logs is broken"
	assert_contains "$out" client_formats
}

test_absurd_number_of_pages_is_not_believed() {
	change 'set client_areas 32 0x7fffffff00000010'
	run "$DBF" show --from dump --format s390dbf client_areas client_raw
	assert_status 3
	assert_same "$OUT" saved/views/client_raw/hex_ascii
}

test_format_that_went_with_its_module_shows_raw_words() {
	change 'wipe number\x20%d'
	run "$DBF" show --from dump client_areas
	assert_status 0
	assert_match "$out" '\[lost format 0x3ff[0-9a-f]+\] 0x12e$'
}

test_kernel_without_kallsyms_in_vmcoreinfo_gives_entries_without_names() {
	change 'rename kallsyms_num_syms'
	run "$DBF" show --from dump --format s390dbf cio_crw
	assert_status 0
	assert_contains "$err" 'callers have no names'
	assert_same "$OUT" saved/views/cio_crw/sprintf
}

run_tests
