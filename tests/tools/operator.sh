# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# A synthetic machine for the operator's commands: its sysfs, store and journal.

# shellcheck source=reader.sh
. "$(dirname "$0")/reader.sh"

setup_file() {
	cc -shared -fPIC -o shims.so "$TOP/tests/tools/journal_shim.c" \
		"$TOP/tests/tools/save_shim.c"
}

# No test may reach the journal, the hooks or the store of the machine that runs it.
make_machine() {
	export DBF_STORE="$PWD/store" DBF_DUMPS="$PWD/crash" DBF_SYSFS="$PWD/sys" \
		DBF_DEBUGFS="$PWD/debugfs" JOURNAL="$PWD/journal"
	PARAMETERS=sys/module/dbf/parameters
	mkdir -p $PARAMETERS debugfs hooks
	echo 0 >$PARAMETERS/incidents_saved
	: >journal
	cat >dbf <<-END
		#!/bin/sh
		LD_PRELOAD='$FILE_SCRATCH/shims.so' exec '$DBF' "\$@"
	END
	chmod +x dbf
	DBF=$PWD/dbf
}

need_journal() {
	"$DBF" show --format journal --tail 0 2>&1 | grep -q 'without libsystemd' || return 0
	skip 'dbf was built without libsystemd'
}

# assert_journal FILTER EXPECTED: as assert_jq, of the journal's entries.
assert_journal() {
	python3 "$TOP/tests/tools/journal.py" journal >"$OUT"
	assert_jq "$@"
}

# failure NUMBER CAUSE [KIND [LOG...]]: the kernel puts an incident on record.
failure() {
	FAILURE=$(printf '%s %s\n%s\n' "$1" "${3:-error}" "$2")
	count=$1
	shift $(($# < 3 ? $# : 3))
	for name in "${@:-net}"; do FAILURE=$(printf '%s\n0 %s' "$FAILURE" "$name"); done
	FAILURE=$FAILURE synthesise <<-END
		resume(".incidents")
		say(os.environ["FAILURE"], at=100 * $count)
		status(page_size=4096, incidents=$count, incidents_saved=$(cat "$PARAMETERS/incidents_saved"))
	END
}

collect() {
	run "$DBF" collect --hooks hooks "$@"
}

# assert_incidents FILTER EXPECTED: as assert_jq, of `dbf incidents`.
assert_incidents() {
	run "$DBF" incidents --format json
	assert_status 0
	assert_jq "$@"
}
