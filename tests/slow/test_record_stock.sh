#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Debian's own drivers of four subsystems: once through dynamic debug, once recorded
# from their init on and read from a dump. The texts must be the same.
#
# kernels: 6.12
# slow kernels: 5.10 6.1 latest 6.12-rt latest-rt arm64 arm64-16k s390x

. "$(dirname "$0")/../harness/lib.sh"

# compare MINIMUM MODULES STOCK DEVICES WORK: record MODULES, of those that STOCK loads.
compare() {
	minimum=$1 modules=$2 devices=$4 work=$5 stock=''
	for module in $3; do stock="$stock --stock $module"; done
	for way in printed recorded; do
		# shellcheck disable=SC2086  # one word an option
		"$GUEST" -k "$KERNEL" --cpus 1 $stock --qemu "$devices" --out . --dump vmcore \
			--append log_buf_len=4M --dbf-params 'logs=*::256+payload' \
			--file "$TOP/tests/slow/record/in-guest.sh:/run.sh" \
			-c "sh /run.sh $way '$modules' '$work'"
	done
	assert_eq "$(grep '^<7>' recorded | grep -E '\] \[[0-9]+\] |<intr>' || true)" '' \
		'what the sites printed'
	# shellcheck disable=SC2086  # one word a log
	"$DBF" show --from vmcore --format json $modules >entries
	run "$TOP/tests/slow/record/compare.py" printed entries
	assert_status 0
	assert_ge "$out" "$minimum" 'the number of messages'
	note "$out messages"
}

need_pci() {
	[ "$KERNEL" != s390x ] || skip 'this machine has no such device'
}

test_usb() {
	need_pci
	compare 100 'usbcore xhci_hcd' xhci_pci '-device qemu-xhci -device usb-tablet' \
		'until [ -e /sys/bus/usb/devices/1-1:1.0 ]; do sleep 0.1; done'
}

test_ethernet() {
	need_pci
	compare 20 e1000 e1000 '-device e1000,romfile=' 'ip link set eth0 up; ip link set eth0 down'
}

test_sd_card_reader() {
	need_pci
	compare 5 'sdhci mmc_core' sdhci_pci '-device sdhci-pci' 'sleep 2'
}

# The pause is for a work item that the new slave starts, and its removal would cancel.
test_bonding() {
	compare 5 bonding 'bonding dummy' '' 'ip link set bond0 up;
		echo +dummy0 >/sys/class/net/bond0/bonding/slaves; sleep 2;
		echo -dummy0 >/sys/class/net/bond0/bonding/slaves'
}

run_tests
