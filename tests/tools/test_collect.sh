#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2016  # backquotes in messages, and what a hook expands
# `dbf collect`, its store, and `dbf incidents`, on a synthetic machine.
. "$(dirname "$0")/operator.sh"

DUMPS=$TOP/tests/harness/dump

setup() {
	make_machine
	synthesise <<-'END'
		log("net"); say("link up", by="up+0x1 [netdrv]")
		log("disk"); say("spun up", by="spin+0x1 [diskdrv]")
		resume(".kmsg"); say("netdrv: timeout")
	END
}

assert_released() {
	assert_eq "$(cat "$PARAMETERS/incidents_saved")" "$1" 'the last released incident'
}

# hook NAME COMMANDS
hook() {
	printf '#!/bin/sh\n%s\n' "$2" >"hooks/$1"
	chmod +x "hooks/$1"
}

# collect_each 'OPTION...' CAUSE...: a failure and a collection for each cause.
collect_each() {
	options=$1
	shift
	for cause; do
		failure $(($(cat "$PARAMETERS/incidents_saved") + 1)) "$cause"
		# shellcheck disable=SC2086  # one word an argument
		collect $options
		assert_status 0
	done
	echo "status(incidents=$count, incidents_saved=$count)" | synthesise
}

# crashed_dump FILE: an oops, and then a panic in another task.
crashed_dump() {
	mkdir -p "$(dirname "$1")"
	python3 -BS "$DUMPS/dumpedit.py" "$DUMPS/fixtures/v2-x86_64/vmcore.gz" "$1" incidents
}

# devcoredump NUMBER DEVICE <FILE
devcoredump() {
	mkdir -p "sys/class/devcoredump/devcd$1" "sys/devices/$2"
	ln -s "$PWD/sys/devices/$2" "sys/class/devcoredump/devcd$1/failing_device"
	cat >"sys/class/devcoredump/devcd$1/data"
}

test_each_incident_is_saved_once_and_then_released() {
	failure 1 'netdrv: timeout'
	failure 2 'WARNING: at spin' warning disk net
	umask 0
	for _ in 1 2; do
		collect
		assert_status 0
		assert_released 2
		assert_incidents '[.number, .time[11:19], .cause, .logs[]] | join(",")' \
			'1,22:15:00,netdrv: timeout,net|2,22:16:40,WARNING: at spin,disk,net'
	done
	assert_eq "$(stat -c %a store store/* | paste -sd ' ')" '700 600 600'
	run "$DBF" show --incident 1 --dmesg --format json
	assert_jq '.text // .kind' 'link up|spun up|netdrv: timeout|error|warning'
}

test_file_has_the_parameters_and_the_versions_of_what_logged() {
	mkdir -p sys/module/netdrv/notes sys/module/idle sys/kernel
	echo 'net*:6' >"$PARAMETERS/logs"
	echo 1.2 | tee sys/module/netdrv/version >sys/module/idle/version
	python3 - <<-'END'
		import struct
		note = struct.pack("=3I4s3sx", 4, 3, 3, b"GNU", b"\xab\xcd\xef")
		open("sys/module/netdrv/notes/.note.gnu.build-id", "wb").write(note)
		open("sys/kernel/notes", "wb").write(struct.pack("=3I8sI", 6, 4, 3, b"Linux", 1) + note)
	END
	collect_each '' timeout
	run "$DBF" status --incident last --format json
	assert_jq '.properties | .["module.netdrv", "module.diskdrv", "module.idle", "vmlinux", "parameter.logs"]' \
		'version=1.2 build-id=abcdef|unloaded|null|build-id=abcdef|net*:6'
	assert_match "$("$DBF" status --incident 1)" '^  module.netdrv: version=1.2 '
}

test_vendor_gets_only_its_own_logs() {
	mkdir -p sys/module/netdrv
	echo 1.2 >sys/module/netdrv/version
	echo 'disk*:6' >"$PARAMETERS/logs"
	failure 1 'diskdrv: bad sector' error disk
	collect
	for source in --incident=1 ''; do
		"$DBF" save $source --log net file
		assert_shows 'link up' file
		assert_not grep -aq -e disk -e timeout file
		assert_contains "$("$DBF" status --from file)" 'module.netdrv: version=1.2'
	done
	"$DBF" save --log net --dmesg file
	assert_shows 'link up|netdrv: timeout' file --dmesg
	"$DBF" save --since 2023-11-14T22:13:22 --until 2023-11-14T22:14 file
	assert_shows 'spun up|netdrv: timeout' file --dmesg
	run "$DBF" save file 'net*'
	assert_error 2 'logs are chosen with --log'
}

test_incident_gets_one_line_in_the_journal() {
	need_journal
	failure 1 "$(printf 'bad %%s \033[2J')"
	collect
	assert_eq "$out" 'incident 1: bad %s \x1b[2J (see `dbf show --incident 1 --dmesg`)'
	line=$out
	collect
	assert_journal '.MESSAGE, .PRIORITY, .MESSAGE_ID, .DBF_INCIDENT, .DBF_FILE' \
		"$line|3|7c1e4b0a9d3f4e62b5a8c6d0f1e2937b|1|$(echo "$PWD"/store/*)"
}

test_journal_that_refuses_is_tried_again() {
	need_journal
	failure 1 timeout
	rm journal && mkdir journal
	collect
	assert_error 1 'cannot write to the journal'
	rmdir journal && : >journal
	collect
	assert_journal .DBF_CAUSE timeout
}

test_hooks_run_once_in_order_whatever_one_does() {
	hook 10-fails 'echo first >>ran; exit 7'
	hook 20-reads "echo \"\$DBF_INCIDENT \$DBF_CAUSE \$('$DBF' show --from \"\$1\" net | grep -c link)\" >>ran"
	hook 30-collects "'$DBF' collect --hooks hooks && echo third >>ran"
	for name in 40~ .50 60.dpkg-old 70.rpmsave 80; do hook $name "echo $name >>ran"; done
	chmod -x hooks/80
	failure 1 '$(touch expanded)'
	collect
	assert_error 0 'hooks/10-fails: exit status 7'
	collect
	assert_eq "$(paste -sd '|' ran)" 'first|1 $(touch expanded) 1|third'
}

test_hook_that_hangs_is_killed_with_what_it_started() {
	hook 10-hangs 'exec 3>held; flock 3; sleep 600 & touch started; wait'
	hook 20-next 'touch ran'
	failure 1 timeout
	run env HURRY=started "$DBF" collect --hooks hooks
	assert_error 0 'hooks/10-hangs: killed after 60 seconds'
	assert test -e ran
	assert flock -w 60 held true
}

test_incident_that_comes_during_a_hook_is_collected_too() {
	failure 1 first
	cp -R debugfs before
	failure 2 second
	mv debugfs after && mv before debugfs
	hook swap '[ ! -d after ] || { rm -r debugfs; mv after debugfs; }'
	collect
	assert_incidents .cause 'first|second'
}

test_runs_side_by_side_save_and_announce_once() {
	for number in 1 2 3; do failure $number "cause$number"; done
	for _ in 1 2 3 4; do "$DBF" collect --hooks hooks >>lines & done
	wait
	assert_eq "$(sort lines | cut -d ' ' -f 2,3 | paste -sd '|')" '1: cause1|2: cause2|3: cause3'
}

test_full_disk_or_a_kill_releases_nothing_and_leaves_nothing() {
	echo 'resume("net")
for n in range(999): say(f"filler {n}")' | synthesise
	failure 1 timeout
	with_small_files "$DBF" collect --hooks hooks
	assert_error 1 'file too large'
	run env RAISE=9 "$DBF" collect --hooks hooks
	assert_status 137
	assert_eq "$(find store -type f)" ''
	run env RAISE=9 NO_TMPFILE=1 "$DBF" collect --hooks hooks
	assert_incidents .cause ''
	assert_released 0
	collect
	assert_incidents '.number + .cause' 1timeout
	assert_eq "$(find store -type f -size +0 | wc -l)" 1 files
}

test_incidents_that_cannot_be_read_are_not_released() {
	failure 1 timeout
	rm debugfs/dbf/.incidents
	collect
	assert_error 1 CAP_SYSLOG
	assert_released 0
}

# assert_kept_until_whole FILE: while that file of debugfs is cut off, and after.
assert_kept_until_whole() {
	failure 1 timeout
	cp "$1" whole
	head -c 80 whole >"$1"
	collect
	assert_status 1
	assert_contains "$err" 'the kernel keeps them'
	assert_released 0
	cp whole "$1"
	collect
	assert_status 0
	assert_released 1
	assert_incidents .cause 'timeout (read in part)|timeout'
	run "$DBF" show --incident last --dmesg --format json
	assert_jq '.text // empty' 'link up|spun up|netdrv: timeout'
}

test_log_that_is_read_in_part_is_not_released() {
	assert_kept_until_whole debugfs/dbf/net/records
}

test_kernel_messages_that_are_read_in_part_are_not_released() {
	assert_kept_until_whole debugfs/dbf/.kmsg
}

test_last_boot_that_cannot_be_read_holds_up_nothing_else() {
	"$DBF" collect --from "$SAVED"
	echo garbage >debugfs/dbf/.previous
	collect
	assert_status 1
	assert_contains "$err" .previous
	assert_contains "$out" 'incident 1: oops'
	failure 1 timeout
	collect
	assert_contains "$out" 'incident 2: timeout'
	assert_released 1
}

test_machine_without_the_module_is_no_error() {
	rm -r debugfs/* sys
	collect
	assert_eq "$status$out$err" 0
	assert_eq "$("$DBF" incidents)" 'no incidents'
}

test_repeats_go_first_and_never_push_out_another_cause() {
	collect_each '--max-files 4' 'sda: sector 10' 'nvme0: reset' 'sda: sector 0x2f' \
		'sda: sector 300' 'sda: sector 4000'
	assert_incidents .number '1|2|4|5'
	collect_each '--max-files 4' 'nvme1: reset' 'fan stuck'
	assert_incidents .number '2|5|6|7'
	collect_each '--max-files 4' 'sda: sector 5' 'sda: sector 6'
	assert_incidents .number '2|6|7|9'
	collect_each '--max-files 4' 'new cause'
	assert_incidents .number '6|7|9|10'
}

test_store_is_bounded_in_bytes() {
	collect_each '--max-size 4K' one two three
	echo 'resume("net"); say("x" * 2000)' | synthesise
	# A repeat that is larger than its forerunner goes itself.
	collect_each '--max-size 4K' three
	assert_incidents .number '1|2|3'
	collect_each '--max-size 4K' four
	assert_le "$(cat store/* | wc -c)" 4096 bytes
	assert_incidents 'select(.cause == "four" or .cause == "one").number' 5
}

test_file_that_is_too_large_by_itself_pushes_out_no_other() {
	collect_each '--max-size 2K' one
	echo 'resume("net"); say("x" * 3000)' | synthesise
	collect_each '--max-size 2K' two three
	assert_incidents .cause 'one|three'
}

test_limit_that_is_no_number_is_refused() {
	for option in --max-files=0 --max-files=1K --max-size=M --max-size=1T --max-size=-1 \
		--max-size=99999999999G; do
		collect "$option"
		assert_error 2 "'${option#*=}' is not"
	done
	assert_not test -e store
}

test_hung_boot_is_saved_once_even_after_its_file_has_gone() {
	"$DBF" save last
	mv last debugfs/dbf/.previous
	collect
	assert_incidents '[.number, .cause, .logs[]] | join(",")' '1,a hang, or a reset,disk,net'
	rm store/*
	collect_each '' timeout
	assert_incidents '.number + .cause' 2timeout
}

test_last_boot_gets_the_versions_of_this_one_if_its_kernel_is_the_same() {
	mkdir -p sys/module/netdrv
	echo 1.2 >sys/module/netdrv/version
	time=0
	for release in other "$(uname -r)"; do
		time=$((time + 1))
		echo "status(host='$(uname -n)', release='$release', alive_time=BOOT + $time)" | synthesise
		DBF_SYSFS=/nonexistent "$DBF" save debugfs/dbf/.previous
		collect
	done
	assert_not_contains "$("$DBF" status --incident 1)" version=
	"$DBF" save --incident 2 --log net file
	run "$DBF" status --from file --format json
	assert_jq '.properties | .sysfs, .["module.netdrv"]' 'of a later boot|version=1.2'
	assert_contains "$("$DBF" status --incident 2)" 'parameter.incidents_saved: 0'
}

test_crash_is_one_row_and_is_announced_after_kdump() {
	hook note 'echo ran >>ran'
	crashed_dump crash/202401010000/dump.202401010000
	collect --from crash/202401010000/dump.202401010000
	assert_eq "$status$out$(cat journal)" 0
	assert_not test -e ran
	"$DBF" save crash/202401010000 debugfs/dbf/.previous
	collect
	assert_contains "$out" 'incident 1: panic: the end'
	assert_eq "$(cat ran)" ran
	assert_incidents '.number + .dump' "1$PWD/crash/202401010000"
}

test_dumps_are_listed_by_time_and_opened_by_number() {
	collect_each '' timeout
	crashed_dump crash/1/vmcore
	mkdir crash/2 crash/3
	echo 'not a dump' | tee crash/kexec_cmd >crash/2/vmcore
	cp "$DUMPS/fixtures/v2-i386/vmcore.gz" crash/3
	assert_incidents .number '1|d1|d3'
	assert_error 0 crash/2
	assert_jq 'select(.number == "d1").size' "$(wc -c <crash/1/vmcore)"
	last=$(jq -r .path "$OUT" | tail -n 1)
	assert_contains "$("$DBF" status --incident last)" "$last"
	assert_match "$("$DBF" status --incident d3)" '^architecture: +i[36]86'
	assert_match "$("$DBF" incidents crash 2>&1)" '^ +d1 20.*Z panic: the end .* \(crash/1\)$'
}

test_every_reading_command_takes_an_incident() {
	collect_each '' timeout
	rm -r debugfs
	for command in list show status 'level net' 'save file' 'extract dir'; do
		# shellcheck disable=SC2086  # one word an argument
		run "$DBF" $command --incident 1
		assert_status 0
		# shellcheck disable=SC2086
		run "$DBF" $command --incident 2
		assert_error 1 'no incident 2 in'
	done
	run "$DBF" show --incident first
	assert_error 2 "'first' is not a number"
	run "$DBF" show --incident 1 --from file
	assert_error 2 'must be the only source'
}

test_file_that_is_damaged_is_listed_and_named() {
	collect_each '' one two
	for file in store/000001*; do printf '\211' >"$file"; done
	run "$DBF" incidents --format json
	assert_error 3 store/000001
	assert_jq .cause '?|two'
}

test_devcoredumps_of_dbf_are_taken_and_others_left() {
	echo 'of a GPU' | devcoredump 1 gpu
	"$DBF" save - | devcoredump 2 0000:19:00.1
	collect
	assert_incidents .cause 'devcoredump of 0000:19:00.1'
	assert_eq "$(cat sys/class/devcoredump/*/data | paste -sd '|')" 'of a GPU|1'
}

test_devcoredump_of_an_incident_joins_its_row() {
	failure 10 'netdrv eth0: stuck' device
	"$DBF" save - | devcoredump 1 eth0
	collect
	assert_eq "$(wc -l <"$OUT")" 1 announcements
	assert_incidents .cause 'netdrv eth0: stuck'
	assert_contains "$("$DBF" status --from "$(jq -r .devcoredump "$OUT")")" 'devcoredump of eth0'
}

test_check_tells_a_monitor_in_one_line() {
	run "$DBF" status --check
	assert_eq "$status $out" '0 ok: logging is active, in 2 logs'
	failure 1 timeout
	run "$DBF" status --check
	assert_eq "$status $out" '1 1 incident is not saved (run `dbf collect`)'
	assert_match "$("$DBF" status)" '^incidents: +1 \(1 not saved\)$'
	run "$DBF" incidents
	assert_error 0 'the running kernel has 1 more'
	echo 'status(active=0, stop_reason=1, shortages=1); log("off", flags=2)' | synthesise
	run "$DBF" status --check
	assert_match "$status $out" '^1 logging stopped by sysctl; off is stopped; dbf.ko ran out of room'
	rm -r debugfs/*
	run "$DBF" status --check
	assert_match "$status $out$err" '^1 .*modprobe dbf'
}

test_only_a_closed_log_is_discarded() {
	mkdir 'debugfs/dbf/net~closed17'
	printf 'name net\nid 17\nclosed 1\n' >'debugfs/dbf/net~closed17/stats'
	: >"$PARAMETERS/linger_discard"
	run "$DBF" discard disk
	assert_error 1 'still in use'
	"$DBF" discard '*'
	assert_eq "$(cat "$PARAMETERS/linger_discard")" 17
}

run_tests
