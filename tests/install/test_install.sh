#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# "make install" and "make uninstall", always under a DESTDIR.

. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/install/helpers.sh"

setup_file() {
	need_command sphinx-build
	(umask 077 && make -j2 -sC "$TOP" install DESTDIR="$PWD" prefix=/usr KDIR=/nowhere)
}

setup() {
	usr=$FILE_SCRATCH/usr
	version=$("$DBF" --version | cut -d' ' -f2)
}

libdbf_config() {
	PKG_CONFIG_SYSROOT_DIR=$FILE_SCRATCH PKG_CONFIG_LIBDIR=$usr/lib/pkgconfig \
		pkg-config "$@" libdbf
}

test_command_library_and_dkms_have_one_version() {
	assert_match "$version" '^[0-9]+\.[0-9]+\.[0-9]+$'
	assert_eq "$("$usr/bin/dbf" --version)" "dbf $version"
	assert_eq "$(libdbf_config --modversion)" "$version"
	assert grep -qx "PACKAGE_VERSION=\"$version\"" "$usr/src/dbf-$version/dkms.conf"
}

# shellcheck disable=SC2046  # one word a flag
test_programs_link_by_pkg_config_shared_and_static() {
	cat >main.c <<-EOF
		#include <libdbf.h>
		int main(void)
		{
			puts(dbf_version());
			return dbf_open("/nowhere", NULL, NULL) != NULL;
		}
	EOF
	cc -o shared main.c $(libdbf_config --cflags --libs)
	assert_eq "$(LD_LIBRARY_PATH=$usr/lib ./shared)" "$version"
	cc -o static main.c $(libdbf_config --cflags --libs --static |
		sed 's/-ldbf/-l:libdbf.a/')
	assert_eq "$(./static)" "$version"
}

test_module_source_is_whole() {
	for file in $(cd "$TOP" && echo Kbuild kernel/*.* kernel/*/*.* include/*/*.h); do
		assert_same "$usr/src/dbf-$version/$file" "$TOP/$file"
	done
}

test_template_carries_a_real_copy_of_the_header() {
	assert_eq "$(find "$usr/share/dbf/template" -type l)" ""
	assert_same "$usr/share/dbf/template/nodbf/linux/dbf.h" "$TOP/include/linux/dbf.h"
}

test_man_pages_are_installed_and_name_every_command() {
	for page in dbf.1 dbf-timeline.1 libdbf.3 dbf.4 dbf.7 dbf-crash.7 dbf.9; do
		assert grep -q "^\\.TH .*\"$version\"" "$usr/share/man/man${page#*.}/$page"
	done
	sed 's/\\-/-/g' "$usr/share/man/man1/dbf.1" >page
	for command in $("$DBF" --help | sed -n '/^Commands/,/^$/s/^  \([a-z-]*\) .*/\1/p'); do
		assert grep -qw "$command" page
	done
	assert grep -q debug_sprintf_event "$usr/share/man/man9/dbf.9"
	assert grep -q dbf_open "$usr/share/man/man3/libdbf.3"
}

test_man_pages_lead_to_the_installed_pages_that_they_cite() {
	for page in "$usr"/share/man/man?/*; do
		assert grep -q 'manual is in /usr/share/doc/dbf,' "$page"
	done
	sed -n 's/\\-/-/g; /^\.SH THE MANUAL/,$s/.*: \(.*\.txt\)$/\1/p' \
		"$usr"/share/man/man?/* >cited
	assert grep -qx system/persist.txt cited
	while read -r page; do
		assert test -s "$usr/share/doc/dbf/$page"
	done <cited
	assert grep -q reserve_mem "$usr/share/doc/dbf/system/persist.txt"
}

test_crash_extension_is_installed_where_it_was_built() {
	built=$TOP/build/crash/dbf.so
	[ -e "$built" ] || skip "the extension for crash was not built"
	assert_same "$usr/lib/crash/extensions/dbf.so" "$built"
}

test_crash_is_led_to_an_extension_under_usr_local() {
	[ -e "$TOP/build/crash/dbf.so" ] || skip "the extension for crash was not built"
	link=usr/lib/crash/extensions/dbf.so
	make -sC "$TOP" install DESTDIR="$PWD" WITHOUT=man
	assert_eq "$(readlink $link)" /usr/local/lib/crash/extensions/dbf.so
	make -sC "$TOP" uninstall DESTDIR="$PWD"
	assert_eq "$(find . ! -type d)" ""

	echo "a package's" >$link
	run make -sC "$TOP" install DESTDIR="$PWD" WITHOUT=man
	assert_contains "$err" CRASH_EXTENSIONS=/usr/local/lib/crash/extensions
	make -sC "$TOP" uninstall DESTDIR="$PWD"
	assert_eq "$(cat $link)" "a package's"
}

test_root_builds_as_the_owner_of_the_checkout() {
	[ "$(id -u)" -eq 0 ] || skip "only root can act for another user"
	cp -R "$TOP/Makefile" "$TOP/scripts" .
	mkdir tools
	printf 'all:\n\tmkdir build\n' >tools/Makefile
	chown -R 65534:65534 .
	env -u BUILD make -s tools
	assert_eq "$(stat -c %u:%g build)" 65534:65534
}

test_dkms_is_told_to_wait_for_dbf_only_where_it_has_dbf() {
	# shellcheck disable=SC2016  # for bash, as DKMS uses it
	set -- bash -c 'dkms_tree=. && . "$0" && echo "${BUILD_DEPENDS[*]}"' \
		"$usr/share/dbf/template/dkms.conf"
	assert_eq "$("$@")" ''
	mkdir dbf
	assert_eq "$("$@")" dbf
}

test_dkms_builds_for_each_new_kernel_and_skips_an_old_one() {
	for conf in "$usr/src/dbf-$version/dkms.conf" "$usr/share/dbf/template/dkms.conf"; do
		# shellcheck disable=SC2016  # for bash, as DKMS uses it
		assert_eq "$(bash -c '. "$0"; echo $NO_WEAK_MODULES $BUILD_EXCLUSIVE_KERNEL_MIN' \
			"$conf")" 'yes 5.10' "$conf"
	done
}

test_everything_is_readable_whatever_the_umask() {
	assert_eq "$(find "$usr" ! -perm -444)" ""
}

test_systemd_accepts_the_units() {
	need_command systemd-analyze
	cp "$usr"/lib/systemd/system/dbf-* .
	sed -i "s|=/usr/bin/dbf |=$usr/bin/dbf |" dbf-*
	run systemd-analyze verify --man=no ./dbf-*
	assert_status 0
	assert_not_contains "$out$err" dbf-
}

# kdump_pre DIRECTORY: run the script for Fedora in a made-up initramfs that has
# this directory, and where dbf fails. Sets $out to the commands that it ran.
kdump_pre() {
	rm -rf initramfs
	mkdir -p "initramfs$1" initramfs/bin
	# shellcheck disable=SC2016  # for their own shell
	for program in dbf mount; do
		printf '#!/bin/sh\necho "${0##*/} $*"; exit 1\n' >initramfs/bin/$program
	done
	chmod +x initramfs/bin/*
	sed 's|/usr/bin/||; s| /sysroot| initramfs/sysroot|; s| /kdumproot| initramfs/kdumproot|' \
		"$usr/share/dbf/kdump/dbf" >script
	run env PATH="$PWD/initramfs/bin:$PATH" sh script
	assert_status 0
}

test_kdump_pre_saves_where_it_finds_the_store_and_never_cancels_the_dump() {
	for store in /sysroot/var/lib/dbf /kdumproot/var/lib/dbf; do
		kdump_pre $store
		assert_output <<-EOF
			mount -o remount,rw $(stat -c %m .)
			dbf collect --from /proc/vmcore --store initramfs$store
		EOF
	done
	kdump_pre /kdumproot/var/crash
	assert_eq "$out" ''
}

test_uninstall_removes_our_files_and_no_others() {
	cp -a "$usr" .
	touch usr/bin/other usr/share/dbf/notes
	make -sC "$TOP" uninstall DESTDIR="$PWD" prefix=/usr
	assert_eq "$(find usr ! -type d | sort | xargs)" "usr/bin/other usr/share/dbf/notes"
	assert_eq "$(find usr -name '*dbf*')" usr/share/dbf
}

test_directories_may_move_and_hold_blanks() {
	set -- DESTDIR="$PWD/my stage" prefix='/opt/R&D' libdir=/opt/lib64 WITHOUT=man
	make -sC "$TOP" install "$@"
	assert grep -qx 'prefix=/opt/R&D' "my stage/opt/lib64/pkgconfig/libdbf.pc"
	assert grep -q '^ExecStart=/opt/R&D/bin/dbf ' \
		"my stage/opt/R&D/lib/systemd/system/dbf-follow.service"
	assert_not test -e "my stage/opt/R&D/share/man"
	make -sC "$TOP" uninstall "$@"
	assert_eq "$(find . ! -type d)" ""
}

test_relative_prefix_is_refused() {
	run make -sC "$TOP" uninstall DESTDIR="$PWD/" prefix=local
	assert_status 2
	assert_contains "$err" "prefix must be an absolute path"
}

test_missing_kernel_headers_get_the_name_of_their_package() {
	for target in modules modules_install; do
		run make -sC "$TOP" $target KDIR="$PWD/none" DESTDIR="$PWD"
		assert_status 2
		assert_contains "$err" "linux-headers-$(uname -r)"
	done
}

run_tests
