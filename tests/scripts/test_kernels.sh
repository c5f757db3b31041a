#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# scripts/fetch-kernel: the host's own kernel, a bad mirror, and options for the test kernel.

# shellcheck source=../harness/lib.sh
. "$(dirname "$0")/../harness/lib.sh"

FETCH=$TOP/scripts/fetch-kernel

# A system that is not Debian. It has Debian's 6.12 installed, with none but the
# modules for virtio.
setup() {
	stock=$("$FETCH" 6.12)
	release=$(cat "$stock/release")
	modules=lib/modules/$release
	mkdir -p bin boot etc "$modules"
	echo ID=fedora >etc/os-release
	cp "$stock/image" "boot/vmlinuz-$release"
	cp "$stock/busybox" bin/busybox-static
	cp "$stock"/modules/modules.* "$modules"
	ln -s "$stock/headers" "$modules/build"
	(cd "$stock/modules" && find . -name 'virtio*' -type f \
		-exec cp --parents -t "$SCRATCH/$modules" {} +)
	unset DEBIAN_MIRROR
}

on_that_host() {
	run env SYSROOT="$SCRATCH" XDG_CACHE_HOME="$SCRATCH/cache" PATH="$SCRATCH/bin:$PATH" "$@"
}

test_other_system_boots_its_own_kernel_with_zstd_modules() {
	for module in $(find lib -name 'virtio_balloon.ko*' | head -n 1); do
		xz -dcf "$module" | zstd -qo "${module%.ko*}.ko.zst"
		rm "$module"
	done
	assert_ne "$(find lib -name '*.zst')" ''
	# The trial of KVM need not be repeated.
	mkdir -p cache/dbf
	cp "$stock/../../kvm" cache/dbf 2>/dev/null || true
	# shellcheck disable=SC2016  # for the guest
	on_that_host "$GUEST" --bare --cold --stock virtio_balloon \
		-c 'echo $GUEST_KERNEL $(uname -r) /sys/module/virtio_bal*'
	assert_status 0
	assert_eq "$out" "host $release /sys/module/virtio_balloon"
}

test_image_that_only_root_may_read_has_a_way_out() {
	# Root reads everything, so another user asks, and needs files within reach.
	[ "$(id -u)" -ne 0 ] || set -- setpriv --reuid 65534 --regid 65534 --clear-groups
	rm "$modules/build"
	mkdir -p "$modules/build" cache/dbf
	cp -R "$TOP/scripts" .
	cp "$stock/config" "$modules/build/.config"
	chmod -R a+rwX .
	chmod 0 "boot/vmlinuz-$release"
	on_that_host "$@" scripts/fetch-kernel host
	assert_status 1
	copy=$SCRATCH/cache/dbf/vmlinuz-$release
	assert_contains "$err" "sudo cat $SCRATCH/boot/vmlinuz-$release >$copy"
	install -m 644 "$stock/image" "$copy"
	on_that_host "$@" scripts/fetch-kernel host
	assert_status 0
	assert_same "$out/image" "$stock/image"
}

test_missing_headers_are_named_for_each_package_manager() {
	rm "$modules/build"
	on_that_host "$FETCH" host
	assert_status 1
	assert_match "$err" 'linux-headers-.*apt.*kernel-devel \(dnf\).*zypper'
}

test_mirror_that_apt_refuses_is_named_as_the_cause() {
	need_command apt-get
	for name in 5.10 source herd7; do
		on_that_host DEBIAN_MIRROR="file:$SCRATCH/mirror" "$FETCH" $name
		assert_status 1
		assert_match "$err" "^E: .*file:$SCRATCH/mirror .*Release"
	done
}

test_fragment_that_changes_nothing_is_the_same_kernel() {
	last=$(tail -n 1 "$TOP/scripts/test-kernel.config")
	printf '\357\273\277# saved on Windows\r\n\r\n  %s \r\n' "$last" >fragment
	assert_eq "$(KCONFIG_FRAGMENT=fragment timeout 60 "$FETCH" test)" "$("$FETCH" test)"
}

test_line_of_a_fragment_that_is_no_option_is_named() {
	printf '%s\n' CONFIG_I2C=y 'I2C_STUB=m' >fragment
	run "$GUEST" --kconfig fragment -c true
	assert_status 125
	assert_contains "$err" 'fragment: line 2 is not CONFIG_NAME=VALUE'
	run "$GUEST" -k 6.12 --kconfig fragment -c true
	assert_status 2
}

test_option_that_kconfig_drops_is_named_before_the_build() {
	[ -n "${SLOW:-}" ] || skip "configuring a kernel is left to make test-all"
	printf '%s\n' CONFIG_I2C=y CONFIG_BLK_DEV_NVME=m >fragment
	mkdir -p cache/dbf
	ln -s "$("$FETCH" source)" cache/dbf/source
	on_that_host "$GUEST" --kconfig fragment -c true
	assert_status 125
	assert_match "$err" '^CONFIG_BLK_DEV_NVME=m$'
	assert_not_contains "$err" CONFIG_I2C
}

run_tests
