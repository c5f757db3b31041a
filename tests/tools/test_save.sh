#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What `dbf save` leaves on the disk, and who can read it.
. "$(dirname "$0")/reader.sh"

setup_file() {
	cc -shared -fPIC -o shim.so "$TOP/tests/tools/save_shim.c"
}

setup() {
	umask 0
	mkdir out
}

# interrupted [VARIABLE=VALUE...] COMMAND...
interrupted() {
	run env --default-signal LD_PRELOAD="$FILE_SCRATCH/shim.so" "$@"
	assert_ge "$status" 129 'the status after a signal'
}

test_file_is_for_its_owner_alone_also_through_a_link() {
	cp "$SAVED" out/old
	chmod 644 out/old
	ln -s out/new to-new
	ln -s out/old to-old
	for file in out/plain to-new to-old; do
		"$DBF" save "$PASTE" $file
		assert_shows 'giving up' $file --tail 1
	done
	NO_TMPFILE=1 LD_PRELOAD=$FILE_SCRATCH/shim.so "$DBF" save "$PASTE" out/drafted
	assert_eq "$(stat -c %a out/* | paste -sd ' ')" '600 600 600 600'
	assert test -L to-new -a -L to-old
}

test_signal_leaves_no_new_file_and_the_old_one_whole() {
	cp "$SAVED" out/old
	ln -s out/new to-new
	ln -s out/old to-old
	for signal in 1 9 15; do
		for file in out/new out/old to-new to-old; do
			interrupted RAISE=$signal "$DBF" save "$PASTE" $file
			assert_eq "$(ls -A out)" old "files after signal $signal"
			cmp out/old "$SAVED"
		done
	done
}

test_signal_waits_for_a_draft_that_has_a_name() {
	interrupted RAISE=15 NO_TMPFILE=1 "$DBF" save "$PASTE" out/new
	assert_eq "$(ls -A out)" new
	assert_shows 'giving up' out/new --tail 1
}

test_pipe_stays_a_pipe() {
	"$DBF" save "$PASTE" /dev/stdout | cat >file
	assert_shows 'giving up' file --tail 1
}

test_times_narrow_a_log_that_has_views() {
	copy_tree tree
	"$DBF" show --from tree --format json >all
	since=$(jq -rs '.[length / 2 | floor].time' all)
	"$DBF" save --since "$since" tree part.dbf
	"$DBF" show --from tree --since "$since" --format json >expected
	"$DBF" show --from part.dbf --format json | assert_same - expected
	assert_le "$(wc -l <expected)" $(($(wc -l <all) - 1)) 'the number of entries'
}

run_tests
