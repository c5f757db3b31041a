#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# scripts/setup, with stand-ins for the commands that would change the system.

# shellcheck source=../harness/lib.sh disable=SC2016  # the stand-ins expand their text
. "$(dirname "$0")/../harness/lib.sh"

# stand_in COMMAND TEXT
stand_in() {
	printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
	chmod +x "bin/$1"
}

setup() {
	grep -qsx ID=debian /etc/os-release || skip "this is not Debian"
	mkdir bin
	PATH=$SCRATCH/bin:$PATH
	stand_in apt-get 'echo "apt-get $*"'
	stand_in sudo 'echo "sudo $*"'
	stand_in dpkg-query 'echo "installed there"; echo "config-files removed"'
	printf '%s\n' '# a comment' 'there sh' removed 'absent cc' >list
}

test_only_missing_packages_are_named_and_installed() {
	stand_in id 'echo 0'
	run "$TOP/scripts/setup" "$SCRATCH/list"
	assert_status 0
	assert_match "$err" '^setup: installing absent removed$'
	assert_match "$err" '^apt-get .*--no-install-recommends install absent removed$'
}

test_user_who_is_not_root_goes_through_sudo() {
	stand_in id 'echo 1000'
	run "$TOP/scripts/setup" "$SCRATCH/list"
	assert_status 0
	assert_match "$err" '^sudo .*install absent removed$'
}

test_nothing_runs_when_nothing_is_missing() {
	echo there >list
	run "$TOP/scripts/setup" "$SCRATCH/list"
	assert_status 0
	assert_eq "$out$err" ''
}

test_failed_installation_is_a_failure() {
	stand_in id 'echo 0'
	stand_in apt-get 'exit 100'
	run "$TOP/scripts/setup" "$SCRATCH/list"
	assert_status 100
}

run_tests
