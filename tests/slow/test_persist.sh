#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Logs across a reset: each way for a boot to end, and each kind of region.

# shellcheck disable=SC2016  # for the guest's shell, and for memmap=
# shellcheck source=../harness/persist/helpers.sh
. "$(dirname "$0")/../harness/persist/helpers.sh"

MEMMAP='memmap=4M$0x10000000'
# The alignment keeps it clear of what SeaBIOS uses, 16 MiB below the top of RAM.
RESERVE_MEM='reserve_mem=4M:32M:dbf nokaslr'

# check_every_end PERSIST [OPTION...]
check_every_end() {
	run_boots 'hang watchdog panic oops reboot' "$@" --qemu '-device i6300esb' \
		--stock i6300esb --dump elf:vmcore
	assert_hung 1
	assert_hung 2
	assert_survived 3 panic
	assert_match "$(cat 3/status)" 'reason: +dbf_test: panic on request'
	assert_survived 4 reboot
	assert_match "$(cat 4/status)" '^stopped by: +oops'
	assert_survived 5 reboot
	assert_eq "$(echo ?/crashes/* | sed 's|/[^ ]*||g')" '1 2 3 4' 'the boots that were saved'
	assert_dump_has_both ./vmcore 6
}

test_every_end_with_reserve_mem_on_x86_64() {
	check_every_end dbf -k 6.12 --append "$RESERVE_MEM"
	assert_no_match "$(cat 1/dmesg)" kdump
}

test_hang_in_the_shutdown_of_a_driver_is_a_bad_end() {
	run_boots 'shutdown reboot' dbf -k "${KERNEL:-6.12}" --append "$RESERVE_MEM"
	assert_survived 1 shutdown
	assert_contains "$("$DBF" show --from 1/half hang 2>&1)" 'queue=7 opcode=0x2a'
	assert_survived 2 reboot
	assert_eq "$(echo ?/crashes/* | sed 's|/[^ ]*||g')" 1 'the boots that were saved'
	assert_match "$("$DBF" status --from 1/crashes/* 2>&1)" '^ended by: +shutdown'
}

# add_node NAME ADDRESS [PROPERTY]: 4 MiB, to the file "dtb".
add_node() {
	fdtput -c dtb "/reserved-memory/$1@$2"
	fdtput -tx dtb "/reserved-memory/$1@$2" reg 0 "$2" 0 400000
	[ -z "${3:-}" ] || fdtput dtb "/reserved-memory/$1@$2" "$3"
}

make_device_tree() {
	qemu-system-aarch64 -nodefaults -display none -nic none -machine virt,dumpdtb=dtb \
		-cpu neoverse-n1 -smp 2,sockets=2 -m 512
	fdtput -c dtb /reserved-memory
	fdtput dtb /reserved-memory '#address-cells' 2
	fdtput dtb /reserved-memory '#size-cells' 2
	fdtput dtb /reserved-memory ranges
	add_node dbf 54000000
	add_node hidden 55000000 no-map
	add_node shared 56000000 reusable
}

test_every_end_with_a_device_tree_on_arm64() {
	make_device_tree
	check_every_end dbf -k arm64 --qemu "-dtb $PWD/dtb"
}

test_node_with_no_map_works_and_that_of_others_is_refused() {
	make_device_tree
	run_boots hang hidden -k arm64 --qemu "-dtb $PWD/dtb" --env 'FINALLY=rmmod dbf_test dbf
		insmod /modules/dbf.ko persist=shared; dmesg | tail -n 3' >said
	assert_hung 1
	assert_contains "$(cat 1/dmesg)" 'a kdump will hold no logs'
	assert_contains "$(cat said)" 'others use this memory'
}

test_memmap_on_kernels_without_reserve_mem() {
	for kernel in 5.10 i386; do
		cd "$(mktemp -d "$SCRATCH/XXXXXX")" || fail "no directory"
		run_boots hang 4M@0x10000000 -k $kernel --append "$MEMMAP"
		assert_hung 1
		assert_contains "$(cat 1/dmesg)" 'a kdump will hold no logs'
	done
}

# The label's three copies start at 0x103ff000, 1 KiB apart.
test_last_boot_outlasts_reloads_and_damage_and_is_for_root_alone() {
	run_boots hang 4M@0x10000000 -k latest --append "$MEMMAP" \
		--program "$TOP/tests/guest/programs/without.c" --env 'FINALLY=
		rmmod dbf_test dbf
		devmem 0x103ff000 32 0
		devmem 0x103ff420 32 0x55555555
		insmod /modules/dbf.ko $DBF_PARAMS
		dbf show --previous --format json boot1 raw >reloaded
		chmod 755 /sys/kernel/debug
		without root cat /sys/kernel/debug/dbf/.previous 2>refused || :
		without syslog dbf show --previous 2>>refused || :
		without rawio dbf show --previous 2>>refused || :
		stat -c "mode %a" /sys/kernel/debug/dbf/.previous >>refused
		echo disk 2>>refused >/sys/power/state || dmesg | tail -n 5 >>refused
		guest-save reloaded refused'
	assert_same reloaded 1/before
	assert_match "$(cat refused)" '^cat: .*Permission denied'
	assert_eq "$(grep -cE '^dbf: .*\.previous: .*(denied|not permitted)' refused)" 2 'refusals'
	assert_contains "$(cat refused)" 'mode 444'
	assert_contains "$(cat refused)" 'dbf: cannot hibernate'
}

# under_lockdown PERSIST: load dbf so, and print who has claimed what memory.
under_lockdown() {
	run "$GUEST" -k 6.12 --no-dbf --append "$MEMMAP $RESERVE_MEM" --env "PERSIST=$1" \
		--modules "$TOP/tests/harness/persist/module" -c '
		mount -t securityfs none /sys/kernel/security
		insmod /modules/dbf_lock_down.ko
		insmod /modules/dbf.ko persist=$PERSIST
		cat /sys/kernel/security/lockdown /proc/iomem
		dmesg | grep persist='
	assert_status 0
	assert_contains "$out" '[integrity]'
}

test_lockdown_refuses_an_address_and_takes_a_name() {
	under_lockdown 4M@0x10000000
	assert_contains "$out" 'under lockdown, a region has to be given by its name'
	assert_no_match "$out" ' : dbf$'
	under_lockdown dbf
	assert_contains "$out" 'persist=dbf: 4096 KiB at'
}

# The second kernel saves the logs of both boots from /proc/vmcore.
test_kdump_holds_both_boots() {
	kernel=$("$TOP/scripts/fetch-kernel" 6.12)
	mkdir -p root/bin root/proc root/dev
	cp "$kernel/busybox" "$BUILD/static/dbf" root/bin
	cp "$("$TOP/scripts/build-modules" -k 6.12 | grep /dbf.ko)" root
	cat >root/init <<-'EOF'
		#!/bin/busybox sh
		/bin/busybox --install -s /bin
		mount -t proc proc /proc
		mount -t devtmpfs dev /dev
		insmod /dbf.ko persist=dbf
		echo "current $(dbf show --from /proc/vmcore --format json boot2 raw | md5sum)" >/dev/kmsg
		echo "previous $(dbf show --from /proc/vmcore --previous --format json boot1 raw |
			md5sum)" >/dev/kmsg
		echo c >/proc/sysrq-trigger
	EOF
	chmod +x root/init
	(cd root && find . | "$kernel/busybox" cpio -o -H newc) >initramfs
	run_boots hang dbf -k 6.12 --append "$RESERVE_MEM crashkernel=192M" --panic --timeout 1200 \
		--console console --file "$kernel/image:/image" --file initramfs \
		--program "$TOP/tests/harness/dump/load-kdump.c" --env 'FINALLY=
		load-kdump "$(sed "s/crashkernel=[^ ]*//" /proc/cmdline) nr_cpus=1 irqpoll reset_devices"
		drive panic'
	assert_contains "$(tail -n 100 console)" "current $(md5sum <2/before)"
	assert_contains "$(tail -n 100 console)" "previous $(md5sum <1/before)"
	assert_contains "$(tail -n 100 console)" 'a kdump kernel leaves the region alone'
}

# A nanosecond is an instruction here, and the kernel does not preempt itself.
test_write_back_of_a_large_region_lets_other_tasks_run() {
	"$GUEST" -k 6.12 --icount --memory 1024 --append 'reserve_mem=256M:2M:dbf preempt=none' \
		--dbf-params persist=dbf --modules "$TOP/tests/guest/modules" \
		--program "$TOP/tests/harness/persist/wake-late.c" -c '
		insmod /modules/dbf_test.ko
		echo register large 25000 1 16 sprintf >/proc/dbf_test
		dbf list 2>&1 | grep "^large .*survives a reset" >&2 && wake-late 3' >late
	note "the latest wake-up: $(cat late) instructions"
	assert_le "$(cat late)" 500000 'the delay'
}

test_check_adds_at_most_40_instructions_for_each_slot() {
	for region in '' dbf; do
		"$TOP/tests/bench/kernel/counts" 6.12 --append reserve_mem=32M:2M:dbf \
			--dbf-params "persist=$region" --console "console$region" >all
		grep -E '^(dbf|slow_clock)\.(sprintf|event)' all >"counts$region"
	done
	assert_contains "$(cat consoledbf)" 'persist=dbf: 32768 KiB'
	assert_not_contains "$(cat consoledbf)" 'region is full'
	assert_ge "$(wc -l <counts)" 18 'the kinds of call, on both clocks'
	paste counts countsdbf | while read -r call plain _ checked; do
		note "$call: $plain and $checked"
		slots=1
		[ "${call#*.}" != sprintf_string ] || slots=2
		assert_le $((checked - plain)) $((40 * slots)) "what the check adds to $call"
	done
}

run_tests
