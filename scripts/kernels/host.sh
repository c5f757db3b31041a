# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2154  # fetch-kernel sets $dir
# Lay out the kernel that is installed on this machine like a fetched one.

HOST_MODULES=${SYSROOT:-}/lib/modules

# The running kernel, or else the newest that has headers, as in a container.
host_release() {
	local release
	for release in "$(uname -r)" $(find "$HOST_MODULES/" -mindepth 1 -maxdepth 1 \
		-printf '%f\n' 2>/dev/null | sort -rV); do
		if [ -e "$HOST_MODULES/$release/build/.config" ]; then
			echo "$release"
			return
		fi
	done
	die "no kernel in $HOST_MODULES has headers: install linux-headers-$(uname -r)" \
		"(apt), kernel-devel (dnf) or kernel-default-devel (zypper)"
}

# host_image RELEASE
host_image() {
	local copy="$CACHE/vmlinuz-$1" image closed=''
	for image in "$copy" "${SYSROOT:-}/boot/vmlinuz-$1" "$HOST_MODULES/$1/vmlinuz" \
		"${SYSROOT:-}/boot/Image-$1" "${SYSROOT:-}/boot/image-$1"; do
		if [ -s "$image" ] && [ -r "$image" ]; then
			echo "$image"
			return
		fi
		[ ! -s "$image" ] || closed=$image
	done
	[ -z "$closed" ] ||
		die "only root may read $closed; make a copy with: sudo cat $closed >$copy"
	die "no image of Linux $1 in /boot; if it is elsewhere, copy it to $copy"
}

static_busybox() {
	local name path
	for name in busybox-static busybox.static busybox; do
		if path=$(command -v "$name") && ! ldd "$path" 2>&1 | grep -q 'libc\.'; then
			echo "$path"
			return
		fi
	done
	die "a guest needs a static BusyBox: install busybox-static (apt, zypper)" \
		"or busybox (dnf)"
}

# link_host_kernel RELEASE
link_host_kernel() {
	local image busybox
	image=$(host_image "$1")
	busybox=$(static_busybox)
	case $(uname -m) in
	x86_64) echo amd64 ;;
	i?86) echo i386 ;;
	aarch64) echo arm64 ;;
	s390x) echo s390x ;;
	*) die "guests run on x86, arm64 and s390x, but not on $(uname -m)" ;;
	esac >"$dir/arch"
	echo "$1" >"$dir/release"
	cp "$busybox" "$dir/busybox"
	ln -s "$image" "$dir/image"
	ln -s "$HOST_MODULES/$1" "$dir/modules"
	ln -s modules/build "$dir/headers"
	ln -s headers/.config "$dir/config"
}
