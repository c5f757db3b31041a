# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Save a transcript of each scenario, run on dbf or on the feature under $ROOT.

root=${ROOT:-$(cat /sys/module/dbf/parameters/root)}
export PROBE=/modules/dbf_probe.ko
export DBF_ROOT="/sys/kernel/debug/$root" DBF_SYSCTL="/proc/sys/$root"

for scenario in /suite/scenarios/*.sh; do
	name=$(basename "$scenario" .sh)
	guest-scope "$name"
	case $name in *oops*) guest-allow oops && guest-allow warning ;; esac
	sh /suite/run "$scenario" >"$name" 2>&1
done
guest-save ./*
