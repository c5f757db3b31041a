#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Linux's xhci, rebuilt unchanged with DBF_DEV_DBG, keeps what led to an I/O error.

. "$(dirname "$0")/../harness/lib.sh"

setup_file() {
	cp -R "$("$TOP/scripts/fetch-kernel" source)/drivers/usb/host" xhci
	sed -i '/^obj-/d' xhci/Makefile
	printf '%s\n' 'obj-m := xhci-hcd.o xhci-pci.o' 'DBF_DEV_DBG := 1' 'include dbf.mk' \
		>>xhci/Makefile
	truncate -s 8M stick
	printf '%s\n' '[inject-error]' 'event = "read_aio"' 'errno = "5"' 'sector = "4240"' >errors
	"$GUEST" -k 6.12 --stock usb-storage --stock sd_mod --modules xhci --timeout 900 \
		--program "$TOP/tests/slow/xhci/ask-port.c" --panic --dump vmcore --out . \
		--qemu "-drive if=none,id=stick,format=raw,file=blkdebug:$PWD/errors:$PWD/stick" \
		--qemu '-device qemu-xhci,addr=9 -device usb-storage,drive=stick' \
		"$TOP/tests/slow/xhci/in-guest.sh"
}

setup() {
	cd "$FILE_SCRATCH"
}

# The driver's last 20 messages before the error, from standard input.
before_the_error() {
	jq -r --arg time "$("$DBF" show --from vmcore --dmesg --grep 'error, dev sda, sector 4240' \
		--format json | jq -rs 'map(select(.log == "kernel" and .text))[0].time')" \
		'select(.log == "xhci_hcd" and .text and .time < $time) | .time + " " + .text' |
		tail -n 20
}

test_healthy_messages_have_gone_round_the_log() {
	assert_ge "$(jq .overwritten list)" 90000 'the slots overwritten'
	assert_eq "$(jq .closed list)" true
}

test_messages_that_led_to_the_error_outlast_them_and_the_driver() {
	before_the_error <at-once >"$SCRATCH/expected"
	assert_eq "$(wc -l <"$SCRATCH/expected")" 20 messages
	before_the_error <at-last | assert_same - "$SCRATCH/expected"
	# Only the times, since a dump does not hash pointers.
	assert_eq "$("$DBF" show --from vmcore --format json | before_the_error | cut -d' ' -f1)" \
		"$(cut -d' ' -f1 "$SCRATCH/expected")"
	note "the last: $(tail -n 1 "$SCRATCH/expected")"
}

test_dump_has_the_incident_in_the_kernels_words() {
	assert_match "$("$DBF" show --from vmcore 2>&1)" ' -- incident .*error, dev sda, sector 4240'
}

run_tests
