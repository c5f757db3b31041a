#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# <linux/dbf.h> beside a driver's own names, and under link-time optimisation.

. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/install/helpers.sh"

# build TARGET...: as built-in code.
build() {
	printf 'obj-y := one.o two.o\nccflags-y := -Werror -I%s\n' "$TOP/include" >Kbuild
	make -sC "$(kernel_file 6.12 headers)" M="$PWD" "$@"
}

test_member_may_be_called_debug_info_also_on_arm() {
	cat >one.c <<-'END'
		#include <linux/fs.h>
		#include <linux/module.h>

		struct controller { void *debug_info; } controller;

		#define CONFIG_ARM64 1
		#include <linux/dbf.h>

		void **member = &controller.debug_info;
	END
	build one.o
}

test_static_logs_of_one_name_stay_apart_under_lto() {
	for name in one two; do
		cat >$name.c <<-END
			#include <linux/dbf.h>
			#undef arch_initcall
			#define arch_initcall(function) void *start_$name = function
			DEFINE_STATIC_DEBUG_INFO(log, "$name", 1, 1, 8, NULL);
			const char *$name = log.name;
		END
	done
	build one.i two.i
	cat >main.c <<-'END'
		#include <stdio.h>
		extern const char *one, *two;
		int dbf_start_static() { return 0; }
		int main(void) { printf("%s %s\n", one, two); }
	END
	cc -O2 -flto -w -o program one.i two.i main.c
	assert_eq "$(./program)" 'one two'
}

run_tests
