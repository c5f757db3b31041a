# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2034  # the test files use the variables
# For the tests of dbf record, on the synthetic driver beside this file.

. "$(dirname "$0")/helpers.sh"

DRIVER=dbf_test_stock
CONTROL=/proc/dynamic_debug/control
RECORDER=/sys/module/dbf_record
OPTIONS=/run/modprobe.d/dbf-record-$DRIVER.conf

# Give BusyBox's modprobe the modules, as an installation would.
install_modules() {
	need_command dbf
	mkdir -p /run /sbin "/lib/modules/$(uname -r)"
	ln -sf /bin/busybox /sbin/modprobe
	cp /modules/dbf.ko /modules/dbf_record.ko /modules/$DRIVER.ko \
		/modules/dbf_test_keys.ko /modules/dbf_test_mute.ko "/lib/modules/$(uname -r)"
	depmod
}

setup_file() {
	[ "$WORD_SIZE" -eq 8 ] || skip "32-bit kernels cannot record"
	case $(uname -m) in x86_64 | aarch64 | s390x) ;; *) skip "this machine cannot record" ;; esac
	install_modules
	# A marked site that prints is counted in dmesg, and need not reach the console.
	echo 7 >/proc/sys/kernel/printk
}

setup() {
	load_module $DRIVER
	mark_kernel_log
}

try_rmmod() {
	[ ! -d "/sys/module/$1" ] || rmmod "$1" 2>/dev/null
}

teardown() {
	dbf record --stop
	unload $DRIVER dbf_test_keys dbf_test_mute
	wait_until 60 try_rmmod dbf_record
	unload dbf
	load_dbf
}

speak() {
	for speech; do echo "$speech" >/sys/module/$DRIVER/parameters/say; done
}

# load_as_modprobe_would [PARAMETER...]: BusyBox's does not read /run/modprobe.d.
# shellcheck disable=SC2120  # not every file gives the argument
load_as_modprobe_would() {
	load_module $DRIVER "$(sed "s/^options $DRIVER //; s/\\\\\\\\/\\\\/g" $OPTIONS)" "$@"
}

# flags [MODULE]: each site's place and flags.
flags() {
	grep -F " [${1:-$DRIVER}]" $CONTROL | cut -d' ' -f1-3
}

# shellcheck disable=SC2120  # not every file gives the argument
marked() {
	flags "$@" | grep -c ' =plt$' || true
}

# messages [LOG]: their texts.
# shellcheck disable=SC2120  # not every file gives the argument
messages() {
	dbf show "${1:-$DRIVER}" | sed -n 's/^[^]]*\]: //p'
}

assert_messages() {
	assert_lines "$(messages)" "$@"
}

debug_lines() {
	dmesg -r | sed -n 's/^<7>\[[^]]*\] //p'
}

# assert_refusal TEXT ARGUMENT...: the command says so, and changes nothing.
assert_refusal() {
	local cause="$1" before

	shift
	before=$(flags; cat $RECORDER/parameters/record /run/modprobe.d/* 2>/dev/null || true)
	run dbf record "$@"
	assert_ne "$status" 0 "the status of dbf record $*"
	assert_contains "$err" "$cause"
	assert_eq "$(flags; cat $RECORDER/parameters/record /run/modprobe.d/* 2>/dev/null || true)" \
		"$before" "the state"
}
