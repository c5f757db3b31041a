#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Which boot a dump's logs are of, when an earlier one has left its own in memory.

# shellcheck disable=SC2016  # for the guest's shell
# shellcheck source=../harness/lib.sh
. "$(dirname "$0")/../harness/lib.sh"

# two_boots 'SECOND BOOT' [OPTION...]: the first boot's clock is a day ahead. It puts
# its logs behind 150 MiB of other data, where the second will not overwrite them. That
# is in ramfs, whose pages cannot move and so come from the same free lists as dbf's.
# The shell itself writes the last of it, to use up the pages that dd has left.
two_boots() {
	local second="$1"

	shift
	"$GUEST" -k "${KERNEL:-6.12}" --boots 2 --cpus 1 --no-dbf --panic --allow 'Kernel panic' \
		--modules "$TOP/tests/guest/modules" \
		--dump elf:elf --dump raw:raw --dump flat:flat "$@" -c '
		log() {
			insmod /modules/dbf.ko $DBF_PARAMS
			insmod /modules/dbf_test.ko
			echo "register $1 1 1 16 sprintf" >/proc/dbf_test
			echo "burst $1 sprintf 1 3" >/proc/dbf_test
		}
		if [ $GUEST_BOOT = 1 ]; then
			date -s "@$(($(date +%s) + 86400))" >/dev/null
			mkdir /ram && mount -t ramfs none /ram
			dd if=/dev/zero of=/ram/filler bs=1M count=150 2>/dev/null
			sleep 1
			printf %8000000s "" >/ram/rest
			log first
			reboot -f
		fi
		'"$second"'
		echo c >/proc/sysrq-trigger'
	zstd -q1 elf
}

test_boot_that_crashed_is_shown_though_an_earlier_clock_was_ahead() {
	two_boots 'log second' --append nokaslr
	for dump in elf raw flat elf.zst; do
		run "$DBF" list --from $dump
		assert_status 0
		assert_match "$out" '^second '
		assert_no_match "$out" '^first '
		assert_contains "$err" 'ignoring another instance of dbf.ko, which ran at'
		assert_not_contains "$err" 'left over'
	done
}

test_logs_of_an_earlier_boot_are_said_to_be_so_first() {
	two_boots : --append nokaslr
	for dump in elf raw flat elf.zst; do
		run "$DBF" show --from $dump
		assert_contains "$(head -n 1 "$ERR")" 'left over from an earlier boot'
		assert_match "$out" ' first .*number 3$'
	done
}

run_tests
