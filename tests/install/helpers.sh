# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# For the tests of installing, packaging and the manual.

# The "make test" above us must not pass on its flags and variables.
unset MAKEFLAGS MAKELEVEL
PATH=$PATH:/usr/sbin:/sbin

# kernel_file KERNEL NAME: a path in a cached kernel's directory.
kernel_file() {
	echo "$("$TOP/scripts/fetch-kernel" "$1")/$2"
}

# example NAME: the block of the manual that has ":name: NAME".
example() {
	awk -v mark="   :name: $1" '
		$0 == mark { inside = found = 1; next }
		inside && /^[^ ]/ { exit }
		inside && /./ { print substr($0, 4) }
		END { exit !found }' "$TOP"/Documentation/*/*.rst ||
		fail "the manual has no example '$1'"
}
