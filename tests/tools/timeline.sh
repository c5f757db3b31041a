# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# What the tests of "dbf timeline" share.

# generate [-v NAME=VALUE]...: the capture that timeline_capture.awk describes.
generate() {
	awk "$@" -f "$TOP/tests/tools/timeline_capture.awk"
}

# lines FILE LINE...
lines() {
	lines_file=$1
	shift
	printf '%s\n' "$@" >"$lines_file"
}

# timeline ARGUMENT...: a run that must succeed, in JSON.
timeline() {
	run "$DBF" timeline --format json "$@"
	assert_status 0
}

# all_five COMMAND...: COMMAND, with the sources of a capture appended.
all_five() {
	"$@" analyzer=analyzer.csv \
		firmware=firmware.log,field=cycles,hz=200e6,bits=32 \
		ftrace=ftrace.txt driver=driver app=app.log,field=mono_ns,hz=1e9
}

# refused STATUS MESSAGE ARGUMENT...
refused() {
	refused_status=$1 refused_message=$2
	shift 2
	run "$DBF" timeline "$@"
	assert_status "$refused_status"
	assert_contains "$(cat "$ERR")" "$refused_message"
	assert_output </dev/null
}

# warned MESSAGE, not_warned: by the last run.
warned() {
	assert_contains "$(cat "$ERR")" "$1"
}

not_warned() {
	assert_same "$ERR" /dev/null
}

# assert_json FILTER EXPECTED: of the last run.
# From 1.7 on, jq keeps the trailing zeros of a number with which it has not reckoned.
assert_json() {
	assert_eq "$(jq -c "(.. | numbers) |= . + 0 | $1" "$OUT")" "$2" "$1"
}

# assert_near FILTER '[NUMBER, ...]' TOLERANCE
assert_near() {
	jq -e --argjson want "$2" "[[$1], \$want] | transpose |
		all(.[0] - .[1] | fabs <= $3)" "$OUT" >/dev/null ||
		fail "$1 is $(jq -c "[$1]" "$OUT"), expected $2 within $3"
}

# assert_missing 'SOURCE:ID:CAUSE ...'
assert_missing() {
	assert_json '[.missing[] | "\(.source):\(.id):\(.cause)"] | join(" ")' "\"$1\""
}
