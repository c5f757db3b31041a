#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Prints lines of a name and a count. dbf is loaded without its mirror. Fails if
# the text of dbf's mix is not that of trace_printk().
set -eu
parameters=/sys/module/cost_dev_dbg/parameters
tracing=/sys/kernel/tracing
log=/sys/kernel/debug/$(sed -n 's/^root //p' /sys/kernel/debug/dbf/.status)/cost_dev_dbg

# run WHAT [PREFIX]
run() {
	echo "$1" >$parameters/what
	echo 1 >$parameters/run
	sed "s/^/${2:-}/" $parameters/run
}

# The last mix, without the recorder's name and plain pointers.
texts() {
	tail -n 100 | sed 's/_event_[a-z]*/_event/; s/\(request\|object\) [^ ]*/\1/'
}

echo 7 >/proc/sys/kernel/printk
echo cost_dev_dbg:+payload >/sys/module/dbf/parameters/logs
insmod /modules/cost_dev_dbg.ko dyndbg=+p
run dbf
echo "dbf_held $(wc -l <"$log/sprintf")"
sed 's/^[^ ]* [^ ]* . - [^ ]* [^ ]*  //' "$log/sprintf" | texts >/tmp/dbf
echo - >"$log/level"
run dbf off.

echo 128 >$tracing/buffer_size_kb
run ftrace
entries=$(sed -n 's/^entries: //p' $tracing/per_cpu/cpu0/stats)
echo "ftrace_held $((entries * 128 / $(cat $tracing/buffer_size_kb)))"
echo 0 >$tracing/options/context-info
sed 's/^handle_the_event_ftr[^ ]* //' $tracing/trace | texts | diff - /tmp/dbf >&2

run printk
