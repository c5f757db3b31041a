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

# system ID [ID_LIKE]
system() {
	printf 'ID=%s\nID_LIKE="%s"\n' "$1" "${2:-}" >etc/os-release
}

# setup_for LINE...
setup_for() {
	printf '%s\n' "$@" >list
	run "$TOP/scripts/setup" "$SCRATCH/list"
}

setup() {
	mkdir bin etc
	export SYSROOT="$SCRATCH"
	system debian
	PATH=$SCRATCH/bin:$PATH
	stand_in apt-get 'echo "apt-get $*"'
	stand_in sudo 'echo "sudo $*"'
	stand_in dpkg-query 'echo "installed there,virtual (= 1), other"
		echo "config-files removed,"'
	stand_in apt-cache 'printf "%s\n" extra kbuild-6.12.9 kbuild-6.12.10 kbuild-7.3'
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
	assert_status 1
	assert_contains "$err" 'as root, run: apt-get install'
}

test_package_that_another_provides_is_there() {
	setup_for virtual other 'th*'
	assert_status 0
	assert_eq "$out$err" ''
}

test_derivative_of_debian_installs_with_apt() {
	system linuxmint 'ubuntu debian'
	setup_for absent
	assert_status 0
	assert_match "$err" 'apt-get .* install absent$'
}

test_optional_packages_are_installed_where_apt_has_them() {
	setup_for '?extra' '?unknown' '?kbuild-6.1*'
	assert_status 0
	assert_match "$err" 'apt-get .* install extra kbuild-6.12.9$'
	setup_for '?unknown'
	assert_status 0
	assert_eq "$out$err" ''
}

test_optional_package_is_not_demanded_of_a_user_without_sudo() {
	stand_in id 'echo 1000'
	stand_in sudo false
	setup_for '?extra'
	assert_status 0
	assert_contains "$err" 'they are optional'
}

test_other_systems_are_told_their_own_names() {
	set -- 'there sh' 'a no-such-command a-rpm' 'b no-such-command b-rpm b-suse' \
		'only-debian no-such-command -' '?c-dev <no/such.h> c-devel'
	system rocky 'rhel centos fedora'
	setup_for "$@"
	assert_status 1
	assert_match "$err" 'missing: sudo dnf install a-rpm b-rpm$'
	system opensuse-leap 'suse opensuse'
	setup_for "$@"
	assert_match "$err" 'missing: sudo zypper install a-rpm b-suse$'
	setup_for "$5"
	assert_status 0
	assert_match "$err" 'optional.*: sudo zypper install c-devel$'
}

test_tools_need_only_a_compiler_and_make() {
	assert_eq "$(awk '/^[^#?]/ { print $1 }' "$TOP/scripts/deps/build" | xargs)" \
		'gcc libc6-dev make'
}

run_tests
