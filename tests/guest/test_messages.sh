#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# debug_sprintf_event(): an entry prints what its arguments held at the call.
. "$(dirname "$0")/helpers.sh"

# assert_like_snprintf GROUP...: in slots that hold a message, and in slots that
# hold not even a word. The second call finds its format in the dictionary.
assert_like_snprintf() {
	for size in 256 3; do
		new_log a 16 1 "$size" sprintf
		for group in "$@" "$@"; do
			drive message a "$group"
			cat /proc/dbf_test
		done >expected
		view a/sprintf
		assert_eq "$(echo "$text" | sed 's/^00 1 - //')" "$(cat expected)"
		drive unregister a
	done
}

# repeat CHARACTER COUNT
repeat() {
	printf "%$2s" '' | tr ' ' "$1"
}

test_integers_and_characters_print_as_in_snprintf() {
	assert_like_snprintf integers
}

test_64_bit_values_are_whole_on_any_kernel() {
	assert_like_snprintf 64bit
}

test_widths_and_precisions_may_be_arguments() {
	assert_like_snprintf stars
}

test_arguments_spill_into_following_slots() {
	assert_like_snprintf many
}

test_strings_print_as_they_were_at_the_call() {
	assert_like_snprintf strings changing constant
}

test_pointer_extensions_are_read_at_the_call() {
	assert_like_snprintf extensions
}

test_nested_messages_are_read_at_the_call() {
	assert_like_snprintf nested
}

test_format_that_is_not_constant_is_read_at_the_call() {
	assert_like_snprintf variable_format
}

test_missing_final_newline_is_added() {
	assert_like_snprintf no_newline
}

test_wide_message_is_whole() {
	assert_like_snprintf wide
}

pointers_are_hashed() {
	drive message NULL pointer
	case $reply in *ptrval*) return 1 ;; esac
}

test_view_and_records_hash_pointers() {
	new_log a 1 1 32 sprintf
	# The kernel has no key for the hash until it has gathered entropy.
	head -c 1 /dev/random >/dev/null
	wait_until 60 pointers_are_hashed
	drive message a pointer
	assert_ne "${reply% *}" "${reply#* }" "the hash"
	assert_view a/sprintf "00 1 - $reply"
	assert_pass "message 0 0+1 1 $reply\\n" end <"$EXTRAS/a/records"
}

test_message_past_64_kib_is_cut_and_marked() {
	new_log a 1 1 16 sprintf
	drive message a too_wide
	say a 1
	view a/sprintf
	assert_eq "$text" "00 1 - $(repeat ' ' 65528)[cut]${NL}00 1 - number 1"
}

test_freed_string_is_still_shown() {
	new_log a 1 1 16 sprintf
	drive event a 1 string from the heap
	drive exception a 2 string and another
	assert_view a/sprintf '00 1 - from the heap' '00 2 * and another'
}

test_string_is_cut_and_marked_after_255_bytes() {
	new_log a 1 1 16 sprintf
	longest=$(repeat x 255)
	drive event a 1 string "$longest"
	drive event a 1 string "${longest}y"
	assert_view a/sprintf "00 1 - $longest" "00 1 - ${longest}[cut]"
}

test_percent_sign_in_a_string_is_only_text() {
	new_log a 1 1 16 sprintf
	drive event a 1 string %s%n%pV
	assert_view a/sprintf '00 1 - %s%n%pV'
}

test_constant_string_costs_one_word() {
	new_log a 1 1 $((3 * WORD_SIZE))
	drive message a constant
	assert_fields "$EXTRAS/a/stats" written=1
}

test_message_longer_than_the_area_is_cut_and_marked() {
	[ "$PAGE_SIZE" -eq 4096 ] || skip "any area holds the longest string"
	new_log a 1 1 1 sprintf
	slots_a_page 1
	expect 1 event a 1 string "$(repeat x 250)"
	assert_view a/sprintf "00 1 - $(repeat x $((slots - 2 * WORD_SIZE)))[cut]"
}

test_text_outlives_its_module() {
	new_log a 1 1 16 sprintf
	load_module dbf_test_client share=a
	say a 1
	rmmod dbf_test_client
	assert_view a/sprintf '00 1 - client says hello from client' \
		'00 1 - number 1' '00 1 - client says goodbye from client'
	assert_match "$(print-records -o <"$EXTRAS/a/records")" \
		' say[.a-z0-9]*\+0x[0-9a-f]+ \[dbf_test_client\]$'
}

test_module_at_a_reused_address_gets_its_own_text() {
	new_log a 2 1 16 sprintf
	set --
	# Freed module space is handed out again only after a purge.
	for round in 1 2 3 4 5 6 7 8; do
		for who in client double; do
			load_module "dbf_test_$who" share=a
			rmmod "dbf_test_$who"
			set -- "$@" "00 1 - $who says hello from $who" \
				"00 1 - $who says goodbye from $who"
		done
		print-records -o <"$EXTRAS/a/records" >origins
		reused=$(cut -d' ' -f4,6 origins | sort -u | cut -d' ' -f1 | uniq -d)
		[ -z "$reused" ] || break
	done
	assert_view a/sprintf "$@"
	assert_eq "$(sed 's/.*dbf_test_\(.*\)]/\1/' origins)" \
		"$(echo "$text" | cut -d' ' -f4)" "the callers' modules"
	[ -n "$reused" ] || skip "this kernel reused no address in $round rounds"
}

test_hex_ascii_shows_the_text_of_a_message() {
	new_log a 1 1 5 hex_ascii
	shout a 7
	assert_view a/hex_ascii '00 1 - 6e 75 6d 62 65 | numbe' \
		'00 1 * 72 20 37 00 00 | r 7..'
}

test_sprintf_view_shows_a_raw_entry_as_hex_and_ascii() {
	new_log a 1 1 8 sprintf
	drive event a 1 raw 41ffffffffffff42
	assert_view a/sprintf '00 1 - 41 ff ff ff ff ff ff 42 | A......B'
}

run_tests
