#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Completion, in the real shells.

. "$(dirname "$0")/../harness/lib.sh"

setup_file() {
	need_command bash zsh
	[ -e /usr/share/bash-completion/bash_completion ] ||
		skip "bash-completion is not installed"
}

setup() {
	PATH=${DBF%/*}:$PATH
}

one_line() {
	sort -u | paste -sd' '
}

# offered SHELL LINE
offered() {
	"$1" "$TOP/tests/install/complete.$1" "$TOP/tools/dbf/completion/dbf.$1" "$2" |
		one_line
}

# assert_offers LINE WORDS: both shells offer just these.
assert_offers() {
	for shell in bash zsh; do
		assert_eq "$(offered $shell "$1")" "$2" "what $shell offers for '$1'"
	done
}

# From the command's table, not from the help that the completions read.
commands() {
	sed -n 's/^\t{ "\([a-z-]*\)", cmd_.*/\1/p' "$TOP/tools/dbf/main.c" | sort
}

make_log() {
	mkdir -p "tree/$1"
	echo '00 01700924211:084017 3 - 0001 ffffffffc0a0112e  link up' >"tree/$1/sprintf"
	echo 3 >"tree/$1/level"
}

test_every_command_is_offered() {
	assert_ge "$(commands | wc -l)" 12 "the number of commands"
	assert_offers 'dbf ' "$(commands | one_line)"
	assert_offers 'dbf --' '--help --version'
}

test_every_option_in_a_help_text_is_offered() {
	for command in $(commands); do
		options=$({ "$DBF" "$command" --help | grep -E '^(Usage| +-)'
			echo --help; } | grep -oE -e '--[a-z][a-z-]*' | one_line)
		assert_offers "dbf $command --" "$options"
	done
}

test_formats_are_those_of_the_command() {
	assert_offers 'dbf show --format ' 'csv journal json perfetto s390dbf short text'
	assert_offers 'dbf list --format ' 'json text'
	assert_offers 'dbf timeline --format=p' perfetto
}

test_contexts_and_switches_are_offered() {
	assert_offers 'dbf show --context ' 'hardirq nmi softirq task'
	assert_offers 'dbf per-cpu x ' 'off on'
}

test_colours_and_days_are_offered() {
	assert_offers 'dbf show --color=a' 'always auto'
	assert_offers 'dbf save --since ' 'now today yesterday'
}

test_incidents_and_their_logs_are_offered() {
	export DBF_STORE="$PWD/store" DBF_DUMPS=/nonexistent DBF_DEBUGFS=/nonexistent
	make_log cio_msg
	"$DBF" collect --from tree
	assert_offers 'dbf status --incident ' '1 last'
	assert_offers 'dbf save --incident 1 --log ' cio_msg
}

test_levels_are_offered() {
	assert_offers 'dbf level qeth ' '0 1 2 3 4 5 6 off'
}

test_logs_come_from_the_source_on_the_line() {
	make_log cio_msg
	make_log qeth_setup
	assert_offers 'dbf show --from tree ' 'cio_msg qeth_setup'
	assert_offers 'dbf show --from=tree --no-pager q' qeth_setup
}

test_name_with_colons_is_completed() {
	make_log drv-0000:19:00.1-events
	# In bash, a colon starts a new word.
	assert_eq "$(offered bash 'dbf show --from tree drv-0000:19:00.1-e')" 00.1-events
	assert_eq "$(offered zsh 'dbf show --from tree drv-0000:19:00.1-e')" drv-0000:19:00.1-events
}

test_files_are_offered_as_sources() {
	touch vmcore
	assert_offers 'dbf show --from vm' vmcore
	assert_offers 'dbf save vm' vmcore
}

test_name_of_a_log_is_not_expanded() {
	# shellcheck disable=SC2016
	make_log 'x$(touch expanded)'
	for shell in bash zsh; do
		assert_contains "$(offered $shell 'dbf show --from tree x')" touch
	done
	assert_not test -e expanded
}

run_tests
