#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# dbf record under lockdown, which only ever rises: the tests run in this order.
#
# kernels: stock
# guest: --modules tests/guest/record
. "$(dirname "$0")/record/helpers.sh"

SECURITY=/sys/kernel/security

# Unsigned modules load only before.
setup() {
	need_config SECURITY_LOCKDOWN_LSM
	[ -d $RECORDER ] || load_module dbf_record
	[ -d /sys/module/$DRIVER ] || load_module $DRIVER
	mount -t securityfs none $SECURITY
}

teardown() {
	umount $SECURITY
}

test_integrity_allows_it() {
	echo integrity >$SECURITY/lockdown
	dbf record $DRIVER
	speak counted
	assert_messages 'evaluated 1'
}

test_confidentiality_forbids_it_but_not_the_stop() {
	echo confidentiality >$SECURITY/lockdown
	dbf record --stop
	assert_eq "$(marked)" 0
	assert_refusal 'locked down for confidentiality' $DRIVER
	mount -t tmpfs none $SECURITY
	assert_refusal 'locked down for confidentiality' $DRIVER
	umount $SECURITY
}

run_tests
