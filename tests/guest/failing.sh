# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2034  # the test files use the variables
#
# What the tests of incidents and of the mirror share.

# shellcheck source=helpers.sh
. "$(dirname "$0")/helpers.sh"

NOISY=/sys/module/dbf_test_noisy/parameters
INCIDENTS=128

setup_file() {
	load_module dbf_test_noisy
}

# kernel_says LEVEL TEXT: and dbf has heard it.
kernel_says() {
	printf '%s\n' "$1$2\\n" >"$NOISY/say"
	catch_up
}

# Kernels before 6.4 are polled for messages, unless someone reads the mirror.
catch_up() {
	read -r _ <"$EXTRAS/.kmsg" || :
}

# The texts of the mirror, the oldest first, in the form "LEVEL TEXT".
mirrored() {
	print-records <"$EXTRAS/.kmsg" | sed -n 's/^message [0-9]* [0-9+]* \(.*\)\\n$/\1/p'
}

# The list, in $text: an incident a line, with "|" for each newline.
read_incidents() {
	text=$(print-records <"$EXTRAS/.incidents" |
		sed -n 's/\\n/|/g; s/^message [0-9]* [0-9+]* 0 \(.*\)|$/\1/p' | sort -n)
}

# assert_incidents [LINE...]
assert_incidents() {
	read_incidents
	assert_lines "$text" "$@"
}

# Ends the storm: it was one incident, and the mirror has its last messages.
assert_storm_is_whole() {
	echo 0 >"$NOISY/storm"
	catch_up
	assert_value "$PARAMETERS/incidents" 1
	mirrored | sed -n 's/^3 noisy: error //p' | sort -n | tail -n 300 >mirror
	dmesg | sed -n 's/.*noisy: error //p' | tail -n 300 >expected
	assert_ge "$(wc -l <expected)" 2 'the errors'
	assert_same mirror expected
}
