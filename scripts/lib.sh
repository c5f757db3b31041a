# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2034  # the scripts use the variables
# What the shell scripts in this directory share.

TOP=$(cd "$(dirname "$0")/.." && pwd)
BUILD=${BUILD:-$TOP/build}
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/dbf
# Debian leaves the sbin directories out of an ordinary user's PATH.
PATH=$PATH:/usr/sbin:/sbin

say() {
	echo "${0##*/}: $*" >&2
}

die() {
	say "$@"
	exit 1
}

# usage STATUS: print the script's opening comment, and exit.
usage() {
	sed -n '3,/^$/s/^# \{0,1\}//p' "$0" >&$(($1 ? 2 : 1))
	exit "$1"
}

# lock PATH: wait for PATH.lock, and hold it until this (sub)shell ends.
lock() {
	mkdir -p "$(dirname "$1")"
	exec 9>"$1.lock"
	flock 9
}

# os_release KEY: what the system says of itself. Tests set $SYSROOT to fake one.
os_release() {
	sed -n "s/^$1=//p" "${SYSROOT:-}/etc/os-release" 2>/dev/null | tr -d "\"'"
}

project_version() {
	sed -n 's/.*DBF_VERSION "\(.*\)"/\1/p' "$TOP/include/uapi/dbf_version.h"
}

# What dbf.ko is built from, relative to the top.
module_sources() (
	cd "$TOP" && find Kbuild kernel include -name Kbuild -o -name '*.[ch]' \
		-o -name compat.mk
)
