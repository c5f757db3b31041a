# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2154  # fetch-kernel sets $dir
# Build the test kernel, a small one with every checker on.

TEST_CONFIG=$TOP/scripts/test-kernel.config
# Modules are instrumented in full. Of the test kernel itself, KASAN watches the
# directories that handle a module's memory, and UBSAN none.
WATCHED='fs fs/% kernel kernel/module kernel/printk lib lib/kunit'

# The user's options, if any, written as Kconfig writes them.
fragment_options() {
	local lines bad
	[ -n "${KCONFIG_FRAGMENT:-}" ] || return 0
	lines=$(LC_ALL=C sed 's/^\xef\xbb\xbf//; s/^[[:space:]]*//; s/[[:space:]]*$//' \
		"$KCONFIG_FRAGMENT") || die "cannot read $KCONFIG_FRAGMENT"
	bad=$(echo "$lines" | grep -anEv -m1 '^(#|$|CONFIG_\w+=.)') &&
		die "$KCONFIG_FRAGMENT: line ${bad%%:*} is not CONFIG_NAME=VALUE"
	echo "$lines" | sed -En 's/^(CONFIG_\w+)=n$/# \1 is not set/
		/^(CONFIG_|# CONFIG_\w+ is not set$)/p'
}

# Where both name an option, the user's line wins.
test_options() {
	local own
	own=$(fragment_options) || exit
	{ grep -E '^(# )?CONFIG_' "$TEST_CONFIG" && echo "$own"; } | tac |
		awk -F'[ =]' 'NF && !seen[$1 == "#" ? $2 : $1]++' | tac
}

test_kernel_checksum() {
	local options
	options=$(test_options) || exit
	printf '%s\n' "$options" "$WATCHED" | md5sum | cut -c1-8
}

# configure_test_kernel SOURCE
configure_test_kernel() {
	local config="$dir/headers/.config" ignored
	{
		make -s -C "$1" O="$dir/headers" tinyconfig &&
			test_options >>"$config" && make -s -C "$dir/headers" olddefconfig
	} >"$dir/build.log" 2>&1 || build_failed
	ignored=$(test_options | grep -vxFf "$config" | while read -r option rest; do
		[ "$option" = '#' ] && ! grep -q "^${rest%% *}=" "$config" ||
			echo "$option${rest:+ $rest}"
	done)
	[ -z "$ignored" ] || die "Kconfig did not take these options; check their" \
		"spelling, and add what they depend on:
$ignored"
}

build_failed() {
	tail -n 20 "$dir/build.log" >&2
	die "the test kernel did not build: see $dir/build.log"
}

# One line for every hundred objects.
show_progress() {
	tee -a "$dir/build.log" | {
		count=0
		while read -r tool _; do
			[ "$tool" = CC ] || continue
			count=$((count + 1))
			[ $((count % 100)) -ne 0 ] || say "  $count objects"
		done
	}
}

build_test_kernel() {
	local source
	source=$("$0" source)
	# Nothing meant for another kernel's build may reach this one.
	unset MAKEFLAGS ARCH CROSS_COMPILE LLVM KCFLAGS
	configure_test_kernel "$source"
	say "building the test kernel in $dir (750 objects or more, once)"
	[ -n "${KCONFIG_FRAGMENT:-}" ] || say "  it has no block layer, network or I2C;" \
		"scripts/guest --kconfig adds options"
	nice make -C "$dir/headers" -j"$(nproc)" UBSAN_SANITIZE=n \
		KASAN_SANITIZE="\$(if \$(filter $WATCHED,\$(obj)),y,n)" \
		bzImage modules 2>&1 | show_progress
	if [ ! -s "$dir/headers/Module.symvers" ] ||
		[ ! -s "$dir/headers/arch/x86/boot/bzImage" ]; then
		build_failed
	fi
	add_busybox amd64
	echo amd64 >"$dir/arch"
	cp "$dir/headers/include/config/kernel.release" "$dir/release"
	ln -s headers "$dir/modules"
	ln -s headers/arch/x86/boot/bzImage "$dir/image"
	ln -s headers/.config "$dir/config"
}
