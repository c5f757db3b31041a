# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2154  # fetch-kernel and apt.sh set the variables
# Run programs of another Debian release than the host's: compilers, QEMU and herd7.

triplet_of() {
	case $1 in
	amd64 | i386) echo x86_64-linux-gnu ;;
	arm64) echo aarch64-linux-gnu ;;
	armhf) echo arm-linux-gnueabihf ;;
	ppc64el) echo powerpc64le-linux-gnu ;;
	*) echo "$1-linux-gnu" ;;
	esac
}

# wrap_programs ROOT: replace each by a script that starts it with ROOT's libraries.
wrap_programs() {
	local lib loader program
	lib=lib/$(triplet_of "$apt_arch")
	loader=$(ldd /bin/sh | grep -o '/[^ ]*/ld[^ /]*\.so[^ ]*' | tail -n 1)
	[ ! -e "$1/usr/$lib/${loader##*/}" ] || loader=$1/usr/$lib/${loader##*/}
	find "$1/usr" -type f -perm -u+x ! -name '*.so*' ! -path "$1/usr/src/*" \
		>"$work/programs"
	while read -r program; do
		[ "$(head -c4 "$program" | tail -c3)" = ELF ] || continue
		mv "$program" "$program.elf"
		# gcc, modpost and objtool find their other parts by argv[0].
		cat >"$program" <<-EOF
			#!/bin/sh
			exec $loader --argv0 "\$0" --library-path $1/usr/$lib:$1/$lib $program.elf "\$@"
		EOF
		chmod +x "$program"
	done <"$work/programs"
}

# add_programs ROOT PACKAGE...: with all that they depend on.
add_programs() {
	local root="$1" archives="$apt_state/archives" package
	shift
	say "  $1, with its libraries"
	private_apt apt-get -qq -y --download-only --no-install-recommends \
		install "$@" >&2 || give_up "cannot download $1 from $apt_suite"
	# The host's C library also runs what was built for an older one.
	if dpkg --compare-versions "$(dpkg-deb -f "$archives"/libc6_*.deb Version)" \
		lt "$(getconf GNU_LIBC_VERSION | cut -d' ' -f2)"; then
		rm "$archives"/libc6_*.deb
	fi
	for package in "$archives"/*.deb; do
		# The sanitizers' libraries are large, and nothing here links with them.
		case ${package##*/} in lib*san[0-9]*) continue ;; esac
		dpkg-deb -x "$package" "$root"
	done
	wrap_programs "$root"
}

# add_compiler ROOT ARCH KBUILD: the one that built the kernel in $dir, and the
# libraries that the package KBUILD needs.
add_compiler() {
	local root="$1" triplet gcc cc1
	triplet=$(triplet_of "$2")
	gcc=gcc-$(($(sed -n 's/^CONFIG_GCC_VERSION=//p' "$dir/config") / 10000))
	[ "$triplet" = "$(triplet_of "$apt_arch")" ] || gcc=$gcc-$(echo "$triplet" | tr _ -)
	# shellcheck disable=SC2046  # one word a package
	add_programs "$root" "$gcc" $(dependencies "$3" '^lib')
	echo "override CROSS_COMPILE = $root/usr/bin/$triplet-" \
		>>"$dir/headers/.kernelvariables"
	# gcc looks for the assembler beside cc1, before it tries PATH.
	cc1=$(find "$root/usr" -name cc1)
	ln -s "$root/usr/bin/$triplet-as" "${cc1%/*}/as"
}

fetch_qemu_for_s390x() {
	say "fetching QEMU 10 for s390x into $dir"
	use_suite trixie
	add_programs "$dir/root" qemu-system-s390x
	cat >"$dir/qemu-system-s390x" <<-EOF
		#!/bin/sh
		export QEMU_MODULE_DIR=$dir/root/usr/lib/$(triplet_of "$apt_arch")/qemu
		exec $dir/root/usr/bin/qemu-system-s390x -L $dir/root/usr/share/qemu "\$@"
	EOF
	chmod +x "$dir/qemu-system-s390x"
}

fetch_herd7() {
	local library
	say "fetching herd7 into $dir"
	use_suite sid
	add_programs "$dir/root" herdtools7
	# The package's other programs take over 200 MB.
	find "$dir/root/usr/bin" ! -type d ! -name 'herd7*' -delete
	library=$(find "$dir/root" -name stdlib.cat -print -quit)
	cat >"$dir/herd7" <<-EOF
		#!/bin/sh
		exec $dir/root/usr/bin/herd7 -set-libdir ${library%/*} "\$@"
	EOF
	chmod +x "$dir/herd7"
}
