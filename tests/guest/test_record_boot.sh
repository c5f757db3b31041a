#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# /etc/dbf/record.conf, with the initramfs's script and the real modprobe.
#
# kernels: 6.12
# slow kernels: test 5.10 latest
# guest: --modules tests/guest/record --program kmod --file scripts/dist/hooks:/boot/hooks
. "$(dirname "$0")/record/helpers.sh"

setup() {
	mkdir -p /etc/dbf /etc/modprobe.d
	ln -sf /bin/kmod /sbin/modprobe
	ln -sf /bin/kmod /sbin/depmod
	/sbin/depmod 2>/dev/null
	rm -f /etc/modprobe.d/*
	echo "$DRIVER --except 'format \"ft; \"'" >/etc/dbf/record.conf
	unload dbf
	mark_kernel_log
}

boot() {
	/boot/hooks/initramfs-script
	/sbin/modprobe $DRIVER
	speak pair
}

test_driver_is_recorded_from_its_init() {
	boot
	assert_messages probing right
	assert_eq "$(debug_lines)" ''
}

# For such a module, modprobe would run no "install" rule.
test_driver_with_a_soft_dependency_is_recorded_too() {
	echo "softdep $DRIVER pre: dbf_test_mute" >/etc/modprobe.d/soft.conf
	boot
	assert_messages probing right
	assert test -d /sys/module/dbf_test_mute
}

test_unit_goes_on_where_the_initramfs_began() {
	boot
	dbf record --config /etc/dbf/record.conf
	/sbin/modprobe -r $DRIVER
	/sbin/modprobe $DRIVER
	assert_messages probing right leaving probing
}

test_driver_loads_as_ever_if_dbf_does_not() {
	echo 'options dbf logs=malformed' >/etc/modprobe.d/broken.conf
	boot
	assert_not test -d /sys/module/dbf
	assert_eq "$(marked)" 0
	assert_eq "$(debug_lines)" ''
}

test_driver_loads_as_ever_after_a_stop() {
	boot
	dbf record --stop
	/sbin/modprobe -r $DRIVER
	/sbin/modprobe $DRIVER
	assert_eq "$(marked)" 0
	assert_eq "$(debug_lines)" ''
}

test_operators_own_dyndbg_is_not_overridden() {
	echo "options $DRIVER dyndbg=+p" >/etc/modprobe.d/own.conf
	boot
	assert_contains "$(debug_lines)" right
	rmmod $DRIVER
	run dbf record $DRIVER
	assert_contains "$err" 'it has an option dyndbg= already'
}

run_tests
