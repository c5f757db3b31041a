#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The dbf command beside a driver that is rebound and reloaded, and a disk that fills.
# timeout: 1200
. "$(dirname "$0")/helpers.sh"
. "$(dirname "$0")/sizes.sh"

DRIVER=/sys/bus/platform/drivers/drv
REBINDS=$((ROUNDS < 6 ? ROUNDS * 20 : 120))

setup() {
	need_command dbf
	reload_dbf "linger_kb=$((PAGE_SIZE * 8))"
	use_all_cpus
	echo 0 >logged
}

teardown() {
	for job in ${jobs:-}; do kill -9 "$job" 2>/dev/null; done
	[ ! -e disk ] || umount disk
	restore_defaults
}

# Each binding logs one exception. Every tenth ends with the module.
rebind() {
	drive plug 0 ok
	for number in $(seq "$REBINDS"); do
		shout @msg "$number"
		echo "$number" >>logged
		if [ $((number % 10)) -eq 0 ]; then
			drive unplug
			rmmod dbf_test
			load_module dbf_test
			drive plug 0 ok
		else
			echo drv.0 >$DRIVER/unbind
			echo drv.0 >$DRIVER/bind
		fi
	done
}

# once_each FILE COUNT: it has exceptions 1 to COUNT, and none twice. The mark of
# an incident quotes one.
once_each() {
	verdict=$(sed -n '/ -- incident /!s/.*number //p' "$1" | sort -n |
		awk -v count="$2" '$0 != NR { print "number " NR " is " $0; exit }
			END { if (NR < count) print NR " of " count }')
	[ -z "$verdict" ] || fail "the exceptions in $1: $verdict" "$(grep number "$1")"
}

# again COMMAND: its output has every exception from before it started.
again() {
	until [ -e finished ]; do
		count=$(tail -n 1 logged)
		sh -c "$1" >"$2" || fail "$1 failed"
		once_each "$2" "$count"
	done
}

test_every_exception_comes_out_once_across_rebinds_and_reloads() {
	dbf show --follow '*msg' >followed &
	follower=$! jobs=$!
	again "dbf show" shown &
	readers=$!
	again "dbf save - | dbf show --from -" saved &
	readers="$readers $!"
	again "rm -rf tree; dbf extract tree && find tree -name sprintf | xargs cat" extracted &
	readers="$readers $!" jobs="$follower $readers"
	rebind
	touch finished
	for job in $readers; do wait "$job"; done
	wait_until 60 grep -q "number $REBINDS" followed
	kill "$follower"
	wait "$follower"
	jobs=
	once_each followed "$REBINDS"
}

test_copy_of_a_dump_leaves_room_on_the_disk() {
	mkdir disk
	mount -t tmpfs -o size=8m none disk
	run sh -c '{ printf "EMiL\1\0\0\0"; yes; } | head -c 6000000 | TMPDIR=disk dbf show --from -'
	assert_status 1
	assert_contains "$err" 'less than the limit of 4 MiB free in disk (set TMPDIR'
}

run_tests
