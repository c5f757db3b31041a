#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The logging wrappers of real s390 drivers, taken from the kernel's source,
# compile unchanged for x86-64, link against dbf and log.

# shellcheck source=../harness/lib.sh
. "$(dirname "$0")/../harness/lib.sh"

# user_of HEADER LOGS STATEMENT...: a source file that registers the LOGS which
# HEADER declares, and runs the statements.
user_of() {
	local header="$1" logs="$2" name="${1%.h}"
	shift 2
	{
		printf '#include <linux/module.h>\n#include "%s"\n' "$header"
		for log in $logs; do echo "debug_info_t *$log;"; done
		echo "void use_$name(void); void use_$name(void) {"
		for log in $logs; do echo "$log = shared_log;"; done
		printf '%s;\n' "$@" '}'
	} | sed '2a extern debug_info_t *shared_log;' >"use_$name.c"
}

write_module() {
	user_of ctcm_dbug.h '' 'if (ctcm_register_dbf_views()) return' \
		'CTCM_DBF_TEXT(SETUP, 0, "text")' 'CTCM_DBF_HEX(SETUP, 0, "hex", 3)' \
		'CTCM_DBF_TEXT_(SETUP, 0, "%s %d", CTCM_FUNTAIL, 1)'
	user_of cio_debug.h 'cio_debug_msg_id cio_debug_trace_id cio_debug_crw_id' \
		'CIO_MSG_EVENT(0, "cio %d\n", 2)' 'CIO_CRW_EVENT(0, "crw\n")' \
		'CIO_TRACE_EVENT(6, "text")' 'CIO_HEX_EVENT(6, "hex", 3)'
	user_of ap_debug.h ap_dbf_info 'AP_DBF_ERR("%s %d\n", __func__, 3)'
	user_of vfio_ap_debug.h vfio_ap_dbf_info 'VFIO_AP_DBF_ERR("vfio %d\n", 4)'
	user_of zcrypt_debug.h zcrypt_dbf_info 'ZCRYPT_DBF_ERR("zcrypt %d\n", 5)'
	users='use_ctcm_dbug use_cio_debug use_ap_debug use_vfio_ap_debug use_zcrypt_debug'
	cat >main.c <<-EOF
		#include <linux/module.h>
		#include <asm/debug.h>
		debug_info_t *shared_log;
		static int start(void) {
			shared_log = debug_register("wrappers", 1, 1, 32);
			debug_register_view(shared_log, &debug_sprintf_view);
			$(for user in $users; do echo "{ void $user(void); $user(); }"; done)
			return 0;
		}
		module_init(start);
		MODULE_LICENSE("GPL");
	EOF
	cat >Kbuild <<-EOF
		obj-m := wrappers.o
		wrappers-y := main.o ctcm_dbug.o \$(addsuffix .o,$users)
		ccflags-y := -Werror
	EOF
}

test_wrappers_compile_unchanged_and_log() {
	drivers=$("$TOP/scripts/fetch-kernel" source)/drivers/s390
	mkdir -p "$BUILD/conformance/wrappers"
	cd "$BUILD/conformance/wrappers"
	cp "$drivers"/net/ctcm_dbug.[ch] "$drivers/cio/cio_debug.h" \
		"$drivers"/crypto/*_debug.h .
	write_module
	run "$GUEST" --modules . -c 'insmod /modules/wrappers.ko &&
		cd /sys/kernel/debug/s390dbf && cut -c50- wrappers/sprintf &&
		sed "s/.*| //; s/\.*$//" ctc_setup/hex_ascii'
	assert_status 0
	assert_output <<-EOF
		cio 2
		crw
		use_ap_debug 3
		vfio 4
		zcrypt 5
		text
		hex
		use_ctcm_dbug 1
	EOF
}

run_tests
