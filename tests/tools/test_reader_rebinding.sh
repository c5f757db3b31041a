#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A log's name passes to another log after the reader has listed it.
. "$(dirname "$0")/reader.sh"

setup_file() {
	cc -I"$TOP/tools/lib" -o late "$TOP/tests/tools/libdbf_late.c" -L"$BUILD" -ldbf
}

setup() {
	synthesise <<-'END'
		log("dev", ["sprintf sprintf", "custom own"], id=1, written=1)
		say("old", exception=True); view("own", "old view"); done(closed=True)
	END
	cat >new <<-'END'
		log("dev", ["sprintf sprintf", "custom own"], id=2, written=1)
		say("new", at=2); view("own", "new view")
	END
}

# late COMMAND: the old log leaves by COMMAND, and a new one takes its name.
late() {
	LD_LIBRARY_PATH=$BUILD "$FILE_SCRATCH/late" "$1; rm -r debugfs/s390dbf/dev
		python3 '$TOP/tests/tools/debugfs.py' debugfs <new"
}

test_log_is_found_where_it_lingers() {
	late 'mv debugfs/dbf/dev debugfs/dbf/dev~closed1'
	assert_shows old late.dbf
	assert_shows old late
	assert_eq "$(echo late/*/*)" 'late/dev~closed/level late/dev~closed/pages late/dev~closed/sprintf'
	assert_not grep -q 'new view' late.dbf
}

test_log_that_is_gone_leaves_a_gap_and_not_the_entries_of_the_next() {
	late 'rm -r debugfs/dbf/dev'
	assert_shows 'lost null' late.dbf
}

test_same_id_in_the_next_loading_of_the_module_is_another_log() {
	sed -i 's/id=2/id=1/; 1i status(load_time=5)' new
	late 'rm -r debugfs/dbf/dev'
	assert_shows 'lost null' late.dbf
}

run_tests
