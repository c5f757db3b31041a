# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Save a transcript of each scenario: from dbf, and from the built-in feature
# where a probe for that came along.

# transcribe NAME PROBE ROOT
transcribe() {
	mkdir "$1"
	# An oops in an earlier round has stopped this feature too.
	echo 1 >"/proc/sys/$3/debug_active"
	for scenario in /suite/scenarios/*.sh; do
		name=$(basename "$scenario" .sh)
		guest-scope "$name"
		case $name in *oops*) guest-allow oops && guest-allow warning ;; esac
		PROBE=$2 DBF_ROOT=/sys/kernel/debug/$3 DBF_SYSCTL=/proc/sys/$3 \
			sh /suite/run "$scenario" >"$1/$name" 2>&1
	done
	guest-save "$1"
}

transcribe dbf /modules/dbf_probe.ko "$(cat /sys/module/dbf/parameters/root)"
[ ! -d /native ] || transcribe native /native/dbf_probe.ko s390dbf
