# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2154  # fetch-kernel sets $name, $work and $dir
# Unpack one of Debian's kernels with its headers, its debuginfo, or the source.

SOURCE_PACKAGE=linux-source-6.12

# The packages name each other by absolute paths, or by way of /lib.
repoint_headers() {
	local root="$dir/root" kbuild tree
	kbuild=$(echo "$root"/usr/lib/linux-kbuild-*)
	for tree in "$root"/usr/src/linux-headers-*; do
		ln -sfn "$kbuild/scripts" "$tree/scripts"
		ln -sfn "$kbuild/tools" "$tree/tools"
	done
	sed -i "s|\\([ =]\\)/usr/src/|\\1$root/usr/src/|" "$dir/headers/Makefile"
	# With this file there, every module's build would need pahole for BTF.
	rm -f "$dir/headers/vmlinux"
}

# link NAME TEST...: to the first thing in the unpacked packages that find(1) finds.
link() {
	local link="$dir/$1"
	shift
	ln -s "$(cd "$dir" && find root "$@" -print -quit)" "$link"
}

# parts_of RELEASE: its packages. Newer images come in three.
parts_of() {
	echo "linux-image-$1" "linux-headers-$1"
	dependencies "linux-image-$1" '^linux-(base|binary|modules)-[0-9]'
	dependencies "linux-headers-$1" '^linux-.*-common'
}

# newest_release METAPACKAGE. A mirror may name packages that it does not have
# yet; then one of the releases before will do.
newest_release() {
	local newest alike release part
	newest=$(dependencies "$1" '^linux-image-[0-9]') || exit
	alike=$(echo "$newest" | sed -E 's/\+/[+]/; s/\.[-0-9.]*[0-9]/[-0-9.]+/')
	for release in $(private_apt apt-cache pkgnames linux-image- | grep -Ex "$alike" |
		sort -rV | sed -n "/^$newest\$/,\$s/^linux-image-//p" | head -n 5); do
		for part in $(parts_of "$release"); do
			download "$part" || continue 2
		done
		echo "$release"
		return
	done
	give_up "cannot download $newest for $apt_arch from $apt_suite"
}

# fetch_stock SUITE ARCH FLAVOUR
fetch_stock() {
	local root="$dir/root" image release headers kbuild
	say "fetching Debian's kernel $name into $dir"
	use_suite "$1" "$2"
	case $1 in *-backports) image=linux-image-$3/$1 ;; *) image=linux-image-$3 ;; esac
	release=$(newest_release "$image")
	headers=linux-headers-$release
	kbuild=$(dependencies "$headers" '^linux-kbuild-')
	# shellcheck disable=SC2046  # one word a package
	unpack "$root" $(parts_of "$release")
	echo "$release" >"$dir/release"
	link image -type f -name 'vmlinu[xz]*' ! -path '*/src/*'
	link modules -type d -path "*lib/modules/$release" -exec test -d {}/kernel \;
	ln -s "root/usr/src/$headers" "$dir/headers"
	ln -s headers/.config "$dir/config"

	use_suite "$1"
	unpack "$root" "$kbuild"
	repoint_headers
	[ "$(os_release VERSION_CODENAME)" = "${1%-backports}" ] ||
		add_compiler "$root" "$2" "$kbuild"
	# Debian 12, where BusyBox comes from, has no riscv64.
	[ "$2" = riscv64 ] || add_busybox "$2"
	echo "$2" >"$dir/arch"
}

# fetch_vmlinux RELEASE SUITE ARCH. The rest of the package takes gigabytes.
fetch_vmlinux() {
	local package="linux-image-$1-dbg"
	say "fetching the debuginfo of $1 into $dir"
	use_suite "$2" "$3"
	download "$package" || give_up "cannot download $package from $apt_suite"
	dpkg-deb --fsys-tarfile "$work/$package"_*.deb 2>/dev/null |
		tar -xO --occurrence=1 "./usr/lib/debug/boot/vmlinux-$1" >"$dir/vmlinux"
}

# Left out: bulk that nothing here builds, and the original s390dbf.
fetch_source() {
	say "fetching the kernel's source into $dir"
	use_suite bookworm
	unpack "$work/source" "$SOURCE_PACKAGE"
	xz -dcT0 "$work/source/usr/src/$SOURCE_PACKAGE.tar.xz" |
		tar -x -C "$dir" --strip-components=1 \
			--exclude='*/arch/s390/kernel' --exclude='*/arch/s390/include' \
			--exclude='*/drivers/gpu/drm/amd/include' \
			--exclude='*/arch/*/boot/dts'
}
