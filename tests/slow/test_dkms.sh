#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# From the packages and from a clone: install into a scratch Debian, let DKMS build
# dbf and the template there, boot them, crash, and read the dump.

. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/install/helpers.sh"

# inside COMMAND...: in ./root, which sees the cached kernels. The mounts belong to
# a namespace that ends with the command, so none is left when ./root is removed.
inside() {
	# shellcheck disable=SC2016  # for the inner shell
	unshare --mount --pid --fork sh -ec '
		mkdir -p "root$0"
		mount --bind -o ro "$0" "root$0"
		mount -t proc -o ro proc root/proc
		exec chroot root env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin \
			DEBIAN_FRONTEND=noninteractive "$@"' \
		"$(dirname "$(kernel_file 6.1 '')")" "$@"
}

apt_install() {
	inside apt-get -qy --no-install-recommends install "$@"
}

setup_file() {
	need_command debootstrap git lintian unshare
	[ "$(id -u)" -eq 0 ] || skip "a scratch root needs root"
	git -C "$TOP" rev-parse HEAD || skip "this is no git checkout"
	unshare --mount debootstrap --variant=minbase bookworm root
	# Nothing in there may reach the running kernel.
	for program in modprobe insmod rmmod; do
		inside dpkg-divert --rename "/sbin/$program"
	done
	apt_install dkms openssl libelf1
}

setup() {
	cp -a "$FILE_SCRATCH/root" root
	git clone -q "file://$TOP" clone
}

release() {
	cat "$(kernel_file "$1" release)"
}

# add_headers KERNEL: as its package of headers would.
add_headers() {
	mkdir -p "root/lib/modules/$(release "$1")"
	ln -s "$(kernel_file "$1" headers)" "root/lib/modules/$(release "$1")/build"
}

# add_driver TEMPLATE KERNEL: under a name that DKMS would build before "dbf".
add_driver() {
	cp -R "root$1" root/acme
	sed -i 's/^PACKAGE_NAME=.*/PACKAGE_NAME="acme"/' root/acme/dkms.conf
	inside dkms install /acme -k "$(release "$2")"
}

# crash_and_read KERNEL
crash_and_read() {
	modules=root/lib/modules/$(release "$1")/updates/dkms
	assert_eq "dbf $(modinfo -F version "$modules/dbf.ko")" "$(inside dbf --version)"
	assert_contains "$(modinfo -F signer "$modules/dbf.ko")" DKMS
	"$GUEST" -k "$1" --no-dbf --file "$modules:/dkms" --panic --dump root/vmcore -c '
		insmod /dkms/dbf.ko && insmod /dkms/mydriver.ko &&
		echo start >/dev/mydriver && echo c >/proc/sysrq-trigger'
	run inside dbf show --from /vmcore
	assert_status 0
	assert_match "$out" 'mydriver_write.*command of 6 bytes$'
}

test_packages_install_survive_a_kernel_upgrade_and_leave_nothing() {
	make -C clone deb
	run lintian --fail-on error,warning clone/build/deb/*.changes
	assert_status 0
	cp clone/build/deb/dbf-dkms_*.deb root/dkms.deb
	cp clone/build/deb/dbf-tools_*.deb root/tools.deb
	add_headers 6.1
	apt_install /dkms.deb /tools.deb
	add_driver /usr/share/dbf/template 6.1
	crash_and_read 6.1

	add_headers 6.12
	inside /etc/kernel/header_postinst.d/dkms "$(release 6.12)"
	crash_and_read 6.12

	inside dkms remove acme/1.0 --all
	inside apt-get -qy purge dbf-dkms dbf-tools
	assert_eq "$(find root/usr root/var/lib/dkms -path root/usr/src/acme-1.0 -prune \
		-o \( -name 'dbf*' -o -name 'libdbf*' \) -print)" ""
}

test_clone_installs_and_dkms_builds_from_it() {
	make -C clone -j"$(nproc)" install DESTDIR="$PWD/root"
	rm -rf clone
	apt_install libarchive13 libcsv3 libjson-c5 liblzo2-2 libsnappy1v5
	add_headers 6.12
	inside sh -c "dkms install /usr/local/src/dbf-* -k $(release 6.12)"
	add_driver /usr/local/share/dbf/template 6.12
	crash_and_read 6.12

	# By hand too, with the Makefile and nothing else.
	inside make -C /acme KDIR="/lib/modules/$(release 6.12)/build"
	assert_eq "$(modinfo -F depends root/acme/mydriver.ko)" dbf
}

run_tests
