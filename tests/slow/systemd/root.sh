# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# A Debian 13 with systemd, DKMS, kdump-tools, sos and reportbug, in ./root.
# The work is done in a chroot, which is far faster than an emulated guest.

PACKAGES='linux-image-amd64 linux-headers-amd64 dkms kdump-tools makedumpfile dbus sos
	reportbug libarchive13t64 libcsv3 libjson-c5 liblzo2-2 libsnappy1v5 openssl xz-utils zstd'

# inside COMMAND...: nothing in there can load code into the running kernel, and
# the mount ends with the command.
inside() {
	unshare --mount --pid --fork sh -ec '
		mount -t proc -o ro proc root/proc
		exec setpriv --bounding-set -sys_module,-sys_boot chroot root env -i \
			PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "$@"' sh "$@"
}

apt_install() {
	inside apt-get -qy --no-install-recommends install "$@"
}

bootstrap() {
	unshare --mount debootstrap --variant=minbase \
		--include=systemd,systemd-sysv,udev,kmod,procps trixie root \
		${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"}
	printf '#!/bin/sh\nexit 101\n' >root/usr/sbin/policy-rc.d
	chmod +x root/usr/sbin/policy-rc.d
	echo force-unsafe-io >root/etc/dpkg/dpkg.cfg.d/fast
	apt_install initramfs-tools
	sed -i 's/^update_initramfs=.*/update_initramfs=no/' \
		root/etc/initramfs-tools/update-initramfs.conf
	echo MODULES=list >root/etc/initramfs-tools/conf.d/small
	printf '%s\n' virtio_pci virtio_blk ext4 >>root/etc/initramfs-tools/modules
	printf '%s\n' 'kdump-tools kdump-tools/use_kdump boolean true' \
		'kexec-tools kexec-tools/load_kexec boolean false' |
		inside debconf-set-selections
	# shellcheck disable=SC2086  # one word a package
	apt_install $PACKAGES
	inside apt-get clean
}

# copy_root: from the cache, where the first call puts it.
copy_root() {
	cached=${XDG_CACHE_HOME:-$HOME/.cache}/dbf/debian-13-$(echo "$PACKAGES" | md5sum |
		cut -c1-8)
	mkdir -p "$cached"
	(
		flock 9
		cd "$cached" || exit
		[ ! -e complete ] || exit 0
		rm -rf root
		bootstrap
		touch complete
	) 9>"$cached.lock"
	cp -a "$cached/root" root
}

# make_disk: ./disk, ./vmlinuz and ./initrd.
make_disk() {
	release=$(ls root/usr/lib/modules)
	inside mkinitramfs -o "/boot/initrd.img-$release" "$release"
	cp "root/boot/vmlinuz-$release" vmlinuz
	cp "root/boot/initrd.img-$release" initrd
	# Without both, the guest would make kdump's initramfs, under emulation.
	mkdir -p root/var/lib/kdump
	cp initrd "root/var/lib/kdump/initrd.img-$release"
	cp root/etc/kdump/sysctl.conf "root/var/lib/kdump/latest_sysctls-$release"

	inside systemctl mask ldconfig.service timers.target getty.target
	mkdir -p root/etc/systemd/system.conf.d
	printf '%s\n' '[Manager]' DefaultDeviceTimeoutSec=900 DefaultTimeoutStartSec=900 \
		>root/etc/systemd/system.conf.d/emulated.conf
	echo '/dev/vda / ext4 defaults 0 0' >root/etc/fstab
	echo guest >root/etc/hostname
	rm -f root/usr/sbin/policy-rc.d disk
	mke2fs -q -t ext4 -d root disk 4G
}
