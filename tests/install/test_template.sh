#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A driver outside the checkout builds against an installed dbf, or without one.

. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/install/helpers.sh"

# What "make modules_install" would leave, without building dbf.ko once more.
setup_file() {
	need_command modinfo
	make -sC "$TOP" install DESTDIR="$PWD" prefix=/usr WITHOUT=man
	built=$("$TOP/scripts/build-modules" -k 6.12 | grep /dbf.ko)
	install -D "${built%/*}/Module.symvers" \
		"lib/modules/$(cat "$(kernel_file 6.12 release)")/updates/dbf.symvers"
}

setup() {
	cp -R "$FILE_SCRATCH/usr/share/dbf/template/." .
}

build() {
	run make -s KDIR="$(kernel_file 6.12 headers)" KCFLAGS=-Werror "$@"
}

build_against_installed() {
	build -I "$FILE_SCRATCH/usr/include" INSTALL_MOD_PATH="$FILE_SCRATCH"
}

test_one_line_gives_headers_and_symbol_versions() {
	example kbuild-line >Kbuild
	build_against_installed
	assert_status 0
	assert_eq "$(modinfo -F depends ./mydriver.ko)" dbf
	assert_match "$(modprobe --dump-modversions ./mydriver.ko)" '^0x.*dbf_make_managed$'
}

test_s390_driver_builds_with_its_own_include() {
	example compat-kbuild >Kbuild
	sed -i 's|<linux/dbf.h>|<asm/debug.h>|' mydriver.c
	build_against_installed
	assert_status 0
	assert_eq "$(modinfo -F depends ./mydriver.ko)" dbf
}

test_fragments_in_the_readme_and_the_api_page_compile() {
	snippet=$(awk '/^```/ { inside = /c$/; next } inside' "$TOP/README.md")
	cat >mydriver.c <<-EOF
		#include <linux/dbf.h>
		$(sed -n '/^   int prolog(/,/^$/p' "$TOP/Documentation/reference/api.rst")
		struct debug_view view = { "view", prolog, header, format, input };
		static __used void readme(struct device *dev, debug_info_t *log, int rc)
		{
		$snippet
		}
	EOF
	assert grep -q devm_dbf_create mydriver.c
	make -sC "$(kernel_file 6.12 headers)" -I "$FILE_SCRATCH/usr/include" M="$PWD" \
		KCFLAGS=-Werror mydriver.o
}

# One compilation, in which each line from the fifth on has to be refused.
test_description_that_does_not_fit_its_record_fails_the_build() {
	cat >mydriver.c <<-EOF
		#include <linux/dbf.h>
		struct r { u8 byte; void *pointer; u16 pair[2]; char text[2]; };
		struct huge { u8 first, rest[4000]; }; static const char *const nine[9];
		const struct dbf_field fields[] = {
		DBF_FIELD(struct r, pointer),
		DBF_FIELD(struct r, pair),
		DBF_FIELD_HEX(struct r, text),
		DBF_FIELD(struct r, text, DBF_BIG_ENDIAN),
		DBF_FIELD(struct r, byte, DBF_BITS(8, 1)),
		DBF_FIELD(struct r, byte, DBF_BITS(1, 2)),
		DBF_FIELD(struct r, byte, DBF_BIG_ENDIAN | DBF_LITTLE_ENDIAN),
		DBF_FIELD_FLAGS(struct r, byte, nine),
		DBF_CASE(struct r, byte, -1),
		DBF_FIELD(struct huge, first),
		{} };
	EOF
	build DBF_DISABLE=1 KCFLAGS=-ftrack-macro-expansion=0
	assert_status 2
	assert_eq "$(sed -n 's/.*mydriver.c:\([0-9]*\):.*assertion failed: "dbf: .*/\1/p' \
		"$ERR" | uniq | xargs)" "$(seq 5 14 | xargs)" 'the lines refused'
}

test_kernel_without_dbf_gets_the_way_out() {
	build -I "$FILE_SCRATCH/usr/include" INSTALL_MOD_PATH="$PWD"
	[ "$status" -ne 0 ] || skip "this machine's DKMS has built dbf for that kernel"
	assert_match "$err" 'is not built for Linux 6\.12.*dkms install dbf/'
}

test_disabled_driver_needs_nothing_of_dbf() {
	build DBF_DISABLE=1
	assert_status 0
	assert_no_match "$(nm -u mydriver.ko)" 'dbf|debug_'
	assert_not grep -q 'is too long' mydriver.ko
}

test_disabled_driver_still_has_its_formats_checked() {
	sed -i 's/%zu bytes/%s bytes/' mydriver.c
	build DBF_DISABLE=1
	assert_status 2
	assert_eq "$(grep -c 'error: format .*%s.* expects' "$ERR")" 2 "format errors"
}

run_tests
