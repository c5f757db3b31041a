#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The guest's half of test_manual.sh. Each step saves its output as NAME.out.

set -eu
cd /examples
ln -s /modules/mydriver.ko .
ln -s /sys/kernel/debug/s390dbf/mydriver-mydevice-events mydriver

run_examples() {
	for name; do sh -e "$name" >"$name.out"; done
}

cause_an_error() {
	echo 'this is far too long' 2>/dev/null >/dev/mydriver || true
}

# until_printed FILE TEXT COMMAND...: repeat COMMAND, for a minute at most.
until_printed() {
	local file="$1" text="$2"
	shift 2
	for _ in $(seq 300); do
		if grep -qs "$text" "$file"; then return; fi
		"$@"
		sleep 0.2
	done
	return 1
}

send_command() {
	echo new >/dev/mydriver
}

# follow NAME: run the feed's command until it has seen a command and an error.
follow() {
	rm -f dbf.position
	# shellcheck disable=SC2046  # one word an argument
	only-syslog $(cat service) --tail 0 mydriver-mydevice-events >"$1.out" &
	until_printed "$1.out" 'of 4 bytes' send_command
	cause_an_error
	until_printed "$1.out" 'too long' true
	kill $!
}

try() {
	if "$@" >/dev/null 2>&1; then echo "works: $*"; else echo "refused: $*"; fi
}

under_lockdown() {
	echo "$1" >/sys/kernel/security/lockdown
	for command in 'dbf list' 'dbf show' 'dbf status' "dbf save $1.dbf" \
		"dbf extract $1" 'cat mydriver/sprintf' 'dbf stop' 'dbf start' \
		'sh -e level-under-lockdown' 'dbf level mydriver-mydevice-events 1' \
		'dbf pages mydriver-mydevice-events 1' 'dbf flush mydriver-mydevice-events' 'dbf mark --no-ftrace' \
		'cat mydriver/level' 'cat mydriver/pages' 'insmod mydriver.ko'; do
		# shellcheck disable=SC2086  # one word an argument
		try $command
	done >"$1.out"
}

run_examples first-session
cause_an_error
run_examples read-overview read-narrow read-detail read-save read-files
dbf list >after-detail.out
follow service

rmmod mydriver
run_examples read-probe
insmod mydriver.ko
echo probe >/dev/mydriver
rmmod mydriver
dbf show >after-probe.out
echo 0 >/sys/module/dbf/parameters/linger

insmod mydriver.ko
mount -t securityfs none /sys/kernel/security
under_lockdown integrity
under_lockdown confidentiality
follow follow-locked
dmesg >dmesg.out
guest-save ./*.out
