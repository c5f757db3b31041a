#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The guest runner, against real guests.
# timeout: 1800

# shellcheck source=../harness/lib.sh disable=SC2016  # the guest expands its commands
. "$(dirname "$0")/../harness/lib.sh"

# misbehave KERNEL COMMAND [OPTION...]: in COMMAND, "err HOW" makes a mistake.
misbehave() {
	local kernel="$1" command="$2"
	shift 2
	run "$GUEST" -k "$kernel" --modules "$TOP/tests/scripts/modules" "$@" -c '
		err() { busybox insmod /modules/misbehave.ko how=$1 2>/dev/null; :; }
		'"$command"
}

test_output_and_status_are_the_scripts() {
	echo 'echo "$WORD"; echo kernel >/dev/kmsg; echo wrong >&2; exit 7' >script
	run "$GUEST" --env "WORD=it's  here" --console console script
	assert_status 7
	assert_eq "$out" "it's  here"
	assert_eq "$err" wrong
	assert_match "$(cat console)" '\] kernel'
}

test_guest_has_dbf_its_parameters_stock_modules_and_no_network_card() {
	run "$GUEST" --dbf-params root=other --stock vfat -c '
		ls -d /proc/sys/other /sys/module/fat && ls /sys/class/net &&
		! grep -q ^0x02 /sys/bus/pci/devices/*/class'
	assert_status 0
	assert_output <<-EOF
		/proc/sys/other
		/sys/module/fat
		lo
	EOF
}

test_files_and_programs_go_in_and_files_come_out_before_a_panic() {
	mkdir -p 'in/a b'
	head -c 300000 /dev/urandom >'in/a b/noise'
	run "$GUEST" --file in:/data/in --program rev --out out --panic -c '
		echo abc | /bin/rev; guest-save /data/in; guest-save /proc/version
		echo c >/proc/sysrq-trigger'
	assert_status 0
	assert_eq "$out" cba
	assert_same out/in in
	assert_contains "$(cat out/version)" 'Linux version 6.12'
}

test_hang_fails_and_keeps_the_output() {
	run "$GUEST" --timeout 10 -c 'echo before; sleep 1000'
	assert_status 124
	assert_eq "$out" before
	assert_contains "$err" 'no end after 10 s'
}

test_unasked_panic_fails() {
	run "$GUEST" -c 'echo c >/proc/sysrq-trigger'
	assert_status 125
	assert_contains "$err" 'Kernel panic'
}

test_missing_panic_fails() {
	run "$GUEST" --panic -c true
	assert_status 125
	assert_contains "$err" 'without the panic'
}

test_unasked_warning_fails_even_where_an_oops_is_allowed() {
	misbehave 6.12 'err warn' --allow oops
	assert_status 125
	assert_match "$err" '^WARNING: .*misbehave'
}

test_allowed_warning_and_oops_pass() {
	misbehave 6.12 'err warn; guest-allow oops; err bug' --allow warning
	assert_status 0
}

test_allowance_ends_with_its_scope() {
	misbehave 6.12 'guest-scope one; guest-allow oops; guest-scope two; err bug'
	assert_status 125
	assert_contains "$err" 'the kernel complained in two'
}

test_each_checker_of_the_test_kernel_fails_a_guest() {
	misbehave test 'for how in deadlock sleep shift free; do err $how; done' \
		--allow warning
	assert_status 125
	assert_contains "$err" 'possible circular locking dependency'
	assert_contains "$err" 'BUG: sleeping function called'
	assert_contains "$err" 'UBSAN: shift-out-of-bounds'
	assert_contains "$err" 'BUG: KASAN: slab-use-after-free'
}

test_test_kernel_has_two_cpus_kmemleak_and_fault_injection() {
	run "$GUEST" -k test -c 'nproc; echo scan >/sys/kernel/debug/kmemleak &&
		ls -d /sys/kernel/debug/failslab /proc/self/fail-nth >/dev/null'
	assert_status 0
	assert_eq "$out" 2
}

test_mistakes_on_the_command_line_are_named() {
	run "$GUEST" -k 2.4 -c true
	assert_status 125
	assert_contains "$err" "no kernel '2.4'"
	run "$GUEST" --stock no_such -c true
	assert_status 125
	assert_contains "$err" 'has no module no_such'
	run "$GUEST" --qemu=-no-such-option -c true
	assert_status 125
	assert_contains "$err" 'invalid option'
	run "$GUEST" --file absent -c true
	assert_status 2
	assert_contains "$err" 'absent: no such file'
}

test_driver_that_the_test_kernel_cannot_link_is_told_why() {
	mkdir driver
	echo 'obj-m := needy.o' >driver/Kbuild
	cat >driver/needy.c <<-EOF
		#include <linux/module.h>
		extern char i2c_transfer;
		void *needed = &i2c_transfer;
		MODULE_LICENSE("GPL");
	EOF
	run "$GUEST" -k test --modules driver -c true
	assert_status 125
	assert_contains "$err" "the kernel 'test' does not export: i2c_transfer"
	assert_contains "$err" --kconfig
}

test_s390x_guest_runs_the_code_that_it_last_wrote() {
	[ -n "${SLOW:-}" ] || skip "needs the s390x guest of make test-all"
	run "$GUEST" -k s390x --bare --program "$TOP/tests/scripts/overwrite-code.c" \
		-c overwrite-code
	assert_status 0
	assert_eq "$(xargs <"$OUT")" '1 2'
}

test_module_build_is_incremental_and_leaves_the_source_alone() {
	cp -r "$TOP/tests/scripts/modules" driver
	module=$("$TOP/scripts/build-modules" driver | grep misbehave)
	assert_same driver "$TOP/tests/scripts/modules"
	run "$TOP/scripts/build-modules" driver
	assert_eq "$err" ''
	echo '#error changed' >>driver/misbehave.c
	run "$TOP/scripts/build-modules" driver
	assert_status 1
	assert_contains "$err" 'error changed'
	rm -r "${module%/*}"
}

run_tests
