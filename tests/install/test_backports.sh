#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Vendors backport: dbf must build for what a kernel has, whatever its version
# says. Each test edits a copy of Debian's headers.
# slow: copies a tree of headers for each test

. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/install/helpers.sh"

# copy_headers KERNEL: as links, which an edit replaces. Sets $kdir and $common.
copy_headers() {
	kdir=$(realpath "$(kernel_file "$1" headers)")
	cp -as "${kdir%/*}" src
	sed "s|${kdir%/*}|$PWD/src|" "$kdir/Makefile" >Makefile
	kdir=$PWD/src/${kdir##*/} common=$(echo "$PWD"/src/*-common)
	mv Makefile "$kdir"
	# kbuild takes the tree to be where this file really is.
	sed -i '' "$common/Makefile"
}

# claim_version MAJOR MINOR
claim_version() {
	sed -i "s/\\(LINUX_VERSION_CODE\\) .*/\\1 $(($1 << 16 | $2 << 8))/" \
		"$kdir/include/generated/uapi/linux/version.h"
}

# Compile a user of each choice in compat.h, and set $uses to what it refers to.
compile() {
	rm -rf module
	mkdir module
	cp -R "$TOP/Kbuild" "$TOP/kernel" "$TOP/include" module
	echo 'dbf-y += kernel/user.o' >>module/Kbuild
	cat >module/kernel/user.c <<-EOF
		void per_cpu_flag(void), console_tracepoint(void), cma_pages(void);
		void user(struct hrtimer *timer, struct zone *zone);

		void user(struct hrtimer *timer, struct zone *zone)
		{
			dbf_hrtimer_setup(timer, NULL, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
			if (DBF_WQ_PERCPU != 0)
				per_cpu_flag();
			if (DBF_HAVE_PRINTK_PROBE)
				console_tracepoint();
			if (dbf_zone_cma_pages(zone))
				cma_pages();
		}
	EOF
	run make -sC "$kdir" M="$PWD/module" KCFLAGS='-g0 -Werror' kernel/user.o
	assert_status 0
	uses=$(nm -uj module/kernel/user.o | grep -v ^__ | xargs)
}

test_old_version_with_new_interfaces() {
	copy_headers latest
	claim_version 5 10
	sed -i '$a #define CONFIG_CMA 1' "$kdir/include/generated/autoconf.h"
	compile
	assert_eq "$uses" 'cma_pages console_tracepoint hrtimer_setup per_cpu_flag'
}

test_new_version_with_old_interfaces() {
	copy_headers 5.10
	claim_version 7 0
	sed -i '$a #define CONFIG_CMA 1' "$kdir/include/generated/autoconf.h"
	compile
	assert_eq "$uses" hrtimer_init
}

# As RHEL 10.2 has it.
test_6_12_without_hrtimer_init() {
	copy_headers 6.12
	sed -i 's/void hrtimer_init(struct hrtimer \*timer,/void hrtimer_setup(void *, void *,/
		/hrtimer_init(/d' "$common/include/linux/hrtimer.h"
	compile
	assert_contains "$uses" hrtimer_setup
}

# As RHEL 9.5 has it.
test_tracepoint_is_used_wherever_it_is_exported() {
	copy_headers 6.1
	sed -i '$a 0x00000000\t__tracepoint_console\tvmlinux\tEXPORT_SYMBOL_GPL\t' \
		"$kdir/Module.symvers"
	compile
	assert_contains "$uses" console_tracepoint
}

# As with CONFIG_TRIM_UNUSED_KSYMS: the source exports it, and the kernel does not.
test_tracepoint_is_not_used_where_its_export_was_dropped() {
	copy_headers 6.12
	mkdir -p "$common/kernel/printk"
	echo 'EXPORT_TRACEPOINT_SYMBOL_GPL(console);' >"$common/kernel/printk/printk.c"
	sed -i /__tracepoint_console/d "$kdir/Module.symvers"
	compile
	assert_not_contains "$uses" console_tracepoint

	# A tree that is only prepared has nothing but the source to go by.
	rm "$kdir/Module.symvers"
	compile
	assert_contains "$uses" console_tracepoint
}

run_tests
