# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Gives each test of DBF_DEV_DBG a fresh dbf.ko, with $DRIVER loaded.

setup_file() { :; }

setup() {
	load_module "$DRIVER"
	mark_kernel_log
}

teardown() {
	unload "$DRIVER" dbf_test_neighbour dbf
	load_dbf
}
