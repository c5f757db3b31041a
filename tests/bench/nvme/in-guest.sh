#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Prints lines of a set-up and the instructions of one read in it.
set -eu
events=/sys/kernel/tracing/events/nvme

# use MODULE: the driver to measure, with a queue that is polled.
use() {
	rmmod nvme
	insmod "$1" poll_queues=1
	until [ -e /dev/nvme0n1 ]; do sleep 0.1; done
}

measure() {
	cost=$(io_cost /dev/nvme0n1)
	echo "$1 $cost"
}

use /guest/stock/nvme.ko
measure stock
echo 1 >$events/nvme_setup_cmd/enable
echo 1 >$events/nvme_complete_rq/enable
measure tracepoints
echo 0 >$events/enable

use /modules/nvme.ko
measure dbf
dbf level 'nvme*' off
measure off
