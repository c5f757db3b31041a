#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# A real kdump: the guest panics into a second kernel, which reads /proc/vmcore
# and saves it. makedumpfile and crash(8) then work on that copy.

# shellcheck source=../harness/dump/helpers.sh
. "$(dirname "$0")/../harness/dump/helpers.sh"

KERNEL=6.1
# shellcheck disable=SC2016  # for the guest's shell
KDUMP='load-kdump "$(sed "s/crashkernel=[^ ]*//" /proc/cmdline) nr_cpus=1 irqpoll reset_devices"; drive panic'

# What the second kernel runs: it leaves a tar file and then the dump on the disk.
make_initramfs() {
	mkdir -p root/bin root/proc root/dev root/modules root/out
	cp "$1/busybox" "$BUILD/static/dbf" root/bin
	find -L "$1/modules" -name 'virtio*.ko' | grep -E '_(ring|pci.*|blk)\.ko|virtio\.ko' |
		xargs cp -t root/modules
	cat >root/init <<-'EOF'
		#!/bin/busybox sh
		/bin/busybox --install -s /bin
		mount -t proc proc /proc
		mount -t devtmpfs dev /dev
		for name in _ring '' _pci_legacy_dev _pci_modern_dev _pci _blk; do
			insmod /modules/virtio$name.ko
		done
		dbf extract /proc/vmcore /out/tree
		echo $? >/out/status
		wc -c </proc/vmcore >/out/size
		tar -cf /dev/vda -C /out .
		dd if=/proc/vmcore of=/dev/vda bs=1M seek=16 conv=fsync
		echo c >/proc/sysrq-trigger
	EOF
	chmod +x root/init
	(cd root && find . | "$1/busybox" cpio -o -H newc) >initramfs
}

setup_file() {
	kernel=$("$TOP/scripts/fetch-kernel" $KERNEL)
	make -sC "$TOP" static >/dev/null
	make_initramfs "$kernel"
	truncate -s 600M disk
	crash_guest -k $KERNEL --panic --timeout 1200 --disk disk --console console \
		--append crashkernel=192M --file "$kernel/image:/image" --file initramfs \
		--program "$TOP/tests/harness/dump/load-kdump.c" --env "FINALLY=$KDUMP"
	mkdir second
	tar -xf disk -C second
	[ -s second/size ] || fail 'the kdump kernel saved nothing' "$(tail -n 40 console)"
	tail -c +$((16 * 1048576 + 1)) disk | head -c "$(cat second/size)" >vmcore
	rm disk
}

setup() {
	VMCORE=$FILE_SCRATCH/vmcore SAVED=$FILE_SCRATCH/saved/views
}

test_static_dbf_reads_proc_vmcore_in_the_kdump_kernel() {
	assert_eq "$(cat "$FILE_SCRATCH/second/status")" 0 'the exit status'
	diff -r -x 'odd-*' "$SAVED" "$FILE_SCRATCH/second/tree"
}

test_copy_of_proc_vmcore() {
	assert_whole "$VMCORE"
	assert_whole_from_pipe "$VMCORE"
	assert_status_as_saved "$VMCORE" "$SAVED/.."
	assert_renderers_agree "$VMCORE" "$SAVED/.."
}

test_every_form_that_makedumpfile_writes() {
	for options in -c -l -E ''; do
		rm -f dump
		makedumpfile $options -d 31 "$VMCORE" dump
		assert_whole dump
		makedumpfile $options -d 31 -F "$VMCORE" >flat
		assert_whole flat
		assert_whole_from_pipe flat
	done
}

test_filtered_dump_that_is_cut_off_gives_what_survives() {
	makedumpfile -l -d 31 "$VMCORE" whole
	size=$(wc -c <whole)
	for percent in 99 90 70; do
		head -c $((size * percent / 100)) whole >dump
		run "$DBF" show --from dump --format s390dbf formats
		assert_contains "$err" truncated
		assert_not_contains "$err" bitmap
		assert_ne "$status" 0
	done
	truncate -s -100 whole
	assert_whole whole 3
}

test_parts_that_makedumpfile_splits_off_are_joined() {
	makedumpfile -l -d 31 --split --splitblock-size 1024 "$VMCORE" one two three
	"$DBF" show --from "$VMCORE" >whole
	"$DBF" show --from three --from one --from two | assert_same - whole
	for part in one two three; do
		run "$DBF" list --from $part
		assert_ne "$status" 0
		assert_contains "$err" 'parts of it are missing'
	done
}

test_static_dbf_reads_compressed_kdump() {
	for method in -c -l; do
		rm -f dump
		makedumpfile $method -d 31 "$VMCORE" dump
		DBF=$BUILD/static/dbf assert_whole dump
	done
}

test_stop_reason_is_read_from_a_real_kdump() {
	makedumpfile -l -d 31 "$VMCORE" dump
	run "$DBF" status --from dump --format json
	assert_eq "$(jq -r .stop_reason "$OUT")" oops
	assert_status_as_saved dump "$SAVED/.."
}

test_panic_that_starts_kdump_is_told_though_no_notifier_runs() {
	run "$DBF" status --from "$VMCORE" --format json
	assert_match "$(jq -r '.end | "\(.reason) \(.symbol) \(.words)"' "$OUT")" \
		'^panic do_panic\+0x[0-9a-f]+ \[dbf_test\] dbf_test: panic on request$'
	assert_contains "$("$DBF" show --from "$VMCORE" --dmesg 2>&1)" 'Kernel panic - not'
}

fetch_vmlinux() {
	vmlinux=$("$TOP/scripts/fetch-kernel" vmlinux-$KERNEL)/vmlinux
}

test_crash_lists_prints_and_saves_logs() {
	fetch_vmlinux
	makedumpfile -l -d 31 "$VMCORE" dump
	crash -s "$vmlinux" dump >said 2>&1 <<-EOF
		extend $BUILD/crash/dbf.so
		s390dbf > logs
		s390dbf -v > details
		s390dbf split > views
		s390dbf wrapped sprintf > sprintf
		s390dbf split hex_ascii > hex_ascii
		s390dbf areas ascii > ascii
		s390dbf -s tree
		s390dbf nothing
		s390dbf areas nothing
		s390dbf one two three
		help s390dbf
		quit
	EOF
	cat said
	assert_match "$(cat logs)" '^wrapped$'
	assert_match "$(cat logs)" '^odd-closed \(closed\)$'
	assert_match "$(cat details)" '^wrapped +3 +1 +3 +200 +54 +6$'
	assert_match "$(cat details)" '^spread .*\(2 rings per area\)$'
	assert_match "$(cat views)" '^hex_ascii$'
	assert_match "$(cat views)" '^ebcdic \(not registered\)$'
	assert_same sprintf "$SAVED/wrapped/sprintf"
	assert_same hex_ascii "$SAVED/split/hex_ascii"
	assert_match "$(cat ascii)" '  first'
	diff -r -x 'odd-*' "$SAVED" tree
	assert_contains "$(cat said)" "no log 'nothing'"
	assert_match "$(cat said)" "view.*nothing"
	assert_contains "$(cat said)" Usage:
	assert_contains "$(cat said)" 'save all logs there'
}

# ask COMMAND...: the answer of the crash that reads descriptor 3.
ask() {
	rm -f answered
	printf '%s > answer\n!touch answered\n' "$*" >&3
	wait_until 300 [ -e answered ]
	cat answer
}

# peek ADDRESS [BITS]: the number at a physical address.
peek() {
	ask rd -p "-${2:-64}" "$(printf %x "$1")" | awk '{ print "0x" $2 }'
}

# peek_text ADDRESS
peek_text() {
	ask rd -p -a "$(printf %x "$1")" | sed -n '1s/^ *[0-9a-f]*:  //p'
}

# The steps of Documentation/reference/dumps.rst.
test_walk_by_hand_finds_the_logs_and_the_newest_entry() {
	fetch_vmlinux
	module=$(BUILD=$PWD/debug KCFLAGS=-g "$TOP/scripts/build-modules" -k $KERNEL |
		grep /dbf.ko)
	mkfifo commands
	crash -s "$vmlinux" "$VMCORE" <commands &
	exec 3>commands

	anchor=$(ask rd dbf_anchor | awk '{ print $2 }')
	log=0x$(ask rd -o 40 "$anchor" | awk '{ print $2 }')
	until [ "$(peek_text $((log + 96)))" = kept ]; do
		log=$(peek $((log + 32)))
		assert_ne $((log)) 0 'the link to the next log'
	done
	assert_eq $(($(peek $((log + 88)) 32))) 1 'the number of areas'
	assert_eq $(($(peek $((log + 92)) 32))) 16 buf_size
	table=$(peek $((log + 40)))
	assert_eq $(($(peek $((table + 48)) 32))) 1 'the number of rings'
	newest=$((($(peek $((table + 64))) - 1) % (2 * 127)))
	data=$(($(peek $((table + 64 + 32))) + 32 + newest * 32 + 16))
	assert_eq $(($(peek $((data + 8)) 32))) 5 'the argument'
	id=$(peek "$data")
	texts=0x$(ask rd -o 48 "$anchor" | awk '{ print $2 }')
	page=$(peek $((texts + 64 + 8 * (id / 4096))))
	assert_eq "$(peek_text $((page + id % 4096 + 4)))" 'number %u' 'the format'

	steps=$((0x$(ask rd -32 -o 336 "$anchor" | awk '{ print $2 }')))
	wall=0x$(ask rd -o $((1400 + 24 * (steps - 2))) "$anchor" | awk '{ print $2 }')
	time=$((($(peek $((data - 4)) 32) & 0xfffffff) << 32 | $(peek $((data - 8)) 32)))
	assert_eq $(((time + wall) / 1000000000)) \
		"$(sed -n '$s/^00 0*\([0-9]*\):.*/\1/p' "$SAVED/kept/sprintf")" \
		'the time, from before the last step of the clock'
	assert_eq $((0x$(ask rd -32 -o 80 "$anchor" | awk '{ print $2 }'))) 3 'the stop reason'

	ask mod -s dbf "$module"
	first=$(ask p debug_area_first | awk '{ print $NF }')
	logs=$(ask list debug_info.next -s debug_info.name,level,buf_size "$first")
	assert_match "$logs" 'name = "wrapped'
	assert_match "$logs" 'name = "dying'
	echo quit >&3
	wait
}

run_tests
