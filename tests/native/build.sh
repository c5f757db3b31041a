# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh

# build_native OUTPUT SOURCE...: link sources, named from the top, with the
# module's own ring.c, which finds stand-ins for the kernel's headers in shim/.
build_native() (
	cd "$TOP" &&
		"${CC:-cc}" -std=gnu11 -O2 -g -fno-strict-aliasing -pthread \
			-Wall -Wextra -Werror @tests/native/compile_flags.txt \
			-o "$@" tests/native/area.c kernel/base/ring.c
)
