#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# For a guest with two boots. The first leaves a log for each way to change one, saves
# what it reads of them, and hangs. The second saves what is left. The data is synthetic.
# With $REGION_MIB, the region at 256 MiB is also saved as it was halfway.
set -eu
STREAMS=/sys/kernel/debug/dbf VIEWS=/sys/kernel/debug/s390dbf

drive() {
	echo "$*" >/proc/dbf_test
}

# read_logs NAME [OPTION]
read_logs() {
	dbf list --format json ${2:+"$2"} >"$1.logs"
	dbf show --format json ${2:+"$2"} >"$1.entries"
	guest-save "$1.logs" "$1.entries"
}

if [ "$GUEST_BOOT" = 2 ]; then
	cat $STREAMS/.previous >half
	guest-save half
	read_logs after --previous
	exit
fi

insmod /modules/dbf_test.ko
drive register wrapped 2 1 16 sprintf
drive register split 1 1 20 hex_ascii
drive register messages 1 1 32 sprintf
drive create pids 1 1 16 16 none sprintf
drive create records 1 1 64 0 sample
for log in level stopped first flushed resized spread viewless cut; do
	drive register $log 1 2 16 sprintf
	drive burst $log sprintf 1 3
done
drive burst wrapped sprintf 1 300
drive event split 1 length 7
date -s "@$(($(date +%s) - 3600))" >/dev/null

if [ -n "${REGION_MIB:-}" ]; then
	dd if=/dev/mem of=earlier bs=1M skip=256 count="$REGION_MIB" 2>/dev/null
	guest-save earlier
fi

drive burst wrapped sprintf 301 150
for length in 0 1 20 21 100; do
	drive event split 1 length $length
done
for group in many constant strings no_newline; do
	drive message messages $group
done
drive burst pids sprintf 1 5
drive records records
drive level level 5
echo 0 >$STREAMS/stopped/active
echo 1 >$STREAMS/first/keep_first
drive exception first 1 sprintf 4
echo - >$VIEWS/flushed/flush
drive burst flushed sprintf 4 2
echo 2 keep >$VIEWS/resized/pages
drive burst resized sprintf 4 2
echo 1 >$STREAMS/spread/per_cpu
drive burst spread sprintf 4 2
drive view viewless hex_ascii
drive unview viewless sprintf
drive event cut 1 length 3000
drive create closed 1 2 16 0 none sprintf
drive exception closed 1 sprintf 1
drive unregister closed

read_logs before
insmod /modules/dbf_hang.ko reset=1
