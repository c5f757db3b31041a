#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# samples/cstate/cstate.bt under the real bpftrace, which brings LLVM along.
. "$(dirname "$0")/../harness/lib.sh"
. "$TOP/tests/tools/analysers.sh"

test_output_of_the_sample_script_can_be_imported() {
	need_cstate
	need_command bpftrace
	"$GUEST" -k 6.1 --no-dbf --memory 1024 --out . \
		--program "$(command -v bpftrace)" \
		--file "$TOP/samples/cstate/cstate.bt" -c '
		bpftrace -o /tmp/trace.txt -c "/bin/sleep 1" /cstate.bt &&
			guest-save /tmp/trace.txt'
	assert_match "$(cat trace.txt)" '^@idle_ns\[1\]: [1-9]'
	run "$CSTATE" import --format json --governor performance trace.txt
	assert_status 0
	assert_json .idle_events "$(sed -n 's/^@idle_events: //p' trace.txt)"
	assert_json '.transitions | map([.from, .to, .count > 0])' '[["C1","C1",true]]'
	assert_json '[.residencies, .excluded, .metric > 0.5]' '[{"C1":100},null,true]'
}

run_tests
