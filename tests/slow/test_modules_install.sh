#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# "make modules_install" with other compilers, always under a scratch root.

. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/install/helpers.sh"

# install_for KERNEL VARIABLE...: sets $module.
install_for() {
	kernel=$1
	shift
	BUILD=$PWD/build make -sC "$TOP" modules_install \
		KDIR="$(kernel_file "$kernel" headers)" "$@"
	updates=root/lib/modules/$(cat "$(kernel_file "$kernel" release)")/updates
	assert grep -qw dbf_register "$updates/dbf.symvers"
	[ ! -e "$updates/dbf.ko.xz" ] || unxz "$updates/dbf.ko.xz"
	module=$updates/dbf.ko
	assert_eq "$(find root -name '*.ko*' | sort | sed 's/\.xz$//' | xargs)" \
		"$module $updates/dbf_record.ko"
	assert_eq "dbf $(modinfo -F version "$module")" "$("$DBF" --version)"
}

test_cross_compiler_is_used() {
	need_command aarch64-linux-gnu-gcc
	install_for arm64 ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu- DESTDIR="$PWD/root"
	assert_contains "$(readelf -h "$module")" AArch64
}

# Debian's headers insist on gcc, and the test kernel's flags are gcc's, so this
# takes a tree that was configured for clang.
test_llvm_is_used_and_has_no_warning() {
	need_command clang ld.lld llvm-objcopy
	source=$("$TOP/scripts/fetch-kernel" source)
	make -sC "$source" O="$PWD/linux" LLVM=1 tinyconfig
	"$source/scripts/config" --file linux/.config -e 64BIT -e MODULES -e SMP \
		-e PRINTK -e DEBUG_FS -e SYSFS -e PROC_FS -e PROC_SYSCTL -e FTRACE \
		-e ENABLE_DEFAULT_TRACERS -e KPROBES -e DYNAMIC_DEBUG -e NET \
		-e REMOTEPROC -e ALLOW_DEV_COREDUMP
	make -sC linux -j"$(nproc)" LLVM=1 olddefconfig modules_prepare
	BUILD=$PWD/build make -sC "$TOP" modules_install KDIR="$PWD/linux" LLVM=1 \
		KCFLAGS=-Werror KBUILD_MODPOST_WARN=1 INSTALL_MOD_PATH="$PWD/root"
	assert_contains "$(readelf -p .comment root/lib/modules/*/updates/dbf.ko)" clang
}

run_tests
