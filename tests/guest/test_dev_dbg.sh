#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# DBF_DEV_DBG, on the synthetic driver in dev_dbg/.
#
# guest: --modules tests/guest/dev_dbg
. "$(dirname "$0")/helpers.sh"
. "$(dirname "$0")/dev_dbg/setup.sh"

DRIVER=dbf_test_unaware

# speak WHAT: into an empty log.
speak() {
	echo - >"$VIEWS/$DRIVER/flush"
	echo "$1" >/sys/module/$DRIVER/parameters/say
}

# assert_messages LOG [TEXT...]
assert_messages() {
	view "$1/sprintf"
	shift
	assert_lines "$(echo "$text" | sed 's/^00 3 - //')" "$@"
}

test_pr_debug_goes_to_the_log_with_its_prefix_and_not_to_dmesg() {
	speak plain
	assert_messages $DRIVER 'main: no arguments' \
		'main: -1 before 123456789ab 02:00:00:00:00:01' 'main: 1 2 3 4 5 6 7 before'
	assert_eq "$(dmesg | sed -n 's/.*main: //p')" 'not for the log'
}

test_dev_dbg_names_the_device_even_where_debug_is_defined() {
	speak devices
	assert_messages $DRIVER 'gadget0: devices: register 0x40' \
		'(NULL device *): devices: nobody' 'no prefix'
	assert_no_match "$(dmesg)" 'devices:|no prefix'
}

test_netdev_dbg_names_the_interface_or_else_its_parent() {
	speak interfaces
	assert_messages $DRIVER '(NULL net_device): nobody' \
		'(unnamed net_device): allocated' 'gadget0: probing' 'eth7: mtu 1500' \
		'eth7: link up' 'dropped 3'
	assert_no_match "$(dmesg)" 'eth7|dropped'
}

test_once_means_once() {
	speak once
	assert_messages $DRIVER 'main: once 0' 'gadget0: once 0'
}

test_rate_limited_calls_are_all_recorded() {
	speak storm
	view $DRIVER/sprintf
	assert_eq "$(echo "$text" | grep -c 'main: storm')" 25
	assert_eq "$(echo "$text" | grep -c 'gadget0: storm')" 25
	assert_no_match "$(dmesg)" 'storm|suppressed'
}

test_hex_dump_has_the_lines_that_the_kernel_prints() {
	echo "$DRIVER:+payload" >$PARAMETERS/logs
	speak hex
	printed=$(dmesg | sed -n 's/^\[[^h]*\] hex /hex /p')
	assert_eq "$(echo "$printed" | wc -l)" 8 "the number of lines in dmesg"
	assert_messages $DRIVER "$printed" "$(printf 'bytes %-49sfo' '66 6f')"
}

test_caller_is_the_function_that_spoke_also_in_its_last_line() {
	speak bare
	run "$DBF" show --format json $DRIVER
	assert_eq "$(grep -c '"symbol":"speak_barely+' "$OUT")" 2 "entries of speak_barely()"
}

test_arguments_are_evaluated_once_and_not_while_the_log_is_off() {
	speak count
	assert_messages $DRIVER 'main: count 1'
	echo 2 >"$VIEWS/$DRIVER/level"
	speak count
	assert_messages $DRIVER
	assert_value /sys/module/$DRIVER/parameters/evaluated 1
}

test_each_module_has_its_own_log_from_init_on() {
	load_module dbf_test_neighbour
	assert_messages $DRIVER 'main: init'
	assert_messages dbf_test_neighbour 'next door'
	assert_view own/sprintf '00 1 - own call'
	assert_files /sys/module/$DRIVER/parameters evaluated say
}

test_log_goes_with_the_module_and_comes_back_with_it() {
	speak plain
	unload $DRIVER
	assert_files "$VIEWS"
	assert_eq "$(ls "$EXTRAS")" ''
	load_module $DRIVER
	assert_messages $DRIVER 'main: init'
}

test_lingering_log_has_the_words_of_exit() {
	echo 1 >$PARAMETERS/linger
	unload $DRIVER
	assert_match "$("$DBF" show)" 'gadget0: exit$'
}

test_log_of_a_module_that_failed_to_load_stays() {
	unload $DRIVER
	assert_not load_module $DRIVER fail=1
	assert_files "$VIEWS"
	run "$DBF" show
	assert_match "$out" 'main: init$'
	assert_match "$out" 'the module failed to load$'
	load_module $DRIVER
	assert_messages $DRIVER 'main: init'
}

test_parameter_logs_sets_level_and_size_before_init() {
	unload $DRIVER
	echo "$DRIVER:2:4" >$PARAMETERS/logs
	load_module $DRIVER
	assert_value "$VIEWS/$DRIVER/pages" 4
	assert_messages $DRIVER
}

test_hidden_parameter_cannot_be_set() {
	unload $DRIVER
	assert_not load_module $DRIVER dbf_dev_dbg=1
	assert_files "$VIEWS"
}

run_tests
