#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# For a guest: fill logs with everything that a dump has to give back, save what
# debugfs shows of them, and panic. The data is synthetic. $FORMATS holds the
# parameters of dbf_formats.ko, and $FINALLY replaces the panic.

set -eu
DEBUGFS=/sys/kernel/debug

drive() {
	echo "$*" >/proc/dbf_test
}

status_of() {
	sed -n "s/^$1 //p" $DEBUGFS/dbf/.status
}

# What an earlier instance of the module leaves behind must not show.
load_twice() {
	insmod /modules/dbf_test.ko
	drive register ghost 1 1 16 sprintf
	drive event ghost 1 string haunts
	rmmod dbf_test dbf
	# shellcheck disable=SC2086  # one word a parameter
	insmod /modules/dbf.ko $DBF_PARAMS linger=1 dump_on_oops=5 dump_kb=256
	insmod /modules/dbf_test.ko
}

fill_rings() {
	# Three pages, filled and then a third of the first again.
	per_page=$((($(status_of page_size) - 32) / 216))
	drive register wrapped 3 1 200 sprintf
	drive burst wrapped sprintf 1 $((per_page * 10 / 3))

	drive register areas 1 3 8 hex_ascii sprintf
	drive level areas 5
	drive event areas 5 int 305419896
	drive exception areas 0 text first
	drive event areas 2 long 1
	drive exception areas 1 string second
	drive event areas 3 raw 00ff7f0a

	# The ring's end splits one entry, and the start of another is gone.
	drive register split 1 2 500 hex_ascii
	for _ in $(seq $((($(status_of page_size) - 32) / 516 / 3 + 1))); do
		drive event split 1 length 1400
	done
	drive exception split 1 length 600
}

use_controls() {
	drive register flushed 1 2 16 sprintf
	drive burst flushed sprintf 1 3
	echo 0 >"$views/flushed/flush"
	drive burst flushed sprintf 4 2

	drive register kept 1 1 16 sprintf
	drive burst kept sprintf 1 3
	echo 2 keep >"$views/kept/pages"
	drive burst kept sprintf 4 2

	drive register off 0 2 16 hex_ascii
	drive level off -1
}

# drive_on CPU COMMAND...
drive_on() {
	cpu=$1
	shift
	echo "$*" | taskset -c "$cpu" cat >/proc/dbf_test
}

# The ring of CPU 0 wraps, and that of CPU 1 keeps entries that are older.
spread_over_rings() {
	drive register spread 1 2 200 sprintf
	echo 1 >$DEBUGFS/dbf/spread/per_cpu
	drive_on 1 burst spread sprintf 1 2
	drive_on 0 burst spread sprintf 3 $((per_page + 4))
	drive_on 1 burst spread sprintf $((per_page + 7)) 2
	drive_on 0 exception spread 1 sprintf $((per_page + 9))
	drive_on 1 burst spread sprintf $((per_page + 10)) 1
}

use_switches() {
	drive register first 1 3 16 sprintf
	echo 1 >$DEBUGFS/dbf/first/keep_first
	for number in 1 2 3 4; do
		drive exception first 1 sprintf $number
	done

	# This logs from an interrupt, and stops all logging.
	drive register halted 1 1 16 sprintf
	drive trouble halted
	echo 1 >"/proc/sys/$(status_of root)/debug_active"
	echo 0 >$DEBUGFS/dbf/halted/active
}

step_the_clock() {
	drive register stepped 1 2 16 sprintf
	drive exception stepped 1 sprintf 1
	date -s "@$(($(date +%s) - 3600))" >/dev/null
	drive event stepped 1 sprintf 2
}

log_messages() {
	drive register messages 1 1 16 sprintf
	for group in many constant strings extensions variable_format no_newline; do
		drive message messages $group
	done
	drive event messages 1 string "$(printf %0300d 7)"
	insmod /modules/dbf_test_client.ko share=messages
	rmmod dbf_test_client
	# shellcheck disable=SC2086  # one word a parameter
	insmod /modules/dbf_formats.ko ${FORMATS:-}
}

# Of these, debugfs shows something else than a dump, or nothing.
log_oddities() {
	drive register gone 1 1 16 sprintf
	drive event gone 1 string forgotten
	drive unregister gone
	drive register odd-closed 1 1 16 sprintf
	drive event odd-closed 1 string lingers
	drive unregister odd-closed
	drive register odd-custom 1 1 4 value
	drive event odd-custom 1 text ABCD
	drive register odd-pointer 1 1 24 sprintf
	drive message odd-pointer pointer
}

die_in_mid_entry() {
	drive register dying 1 1 16 sprintf
	drive burst dying sprintf 1 2
	drive oops writing dying
}

save() {
	mkdir -p /tmp/saved/views
	cd "$views"
	for file in */level */pages */hex_ascii */sprintf; do
		case $file in odd-*) continue ;; esac
		mkdir -p "/tmp/saved/views/${file%/*}"
		cat "$file" >"/tmp/saved/views/$file"
	done
	cd /tmp/saved
	cat $DEBUGFS/dbf_formats >snprintf
	cat $DEBUGFS/dbf/.status >status
	guest-save views snprintf status
	# A guest of another machine may have no dbf.
	if command -v dbf >/dev/null; then
		dbf show --format json >entries 2>/dev/null
		guest-save entries
	fi
}

load_twice
views=$DEBUGFS/$(status_of root)
fill_rings
use_controls
spread_over_rings
use_switches
step_the_clock
log_messages
log_oddities
die_in_mid_entry
save
eval "${FINALLY:-drive panic}"
