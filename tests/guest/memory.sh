# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Finding leaks, with the module dbf_test_memory and with kmemleak, for which
# a file sets WATCH_LEAKS before it sources helpers.sh.

MEMORY=/sys/module/dbf_test_memory/parameters
KMEMLEAK=$DEBUGFS/kmemleak

# census: sets $dbf_pages, $anchors and $held_pages.
census() {
	cat /proc/dbf_test_memory >"$OUT"
	# shellcheck disable=SC2034  # the test files use them
	read -r dbf_pages anchors held_pages <"$OUT"
	# To protect a module's pages, x86 splits the large page that maps them.
	# The page table that this takes is never given back, whatever the module.
	held_pages=$((held_pages - $(awk '$1 == "DirectMap4k:" { kib = $2 }
		END { print int(kib / 2048) }' /proc/meminfo)))
}

assert_dbf_pages() {
	census
	assert_eq "$dbf_pages" "$1" "the number of dbf's pages in RAM"
}

# fail_next_init N: the Nth allocation of the next module's init function fails.
fail_next_init() {
	echo "$1" >"$MEMORY/fail_nth"
}

# kmemleak reports an object once it is five seconds old and has been found
# unchanged by a second scan.
assert_kmemleak_finds_nothing() {
	need_config DEBUG_KMEMLEAK
	sleep 5
	echo scan >"$KMEMLEAK"
	echo scan >"$KMEMLEAK"
	assert_eq "$(head -n 60 "$KMEMLEAK")" '' "kmemleak's report"
}
