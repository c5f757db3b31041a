#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Record NVMe's host and target while they authenticate with $KEY, and save the logs.
set -eu
id=00000000-0000-4000-8000-000000000001
host=nqn.2014-08.org.nvmexpress:uuid:$id
target=/sys/kernel/config/nvmet

mkdir -p /run
insmod /modules/dbf_record.ko
dbf record nvmet nvme_core >/dev/null

mount -t configfs none /sys/kernel/config
mkdir $target/subsystems/disk $target/hosts/$host $target/ports/1
echo "$KEY" >$target/hosts/$host/dhchap_key
echo loop >$target/ports/1/addr_trtype
ln -s $target/hosts/$host $target/subsystems/disk/allowed_hosts/
ln -s $target/subsystems/disk $target/ports/1/subsystems/
echo "transport=loop,nqn=disk,hostid=$id,hostnqn=$host,dhchap_secret=$KEY" \
	>/dev/nvme-fabrics

dbf save /saved
guest-save /saved
