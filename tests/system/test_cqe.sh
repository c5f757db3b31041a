#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Real completions from Soft-RoCE, over a dummy interface inside the guest.
# kernels: 6.12
# slow kernels: 6.1
# slow: it checks a sample, whose analyser has tests in tools/
. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/tools/analysers.sh"

guest_script() {
	cat <<-'EOF'
		set -e
		cd /tmp
		insmod /modules/dbf_cqe.ko
		insmod /modules/dbf_cqe_rxe.ko 2>/dev/null || echo refused >no-device
		ip address add 192.0.2.1/24 dev dummy0
		ip link set dummy0 up
		rdma link add rxe0 type rxe netdev dummy0
		insmod /modules/dbf_cqe_rxe.ko
		dbf flush cqe_rxe 0
		dbf flush cqe_rxe 1
		dbf-cqe --format json >flushes.json
		dbf-cqe >flushes.txt
		rmmod dbf_cqe_rxe
		dmesg -c >/dev/null
		insmod /modules/dbf_cqe_rxe.ko
		dmesg >dmesg
		dbf-cqe --format json >live.json || echo $? >live.status
		dbf show --format json cqe_rxe >entries.json
		guest-save ./*
		echo c >/proc/sysrq-trigger
	EOF
}

setup_file() {
	PATH=$PATH:/usr/sbin:/sbin
	need_command jq rdma
	"$GUEST" -k "${KERNEL:-6.12}" --modules "$TOP/samples/cqe" \
		--stock crc32_generic --stock dummy --stock rdma_rxe \
		--program "$CQE" --program "$(command -v rdma)" \
		--out . --panic --dump vmcore -c "$(guest_script)"
	"$CQE" --format json --from vmcore >dump.json || echo $? >dump.status
	rm vmcore
}

setup() {
	cd "$FILE_SCRATCH" || exit
}

# of SCENARIO: a jq filter for its queue pair.
of() {
	echo "select(.qp == $(sed -n "s/.*: $1: qp //p" dmesg))"
}

test_verdicts_are_right_live() {
	verdict='| [.verdict, .status]'
	assert_json "$(of healthy) $verdict" '["ok",0]' live.json
	assert_json "$(of marked-good-send) $verdict" '["error-not-raised",0]' live.json
	assert_json "$(of marked-bad-rkey) $verdict" '["expected",10]' live.json
	assert_json "$(of receiver-not-ready) $verdict" '["load",13]' live.json
	assert_json "$(of receiver-not-ready) | .flushes" 4 live.json
	assert_json "$(of bad-rkey) $verdict" '["bug",10]' live.json
	assert_eq "$(cat live.status)" 1
}

test_dump_gives_the_same_verdicts() {
	assert_same dump.json live.json
	assert_same dump.status live.status
}

test_cause_and_its_request_survive_a_flood_that_wraps_the_area() {
	assert_json "$(of bad-rkey) | [.lost > 0, .flushes > 0, .flushes < 200, (.before | length)]" \
		'[true,true,true,3]' live.json
	assert_match "$(jq -r "$(of bad-rkey) | .entry.text" live.json)" \
		'opcode=RDMA_WRITE wc_status=10 .* lkey=0x[0-9a-f]+ rkey=0xbad0bad addr=0x[0-9a-f]+ remote_addr=0x1000 length=64$'
}

test_only_first_unexpected_errors_are_exceptions() {
	assert_json 'select(.exception) | .text | [scan("(?:status|error)=(\\d+)")[]]' \
		'["13","0"]
["10","0"]' entries.json
}

test_flushes_alone_say_that_the_log_lost_entries() {
	assert_json '[.verdict, .lost > 0]' '["cause-missing",true]' flushes.json
	assert_contains "$(cat flushes.txt)" "The log lost entries"
}

test_sample_does_not_load_without_a_device() {
	assert test -e no-device
}

run_tests
