#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: in-guest.sh printed|recorded MODULES WORK
# Load the stock modules anew with the sites of MODULES on, do WORK, and save dmesg.
set -eu
way=$1 modules=$2 work=$3

loaded=$(cut -d' ' -f1 /proc/modules | while read -r module; do
	[ ! -e "/guest/stock/$module.ko" ] || echo "$module"
done)
mkdir -p /run
insmod /modules/dbf_record.ko
for module in $modules; do
	case $way in
	recorded) dbf record "$module" >/dev/null ;;
	printed) echo "module $module =pfl" >/proc/dynamic_debug/control ;;
	esac
done
for module in $loaded; do rmmod "$module"; done
dbf flush '*' >/dev/null 2>&1 || true
dmesg -c >/dev/null

for module in $(echo "$loaded" | tac); do
	case $way,\ $modules\  in
	recorded,*" $module "*) option=$(cut -d' ' -f3- "/run/modprobe.d/dbf-record-$module.conf") ;;
	printed,*" $module "*) option=dyndbg==pfl ;;
	*) option='' ;;
	esac
	insmod "/guest/stock/$module.ko" "$option"
done
eval "$work"
sleep 2
for module in $modules; do echo "module $module =_" >/proc/dynamic_debug/control; done
dmesg -r -s 4000000 >"/$way"
guest-save "/$way"
