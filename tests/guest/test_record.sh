#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# dbf record: what reaches the log, the choice of sites, and what is refused.
#
# guest: --modules tests/guest/record
. "$(dirname "$0")/record/helpers.sh"

test_messages_go_to_the_log_and_not_to_dmesg() {
	run dbf record $DRIVER
	assert_eq "$out" "$DRIVER: recording $(flags | wc -l) of $(flags | wc -l) sites"
	speak plain
	assert_messages 'no arguments' '-1 before 123456789ab de:ad:be:ef:12:34' \
		'1 2 3 4 5 6 7 8 9 say_plain' 'stock0: device 7' '(NULL device *): no device'
	assert_eq "$(dmesg | grep -v 'dbf')" '' dmesg
	assert_eq "$(dbf record)" "$out" 'the list'
}

test_list_of_logs_gives_the_number_of_recorded_sites() {
	dbf record $DRIVER
	assert_contains "$(dbf list $DRIVER)" "($(marked) sites"
	dbf record $DRIVER --only 'func say_pair'
	assert_contains "$(dbf list $DRIVER)" '(2 sites'
}

test_interfaces_and_rdma_devices_are_named() {
	need_config INFINIBAND
	dbf record $DRIVER
	speak net rdma
	assert_messages 'stock0: interface 1' 'rdma0: queue pair 2'
	assert_eq "$(debug_lines)" ''
}

test_caller_is_the_site_even_after_a_tail_call() {
	dbf record $DRIVER
	speak tails
	run dbf show $DRIVER
	for function in first_tail second_tail; do
		line=$(flags | sed -n "s/.*:\\([0-9]*\\) .*\\]$function .*/\\1/p")
		assert_contains "$out" " $function:$line [$DRIVER]: tail"
	done
}

test_secrets_are_withheld() {
	dbf record $DRIVER
	speak secrets
	assert_messages 'dump: [6 bytes withheld]' 'bytes [4 bytes withheld]' \
		'stock0: the password is [6 bytes withheld]'
	assert_eq "$(debug_lines)" ''
}

test_rules_apply_and_payload_lifts_the_withholding() {
	echo "$DRIVER::8+payload" >/sys/module/dbf/parameters/logs
	dbf record $DRIVER
	speak secrets
	assert_messages 'dump: de ad be ef 12 34' 'bytes de ad be ef' \
		'stock0: the password is before'
	assert_value "$VIEWS/$DRIVER/pages" 8
}

test_warning_is_printed_as_ever_and_makes_an_incident() {
	speak loud
	expected=$(dmesg -r | sed 's/\[[^]]*\]//')
	assert_contains "$expected" 'stock0: timeout after 30 ms in before'
	dbf record $DRIVER
	speak counted
	mark_kernel_log
	speak loud
	assert_eq "$(dmesg -r | grep -v dbf | sed 's/\[[^]]*\]//')" "$expected" dmesg
	for text in 'timeout after 30 ms in before' 'an error' critical 'an alert' 'an emergency'; do
		assert_match "$(dbf show $DRIVER)" "\\* .* say_loud.* \\[$DRIVER\\]: stock0: $text\$"
	done
	wait_until 10 grep -qx 1 /sys/module/dbf/parameters/incidents
}

test_arguments_are_evaluated_only_while_it_is_recorded() {
	speak counted
	dbf record $DRIVER
	speak counted
	dbf record --stop
	speak counted
	assert_value /sys/module/$DRIVER/parameters/evaluated 1
	assert_messages 'evaluated 1'
}

test_site_that_is_being_switched_on_sends_nothing_to_dmesg() {
	dbf record $DRIVER
	speak too_soon
	assert_messages 'before the flags'
	assert_eq "$(debug_lines)" ''
}

test_log_that_is_off_sends_nothing_to_dmesg() {
	dbf record $DRIVER
	dbf level $DRIVER off
	speak plain secrets
	assert_messages
	assert_eq "$(debug_lines)" ''
}

test_rate_limited_site_stays_limited() {
	dbf record $DRIVER
	speak limited
	assert_eq "$(messages | xargs)" "$(seq 0 9 | sed 's/^/limited /' | xargs)"
}

test_operators_sites_print_and_stop_puts_every_site_back() {
	echo "module $DRIVER format right +p; module $DRIVER func first_tail =mf" >$CONTROL
	echo "module $DRIVER func second_tail =pmflt" >$CONTROL
	before=$(flags)
	run dbf record $DRIVER
	assert_contains "$out" '; 3 left as set in dynamic debug'
	speak pair
	assert_messages 'left; "1"'
	assert_eq "$(debug_lines)" right
	dbf record --stop $DRIVER
	assert_eq "$(flags)" "$before"
	assert_not test -e $OPTIONS
}

test_operator_takes_a_site_back() {
	dbf record $DRIVER
	echo "module $DRIVER format right =p" >$CONTROL
	speak pair
	dbf record --stop
	speak pair
	assert_messages 'left; "1"'
	assert_lines "$(debug_lines)" right right
}

test_mark_on_a_module_that_is_not_recorded_still_prints() {
	load_module dbf_test_keys dyndbg==plt
	dbf record $DRIVER
	printf a >/sys/module/dbf_test_keys/parameters/press
	assert_contains "$(debug_lines)" 'scan code 97'
}

# assert_choice_is QUERY: the same sites as dynamic debug's own, now and at a load.
assert_choice_is() {
	echo "module $DRIVER =_; module $DRIVER $1 =plt" >$CONTROL
	chosen=$(flags | sort)
	echo "module $DRIVER =plt; module $DRIVER $1 =_" >$CONTROL
	others=$(flags | sort)
	echo "module $DRIVER =_" >$CONTROL
	assert_contains "$chosen" =plt
	dbf record $DRIVER --only "$1"
	assert_eq "$(flags | sort)" "$chosen" "--only $1"
	dbf record $DRIVER --except "$1"
	assert_eq "$(flags | sort)" "$others" "--except $1"
	rmmod $DRIVER
	load_as_modprobe_would
	assert_eq "$(flags | sort)" "$others" "--except $1, after a load"
}

test_queries_choose_as_in_dynamic_debug() {
	for query in 'func *_tai?' 'file load.c' 'file stock.c line 20-45' 'file stock.c:-30' \
		'file *stock.c:say_pair' 'format "in an "' 'format ^no' 'format left\073\040' \
		'format tail\n func first*'; do
		assert_choice_is "$query"
	done
}

test_several_queries_add_up_and_except_wins() {
	dbf record $DRIVER --except 'func first*' --only 'format tail' --only 'func say_pair'
	assert_eq "$(marked)" 3
	rmmod $DRIVER
	load_as_modprobe_would
	speak plain tails pair
	assert_messages tail 'left; "1"' right
}

test_query_that_matches_nothing_is_pointed_out() {
	run dbf record $DRIVER --except 'func say_nothing'
	assert_status 0
	assert_eq "$err" "dbf: 'func say_nothing' matches no site"
	assert_refusal 'none of its' $DRIVER --only 'func say_nothing'
}

test_module_is_recorded_from_its_init_to_its_exit_and_again() {
	rmmod $DRIVER
	run dbf record $DRIVER
	assert_eq "$out" "$DRIVER: not loaded"
	load_as_modprobe_would
	speak secrets
	rmmod $DRIVER
	assert_not load_as_modprobe_would fails=1
	assert_lines "$(messages | grep -v withheld | head -n 4)" \
		probing leaving probing 'the module failed to load'
	assert_eq "$(debug_lines)" ''
}

test_built_in_code_has_a_log_of_its_name() {
	before=$(flags dd)
	dbf record dd kobject
	rmmod $DRIVER
	load_module $DRIVER
	dbf record --stop
	assert_match "$(dbf show kobject)" "kobject_add_internal:[0-9]+ \\[kobject\\]: .*'stock0'"
	assert_eq "$(debug_lines)" ''
	assert_eq "$(flags dd)" "$before"
}

test_module_without_sites_is_named_and_nothing_is_recorded() {
	assert_refusal 'dbf_test_mute: it has no call sites' $DRIVER dbf_test_mute
	load_module dbf_test_mute
	assert_refusal 'dbf_test_mute: it has no call sites' $DRIVER dbf-test-mute
	assert_refusal 'nonesuch: no such module' $DRIVER nonesuch
	assert_refusal 'btrfs: it prints its debug messages by itself' btrfs
	assert_not test -e $RECORDER
}

test_keystrokes_are_refused_without_payload() {
	load_module dbf_test_keys
	assert_refusal 'logs=dbf_test_keys:+payload' $DRIVER dbf_test_keys
	assert_eq "$(marked dbf_test_keys)" 0
	echo dbf_test_keys:+payload >/sys/module/dbf/parameters/logs
	dbf record dbf_test_keys
	printf a >/sys/module/dbf_test_keys/parameters/press
	assert_eq "$(messages dbf_test_keys)" 'scan code 97'
}

test_bad_arguments_change_nothing() {
	for query in '' func 'func a func b' 'line 9-3' 'line x' 'line 1-2-3' 'module x' \
		'func a;+p' 'format "a' 'func a +p' 'file a:1 line 2'; do
		assert_refusal 'is no query' $DRIVER --only "$query"
	done
	assert_refusal 'at most 255 bytes' $DRIVER --only "func $(printf %0300d 0)"
	for name in 'dbf*' 'a b' a.ko "$(printf %056d 0)" ''; do
		assert_refusal 'is no name of a module' "$name"
	done
	assert_refusal 'need a module' --only 'func a'
	assert_refusal 'it is not recorded' --stop $DRIVER
	run su nobody -c "dbf record $DRIVER"
	assert_contains "$err" 'run as root'
}

test_recorder_refuses_what_is_malformed_or_too_much() {
	assert_not load_module dbf_record 'record="+a 1 0"'
	load_module dbf_record
	for text in '' a + '+a' '+a 1' '+a x 0' "+$(printf %0100d 0) 1 0"; do
		assert_refused $RECORDER/parameters/record "$text"
	done
	echo 'm*::1' >/sys/module/dbf/parameters/logs
	for number in $(seq 64); do echo "+m$number 1 0" >$RECORDER/parameters/record; done
	assert_refusal 'at most 64' $DRIVER
	for number in $(seq 64); do echo "-m$number" >$RECORDER/parameters/record; done
}

test_file_is_read_as_people_save_it_and_a_bad_line_stops_no_other() {
	printf '\357\273\277# Chosen by support\r\n\r\nnonesuch\r\ndd --only\r\n' >conf
	printf "  %s --only 'format \"in an \"' --except \"format NMI\" # why" $DRIVER >>conf
	run dbf record --config conf
	assert_status 1
	assert_contains "$err" 'conf:3: nonesuch: no such module'
	assert_contains "$err" 'conf:4: --only needs a value'
	assert_match "$out" "^$DRIVER: recording 1 of"
}

test_line_of_the_file_takes_what_the_command_takes() {
	printf '%s\n' "--only='func say_pair' $DRIVER" --stop '--config conf' >conf
	run dbf record --config conf
	assert_eq "$(marked)" 2
	assert_eq "$(grep -c 'conf:[23]: a line takes only' "$ERR")" 2 refusals
}

run_tests
