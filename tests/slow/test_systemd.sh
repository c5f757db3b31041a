#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Debian 13 with systemd, from the packages and with no other set-up: an error, a
# kdump, and a hang that a watchdog ends. systemd/scenario runs in the guest.
# timeout: 5400

. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/install/helpers.sh"
. "$TOP/tests/slow/systemd/root.sh"

KERNEL_ARGUMENTS='root=/dev/vda rw console=ttyS0 quiet panic=1 mitigations=off
	cryptomgr.notests no_timer_check watchdog_thresh=60 crashkernel=256M'
# What "dbf persist" prints for this machine.
PERSIST='memmap=4K#0x1ffff000 memmap=4K#0x20400000 reserve_mem=4M:512M:dbf dbf.persist=dbf'

install_packages() {
	BUILD=$PWD make -sC "$TOP" deb
	cp -R deb root/debs
	inside sh -c 'apt-get -qy --no-install-recommends install /debs/*.deb'
}

add_drivers() {
	release=$(ls root/usr/lib/modules)
	inside dkms install /usr/share/dbf/template -k "$release"
	cp -R "$TOP/tests/harness/persist/module" root/hang
	echo 'include dbf.mk' >>root/hang/Kbuild
	inside make -sC "/lib/modules/$release/build" M=/hang modules
}

add_scenario() {
	mkdir root/results
	cp "$TOP/tests/slow/systemd/scenario" root
	printf '%s\n' '[Service]' ExecStart=/scenario '[Install]' WantedBy=multi-user.target \
		>root/etc/systemd/system/scenario.service
	inside systemctl enable scenario
	# shellcheck disable=SC2016  # for the hook's shell
	printf '%s\n' '#!/bin/sh' 'echo "$DBF_INCIDENT $1" >>/results/hook' \
		>root/etc/dbf/hooks.d/note
	chmod +x root/etc/dbf/hooks.d/note
}

add_recording() {
	printf '%s\n' usbcore bonding >root/etc/dbf/record.conf
	echo uhci_hcd >>root/etc/initramfs-tools/modules
}

# Run the scenario, and fetch ./results.
boot() {
	timeout 3600 qemu-system-x86_64 -nodefaults -no-user-config -display none \
		-nic none -accel tcg -m 1024 -serial file:console -device i6300esb -usb \
		-drive file=disk,format=raw,if=virtio,cache=unsafe -kernel vmlinuz \
		-initrd initrd -append "$(echo "$KERNEL_ARGUMENTS $PERSIST" | xargs)" ||
		fail "the guest did not end" "$(tail -n 40 console)"
	debugfs -R 'rdump /results .' disk
	[ -e results/finished ] ||
		fail "the scenario did not finish" "$(tail -n 40 results/log console)"
}

setup_file() {
	need_command debootstrap debugfs jq mke2fs qemu-system-x86_64 setpriv unshare
	[ "$(id -u)" -eq 0 ] || skip "a scratch root needs root"
	copy_root
	install_packages
	add_drivers
	add_scenario
	make_disk
	boot
}

setup() {
	cd "$FILE_SCRATCH/results" || exit
}

test_each_failure_is_one_row() {
	run jq -r '"\(.number) \(.cause)"' rows
	assert_eq "$(wc -l <"$OUT")" 3 "the number of rows in: $out"
	assert_match "$out" '^1 .*command timed out'
	assert_match "$out" '^2 .*sysrq triggered crash'
	assert_match "$out" '^3 .*a hang, or a reset'
}

test_each_failure_is_one_error_in_the_journal_that_names_the_command() {
	run jq -r '"\(.PRIORITY) \(.DBF_INCIDENT) \(.MESSAGE)"' journal
	assert_eq "$(wc -l <"$OUT")" 3 "the number of lines in: $out"
	for number in 1 2 3; do
		assert_match "$out" "^3 $number .*dbf show --incident $number"
	done
}

test_each_failure_has_what_led_to_it() {
	assert_contains "$(cat incident-1)" 'command of 4 bytes'
	assert_contains "$(cat incident-2)" 'command of 7 bytes'
	assert_contains "$(cat incident-3)" 'command of 9 bytes'
	assert_contains "$(cat incident-3)" 'queue=7 opcode=0x2a'
}

test_hook_runs_once_with_each_file() {
	assert_eq "$(cat hook)" "$(jq -r '"\(.number) \(.path)"' rows)"
}

# The device's failure has left two files: the incident, and its devcoredump.
test_logs_are_saved_before_the_dump() {
	assert_eq "$(sort -sn written | cut -d/ -f3 | xargs)" 'lib lib lib crash lib'
	assert_match "$(jq -r 'select(.number == "2") | .dump' rows)" '^/var/crash/'
}

test_collector_leaves_no_process_no_failure_and_nothing_unsaved() {
	assert_eq "$(cat resident failed)" ''
	assert_match "$(cat check)" '^ok'
}

test_store_is_for_root_alone() {
	assert_eq "$(uniq modes | xargs)" '700 root 600 root'
}

test_feed_ships_once_what_was_logged_while_it_did_not_run() {
	run jq -r '"\(.PRIORITY) \(.MESSAGE)"' feed
	for text in 'command of 4 bytes' 'command of 14 bytes'; do
		assert_eq "$(grep -c "$text" "$OUT")" 1 "the count of '$text' in: $out"
	done
	assert_match "$out" '^[0-4] .*command timed out'
}

test_sos_report_has_every_incident_and_the_running_system() {
	sed '/currently disabled/,$d' sos-plugins | assert grep -q '^ *dbf '
	tar -xf sosreport-*.tar.xz -C "$SCRATCH" --strip-components=1
	for file in store/*.dbf; do
		assert cmp "$file" "$SCRATCH/var/lib/dbf/${file#store/}"
	done
	assert "$DBF" status --from "$SCRATCH/sos_commands/dbf/now.dbf"
	assert_contains "$(cat "$SCRATCH/sos_commands/dbf/dbf_incidents")" 'timed out'
}

test_reportbug_attaches_the_incidents_only_with_consent() {
	assert_eq "$(jq -r '.files[]' reportbug-y)" "$(jq -r '.path, .devcoredump // empty' rows)"
	assert_eq "$(jq -c '[.status, .files]' reportbug-n)" '[0,[]]'
	assert_contains "$(jq -r .text reportbug-n)" installed
	assert_not_contains "$(jq -r .text reportbug-n)" 'timed out'
}

test_upgrade_restarts_the_feed_and_keeps_the_store() {
	assert_eq "$(grep -vx 0 followers | sort -u | wc -l)" 2 "the number of followers"
	assert_eq "$(cat upgraded)" "$(echo active && ls store)"
}

test_removal_keeps_the_store_and_purge_leaves_nothing() {
	assert_eq "$(cat removed)" "$(ls store)"
	assert_eq "$(cat purged)" ''
}

# This takes a boot of its own.
test_stock_drivers_are_recorded_from_the_initramfs_on() {
	cd "$SCRATCH"
	mv "$FILE_SCRATCH/root" .
	add_recording
	make_disk
	boot
	assert_match "$(cat results/recorded)" '^usbcore: recording ([0-9]+) of \1 sites'
	assert_match "$(cat results/recorded)" '^bonding: recording'
	assert_contains "$(cat results/recorded-usbcore)" 'usb1: udev 1, busnum 1'
	assert_no_match "$(cat results/recorded-dmesg)" '^<7>.*\[[0-9]+\] [0-9]+:'
}

run_tests
