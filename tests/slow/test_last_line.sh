#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# kdump starts before printk has stored the last line of an oops. A dump has it too.

. "$(dirname "$0")/../harness/lib.sh"

test_dump_ends_with_the_last_line_that_the_console_got() {
	kernel=$("$TOP/scripts/fetch-kernel" 6.12)
	head -c 512 /dev/zero >initramfs
	# The second kernel finds no root, and its panic ends the guest.
	# shellcheck disable=SC2016  # for the guest's shell
	"$GUEST" -k 6.12 --modules "$TOP/tests/guest/modules" --append crashkernel=192M \
		--file "$kernel/image:/image" --file initramfs --panic --allow oops \
		--program "$TOP/tests/harness/dump/load-kdump.c" --console console --dump vmcore -c '
		load-kdump "$(sed "s/crashkernel=[^ ]*//" /proc/cmdline) nr_cpus=1 irqpoll reset_devices" || exit
		echo 1 >/proc/sys/kernel/panic_on_oops
		insmod /modules/dbf_test.ko
		echo oops null >/proc/dbf_test'
	"$DBF" show --from vmcore --dmesg --format json | jq -r 'select(.log == "kernel").text' |
		sed -n '/^BUG: /,$p' >mirrored
	assert_match "$(tail -n 1 mirrored)" '^CR2: 0+$'
	tr -d '\r' <console | sed -n 's/^\[[ 0-9.]*\] //; /^BUG: /,/^CR2: 0*$/p' |
		assert_same mirrored -
}

run_tests
