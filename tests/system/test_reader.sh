#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The static dbf in a bare guest, and a real console log read back.
. "$(dirname "$0")/../harness/lib.sh"

setup_file() {
	[ -e "$BUILD/static/dbf" ] || skip 'make static has not been run'
	cat >script <<-'END'
		insmod /modules/dbf_test.ko
		for command in 'register a 1 2 16 sprintf' 'burst a sprintf 1 5' \
			'exception a 0 length 700' 'message a wide' 'message a strings'
		do
			echo "$command" >/proc/dbf_test
		done
		# Nothing but the file itself and debugfs is within its reach.
		mkdir -p /bare/sys/kernel/debug
		mv /static /bare/dbf
		mount -t debugfs none /bare/sys/kernel/debug
		chroot /bare /dbf show --format json a >/live.jsonl
		guest-save /live.jsonl
		echo 'oops null' >/proc/dbf_test
		mount -t securityfs none /sys/kernel/security
		echo integrity >/sys/kernel/security/lockdown
		dbf level a 6 2>/lockdown.txt || echo "status $?" >>/lockdown.txt
		guest-save /lockdown.txt
	END
	"$GUEST" --modules "$TOP/tests/guest/modules" --dbf-params 'dump_on_oops=8 dump_kb=32' \
		--file "$BUILD/static/dbf:/static" --allow oops --console console.log \
		--out . script
}

test_static_build_needs_no_other_file() {
	assert_eq "$(jq -r .text "$FILE_SCRATCH/live.jsonl" | head -n 2 | paste -sd ,)" \
		'number 1,number 2'
}

# The console has neither nanoseconds nor addresses.
test_serial_console_gives_the_last_entries() {
	fields='select(.time) | .time |= .[:26] | del(.caller)'
	run "$DBF" show --format json --from "$FILE_SCRATCH/console.log" a
	assert_status 0
	assert_eq "$(head -n 1 "$OUT")" '{"log":"a","area":null,"lost":3}'
	jq -c "$fields" "$OUT" >actual
	tail -n 8 "$FILE_SCRATCH/live.jsonl" | jq -c "$fields" | assert_same actual -
}

test_lockdown_is_named_as_the_cause() {
	assert_contains "$(cat "$FILE_SCRATCH/lockdown.txt")" 'kernel lockdown closes debugfs'
	assert_contains "$(cat "$FILE_SCRATCH/lockdown.txt")" 'status 1'
	assert_contains "$(cat "$FILE_SCRATCH/lockdown.txt")" parameters/logs
}

run_tests
